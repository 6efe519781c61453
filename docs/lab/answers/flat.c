/* The root sends to every other rank. */
#include <mpi.h>

const int VARIANT = 0;

void broadcast(char *buffer, int count, int root, MPI_Comm comm);

void broadcast(char *buffer, int count, int root, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    if (rank != root)
        MPI_Recv(buffer, count, MPI_BYTE, root, 0, comm, MPI_STATUS_IGNORE);
    for (int to = 0; rank == root && to < ranks; to++)
        if (to != root)
            MPI_Send(buffer, count, MPI_BYTE, to, 0, comm);
}
