/* Point-to-point calls, and those that complete requests. */
#include "runtime/profile/intercept.h"

static void sends(Call *call, MPI_Count count, MPI_Datatype type, int to, MPI_Comm comm) {
    const Group *group = group_of(comm);
    int64_t bytes = to == MPI_PROC_NULL ? 0 : bytes_of(count, type);
    call_has_size(call, group, bytes, bytes);
    call_sends(call, group, to, bytes);
}

/* Its size is the room that it offers. Its bytes count where they are sent. */
static void receives(Call *call, MPI_Count count, MPI_Datatype type, MPI_Comm comm) {
    call_has_size(call, group_of(comm), bytes_of(count, type), 0);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and parameters cannot be bracketed */
#define MESSAGE(Count) Count count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define SENDS sends(&call, count, type, peer, comm)
#define RECEIVES receives(&call, count, type, comm)
#define PERSISTS call.persistent = request

#define MODE(blocking, immediate, c, Count)                                                        \
    PROFILE(blocking, c, (const void *data, MESSAGE(Count)), (data, count, type, peer, tag, comm), \
            , SENDS)                                                                               \
    PROFILE(immediate, c, (const void *data, MESSAGE(Count), MPI_Request *request),                \
            (data, count, type, peer, tag, comm, request), , SENDS)                                \
    PROFILE(blocking##_init, c, (const void *data, MESSAGE(Count), MPI_Request *request),          \
            (data, count, type, peer, tag, comm, request), PERSISTS, SENDS)

#define SWAPS(name, c, Count, Last)                                                                \
    PROFILE(name, c,                                                                               \
            (const void *data, Count count, MPI_Datatype type, int peer, int tag, void *room,      \
             Count room_count, MPI_Datatype room_type, int source, int source_tag, MPI_Comm comm,  \
             Last *last),                                                                          \
            (data, count, type, peer, tag, room, room_count, room_type, source, source_tag, comm,  \
             last),                                                                                \
            , SENDS)                                                                               \
    PROFILE(name##_replace, c,                                                                     \
            (void *data, Count count, MPI_Datatype type, int peer, int tag, int source,            \
             int source_tag, MPI_Comm comm, Last *last),                                           \
            (data, count, type, peer, tag, source, source_tag, comm, last), , SENDS)

#define RECEIVE(name, c, Count, Last)                                                              \
    PROFILE(name, c, (void *room, MESSAGE(Count), Last *last),                                     \
            (room, count, type, peer, tag, comm, last), , RECEIVES)

#define MATCHED(name, c, Count, Last)                                                              \
    PROFILE(name, c,                                                                               \
            (void *room, Count count, MPI_Datatype type, MPI_Message *message, Last *last),        \
            (room, count, type, message, last), , receives(&call, count, type, MPI_COMM_NULL))

#define MESSAGES(c, Count, Offset)                                                                 \
    MODE(Send, Isend, c, Count)                                                                    \
    MODE(Bsend, Ibsend, c, Count)                                                                  \
    MODE(Ssend, Issend, c, Count)                                                                  \
    MODE(Rsend, Irsend, c, Count)                                                                  \
    SWAPS(Sendrecv, c, Count, MPI_Status)                                                          \
    RECEIVE(Recv, c, Count, MPI_Status)                                                            \
    RECEIVE(Irecv, c, Count, MPI_Request)                                                          \
    RECEIVE(Recv_init, c, Count, MPI_Request)                                                      \
    MATCHED(Mrecv, c, Count, MPI_Status)                                                           \
    MATCHED(Imrecv, c, Count, MPI_Request)
#define IMMEDIATE_SWAPS(c, Count, Offset) SWAPS(Isendrecv, c, Count, MPI_Request)

#define PROBE(name, parameters, arguments)                                                         \
    PROFILE(name, , (int peer, int tag, MPI_Comm comm, UNPACK parameters, MPI_Status *status),     \
            (peer, tag, comm, UNPACK arguments, status), ,                                         \
            call_has_size(&call, group_of(comm), 0, 0))
/* NOLINTEND(bugprone-macro-parentheses) */

IN_BOTH_WIDTHS(MESSAGES)

#ifdef HAS_PERSISTENT_COLLECTIVES
IN_BOTH_WIDTHS(IMMEDIATE_SWAPS)
PROFILE(Psend_init, ,
        (const void *data, int parts, MPI_Count count, MPI_Datatype type, int peer, int tag,
         MPI_Comm comm, MPI_Info info, MPI_Request *request),
        (data, parts, count, type, peer, tag, comm, info, request), PERSISTS,
        sends(&call, parts *count, type, peer, comm))
#endif

PROFILE(Start, , (MPI_Request * request), (request), , call_starts(&call, 1, request))
PROFILE(Startall, , (int count, MPI_Request requests[]), (count, requests), ,
        call_starts(&call, count, requests))
PROFILE(Request_free, , (MPI_Request * request), (request), call_forgets(request), )

PROFILE(Probe, , (int peer, int tag, MPI_Comm comm, MPI_Status *status), (peer, tag, comm, status),
        , call_has_size(&call, group_of(comm), 0, 0))
PROBE(Iprobe, (int *flag), (flag))
PROBE(Mprobe, (MPI_Message * message), (message))
PROBE(Improbe, (int *flag, MPI_Message *message), (flag, message))

TIMED(Wait, (MPI_Request * request, MPI_Status *status), (request, status))
TIMED(Waitall, (int count, MPI_Request requests[], MPI_Status *statuses),
      (count, requests, statuses))
TIMED(Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status),
      (count, requests, index, status))
TIMED(Waitsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses),
      (count, requests, done, indices, statuses))
TIMED(Test, (MPI_Request * request, int *flag, MPI_Status *status), (request, flag, status))
TIMED(Testall, (int count, MPI_Request requests[], int *flag, MPI_Status *statuses),
      (count, requests, flag, statuses))
TIMED(Testany, (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status),
      (count, requests, index, flag, status))
TIMED(Testsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses),
      (count, requests, done, indices, statuses))
