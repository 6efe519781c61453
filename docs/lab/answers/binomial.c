/* Counted from the root, the first `step` ranks have the message, and each tells one more. */
#include <mpi.h>

const int VARIANT = 0;

void broadcast(char *buffer, int count, int root, MPI_Comm comm);

void broadcast(char *buffer, int count, int root, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int place = (rank - root + ranks) % ranks;
    for (int step = 1; step < ranks; step *= 2) {
        if (place < step && place + step < ranks)
            MPI_Ssend(buffer, count, MPI_BYTE, (rank + step) % ranks, 0, comm);
        else if (place >= step && place < 2 * step)
            MPI_Recv(buffer, count, MPI_BYTE, (rank - step + ranks) % ranks, 0, comm,
                     MPI_STATUS_IGNORE);
    }
}
