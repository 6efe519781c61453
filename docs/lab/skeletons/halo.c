/* Your task goes here.
 *
 * Use only MPI_Send, MPI_Ssend, MPI_Isend, MPI_Issend and MPI_Sendrecv to send. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

const int VARIANT = 0; /* Leave this line as it is. */

/* UP is the neighbour in the row before, and LEFT the one in the column before. */
enum { UP, DOWN, LEFT, RIGHT, SIDES };

MPI_Comm make_grid(MPI_Comm comm, int rows, int columns);
void halo_exchange(const char *edges, char *halo, int count, MPI_Comm grid);

/* Returns a Cartesian communicator of `rows` by `columns`, periodic in both dimensions. */
MPI_Comm make_grid(MPI_Comm comm, int rows, int columns) {
    (void)rows, (void)columns; /* Write your code in place of this line and the next. */
    return comm;
}

/* Both arrays hold four blocks of `count` bytes, so block LEFT starts at LEFT * count. Send each
 * block of `edges` to the neighbour on that side. What the neighbour on a side sends you goes into
 * that side's block of `halo`. */
void halo_exchange(const char *edges, char *halo, int count, MPI_Comm grid) {
    (void)edges, (void)halo, (void)count, (void)grid; /* Write your code in place of this line. */
}

/* With this the file is a whole program, for mpicc and mpiexec. `topocast lab run` does not call
 * it. */
int main(int argc, char **argv) {
    int rank, ranks, sides[2] = {0, 0}, edges[SIDES], halo[SIDES] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, sides);
    MPI_Comm grid = make_grid(MPI_COMM_WORLD, sides[0], sides[1]);
    MPI_Comm_rank(grid, &rank);
    int columns = sides[1], row_start = rank - rank % columns, found = 0, expected = 0;
    int neighbours[SIDES] = {(rank + ranks - columns) % ranks, (rank + columns) % ranks,
                             row_start + (rank + columns - 1) % columns,
                             row_start + (rank + 1) % columns};
    for (int side = 0; side < SIDES; side++)
        edges[side] = 1 + SIDES * rank + side;

    halo_exchange((const char *)edges, (char *)halo, sizeof(int), grid);

    for (int side = 0; side < SIDES; side++) {
        found = 31 * found + halo[side];
        expected = 31 * expected + 1 + SIDES * neighbours[side] + (side ^ 1);
    }
    printf("rank %d: checksum %d is %s\n", rank, found, found == expected ? "right" : "WRONG");
    MPI_Finalize();
    return found == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
