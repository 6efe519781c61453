/* Every way to send a point-to-point message, passed on and counted. */
#include "base/error.h"
#include "runtime/preload/record.h"

#define MESSAGE const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm

#define BLOCKING(name)                                                                             \
    EXPORTED int MPI_##name(MESSAGE) {                                                             \
        return record_send(PMPI_##name(buf, count, datatype, dest, tag, comm), count, datatype,    \
                           dest, comm);                                                            \
    }
#define IMMEDIATE(name)                                                                            \
    EXPORTED int MPI_##name(MESSAGE, MPI_Request *request) {                                       \
        return record_send(PMPI_##name(buf, count, datatype, dest, tag, comm, request), count,     \
                           datatype, dest, comm);                                                  \
    }
#define PERSISTENT(name)                                                                           \
    EXPORTED int MPI_##name(MESSAGE, MPI_Request *request) {                                       \
        return record_persistent(PMPI_##name(buf, count, datatype, dest, tag, comm, request),      \
                                 count, datatype, dest, comm, request);                            \
    }

BLOCKING(Send)
BLOCKING(Bsend)
BLOCKING(Ssend)
BLOCKING(Rsend)
IMMEDIATE(Isend)
IMMEDIATE(Ibsend)
IMMEDIATE(Issend)
IMMEDIATE(Irsend)
PERSISTENT(Send_init)
PERSISTENT(Bsend_init)
PERSISTENT(Ssend_init)
PERSISTENT(Rsend_init)

EXPORTED int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest,
                          int sendtag, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                          int source, int recvtag, MPI_Comm comm, MPI_Status *status) {
    return record_send(PMPI_Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf,
                                     recvcount, recvtype, source, recvtag, comm, status),
                       sendcount, sendtype, dest, comm);
}

EXPORTED int MPI_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest,
                                  int sendtag, int source, int recvtag, MPI_Comm comm,
                                  MPI_Status *status) {
    return record_send(
        PMPI_Sendrecv_replace(buf, count, datatype, dest, sendtag, source, recvtag, comm, status),
        count, datatype, dest, comm);
}

EXPORTED int MPI_Start(MPI_Request *request) {
    return record_starts(PMPI_Start(request), 1, request);
}

EXPORTED int MPI_Startall(int count, MPI_Request array_of_requests[]) {
    return record_starts(PMPI_Startall(count, array_of_requests), count, array_of_requests);
}

EXPORTED int MPI_Request_free(MPI_Request *request) {
    if (request)
        record_forget(*request);
    return PMPI_Request_free(request);
}
