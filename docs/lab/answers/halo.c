/* All eight transfers start at once, so that the four links work together and nothing can deadlock.
 */
#include <mpi.h>
#include <stddef.h>

const int VARIANT = 0;

enum { UP, DOWN, LEFT, RIGHT, SIDES };

MPI_Comm make_grid(MPI_Comm comm, int rows, int columns);
void halo_exchange(const char *edges, char *halo, int count, MPI_Comm grid);

MPI_Comm make_grid(MPI_Comm comm, int rows, int columns) {
    MPI_Comm grid;
    MPI_Cart_create(comm, 2, (int[]){rows, columns}, (int[]){1, 1}, 0, &grid);
    return grid;
}

/* A tag is the side that the block left by, which tells two blocks from one neighbour apart. */
void halo_exchange(const char *edges, char *halo, int count, MPI_Comm grid) {
    int neighbour[SIDES];
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    MPI_Cart_shift(grid, 0, 1, &neighbour[UP], &neighbour[DOWN]);
    MPI_Cart_shift(grid, 1, 1, &neighbour[LEFT], &neighbour[RIGHT]);
    for (int side = 0; side < SIDES; side++) {
        ptrdiff_t start = (ptrdiff_t)side * count;
        MPI_Irecv(halo + start, count, MPI_BYTE, neighbour[side], side ^ 1, grid, &requests[side]);
        MPI_Isend(edges + start, count, MPI_BYTE, neighbour[side], side, grid,
                  &requests[SIDES + side]);
    }
    MPI_Waitall(2 * SIDES, requests, statuses);
}
