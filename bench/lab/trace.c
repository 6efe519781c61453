#include "bench/lab/trace.h"

char *const TRACE_FLAGS[] = {"-DMPI_Send=traced_send",         "-DMPI_Ssend=traced_ssend",
                             "-DMPI_Isend=traced_isend",       "-DMPI_Issend=traced_issend",
                             "-DMPI_Sendrecv=traced_sendrecv", NULL};

/* By rank in MPI_COMM_WORLD, since simulated ranks share one process. */
static struct Trace {
    MPI_Comm comm;
    Sent *sent;
} traces[TRACED_RANK_LIMIT];

static struct Trace *own_trace(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return &traces[rank % TRACED_RANK_LIMIT];
}

void trace_start(MPI_Comm comm, Sent *sent) {
    *own_trace() = (struct Trace){comm, sent};
}

void trace_stop(void) {
    own_trace()->sent = NULL;
}

/* A rank that does not exist is left for the library to complain of. */
static void note(int count, MPI_Datatype type, int to, MPI_Comm comm) {
    const struct Trace *trace = own_trace();
    int ranks = 0, bytes, receiver;
    if (trace->sent)
        MPI_Comm_size(comm, &ranks);
    if (!trace->sent || to < 0 || to >= ranks)
        return;
    MPI_Group theirs, ours;
    MPI_Comm_group(comm, &theirs);
    MPI_Comm_group(trace->comm, &ours);
    MPI_Group_translate_ranks(theirs, 1, &to, ours, &receiver);
    MPI_Group_free(&theirs);
    MPI_Group_free(&ours);
    MPI_Type_size(type, &bytes);
    if (receiver >= 0 && count > 0) {
        trace->sent[receiver].bytes += (double)count * bytes;
        trace->sent[receiver].messages++;
    }
}

#define SEND const void *buffer, int count, MPI_Datatype type, int to, int tag
#define TRACED(name, parameters, call)                                                             \
    EXPORTED int name parameters;                                                                  \
    int name parameters {                                                                          \
        note(count, type, to, comm);                                                               \
        return call;                                                                               \
    }

TRACED(traced_send, (SEND, MPI_Comm comm), MPI_Send(buffer, count, type, to, tag, comm))
TRACED(traced_ssend, (SEND, MPI_Comm comm), MPI_Ssend(buffer, count, type, to, tag, comm))
TRACED(traced_isend, (SEND, MPI_Comm comm, MPI_Request *request),
       MPI_Isend(buffer, count, type, to, tag, comm, request))
TRACED(traced_issend, (SEND, MPI_Comm comm, MPI_Request *request),
       MPI_Issend(buffer, count, type, to, tag, comm, request))
TRACED(traced_sendrecv,
       (SEND, void *target, int room, MPI_Datatype its_type, int from, int its_tag, MPI_Comm comm,
        MPI_Status *status),
       MPI_Sendrecv(buffer, count, type, to, tag, target, room, its_type, from, its_tag, comm,
                    status))
