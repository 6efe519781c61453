/* The holder of a range tells the nearest rank of its other half. Each half then does the same. */
#include <mpi.h>

const int VARIANT = 0;

void broadcast(char *buffer, int count, int root, MPI_Comm comm);

void broadcast(char *buffer, int count, int root, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    for (int first = 0, end = ranks, holder = root; end - first > 1;) {
        int middle = (first + end) / 2, other = holder < middle ? middle : middle - 1;
        if (rank == holder)
            MPI_Ssend(buffer, count, MPI_BYTE, other, 0, comm);
        else if (rank == other)
            MPI_Recv(buffer, count, MPI_BYTE, holder, 0, comm, MPI_STATUS_IGNORE);
        holder = (rank < middle) == (holder < middle) ? holder : other;
        if (rank < middle)
            end = middle;
        else
            first = middle;
    }
}
