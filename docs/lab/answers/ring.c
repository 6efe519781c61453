/* A rank passes each piece on while it receives the next. */
#include <mpi.h>

const int VARIANT = 0;

void broadcast(char *buffer, int count, int root, MPI_Comm comm);

void broadcast(char *buffer, int count, int root, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    enum { PIECES = 32 };
    int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    MPI_Request sends[PIECES];
    for (long piece = 0; piece < PIECES; piece++) {
        int start = (int)(count * piece / PIECES),
            length = (int)(count * (piece + 1) / PIECES) - start;
        if (rank != root)
            MPI_Recv(buffer + start, length, MPI_BYTE, previous, 0, comm, MPI_STATUS_IGNORE);
        MPI_Issend(buffer + start, length, MPI_BYTE, next == root ? MPI_PROC_NULL : next, 0, comm,
                   &sends[piece]);
        if (piece > 0)
            MPI_Wait(&sends[piece - 1], MPI_STATUS_IGNORE);
    }
    MPI_Wait(&sends[PIECES - 1], MPI_STATUS_IGNORE);
}
