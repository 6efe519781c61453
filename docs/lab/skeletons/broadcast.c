/* Your task goes here.
 *
 * Use only MPI_Send, MPI_Ssend, MPI_Isend, MPI_Issend and MPI_Sendrecv to send. Your function must
 * work for any number of ranks, any root and any count. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

const int VARIANT = 0; /* Leave this line as it is. */

/* When it returns, `buffer` holds on every rank the `count` bytes that it held on `root`. */
void broadcast(char *buffer, int count, int root, MPI_Comm comm);

void broadcast(char *buffer, int count, int root, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    (void)buffer, (void)count, (void)root; /* Write your code in place of this line. */
}

static unsigned checksum(const char *bytes, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sum = 31 * sum + (unsigned char)bytes[i];
    return sum;
}

/* With this the file is a whole program, for mpicc and mpiexec. `topocast lab run` does not call
 * it. */
int main(int argc, char **argv) {
    enum { COUNT = 100003 };
    static char buffer[COUNT];
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int root = ranks / 2;
    for (int i = 0; rank == root && i < COUNT; i++)
        buffer[i] = (char)(i % 127 ^ i % 101);
    unsigned expected = checksum(buffer, COUNT);
    MPI_Bcast(&expected, 1, MPI_UNSIGNED, root, MPI_COMM_WORLD);

    broadcast(buffer, COUNT, root, MPI_COMM_WORLD);

    unsigned found = checksum(buffer, COUNT);
    printf("rank %d: checksum %08x is %s\n", rank, found, found == expected ? "right" : "WRONG");
    MPI_Finalize();
    return found == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
