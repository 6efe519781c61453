/* An ordinary halo exchange on a periodic grid. It prints a sum for each point of the grid, which
 * must not depend on which process computes it.
 *
 *     stencil cart|graph|fixed HALO_BYTES STEPS
 *
 * `cart` and `graph` let MPI reorder the ranks, and `fixed` does not. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDES = 4 };

static MPI_Comm create_grid(const char *kind, int *neighbours) {
    int ranks, dims[2] = {0, 0}, weights[SIDES] = {1, 1, 1, 1}, same[SIDES];
    MPI_Comm cart, graph;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, (int[]){1, 1}, strcmp(kind, "cart") == 0, &cart);
    MPI_Cart_shift(cart, 0, 1, &neighbours[0], &neighbours[1]);
    MPI_Cart_shift(cart, 1, 1, &neighbours[2], &neighbours[3]);
    if (strcmp(kind, "graph") != 0)
        return cart;
    MPI_Dist_graph_create_adjacent(cart, SIDES, neighbours, weights, SIDES, neighbours, weights,
                                   MPI_INFO_NULL, 1, &graph);
    MPI_Dist_graph_neighbors(graph, SIDES, same, weights, SIDES, neighbours, weights);
    MPI_Comm_free(&cart);
    return graph;
}

int main(int count, char **words) {
    MPI_Init(&count, &words);
    if (count != 4)
        return 2;
    int length = (int)strtol(words[2], NULL, 10) / 8, steps = (int)strtol(words[3], NULL, 10),
        neighbours[SIDES], rank, ranks;
    MPI_Comm grid = create_grid(words[1], neighbours);
    MPI_Comm_rank(grid, &rank);
    MPI_Comm_size(grid, &ranks);
    uint64_t *own = calloc((size_t)length * (SIDES + 1) + ranks, sizeof *own),
             *halos = own + length, *sums = halos + SIDES * length, sum = 0;
    for (int i = 0; i < length; i++)
        own[i] = (uint64_t)rank * 1000003 + i;

    /* One direction uses persistent requests, and the other plain ones. */
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    for (int side = 0; side < 2; side++)
        MPI_Send_init(own, length, MPI_UINT64_T, neighbours[side], side, grid, &requests[side]);
    for (int step = 0; step < steps; step++) {
        for (int side = 0; side < SIDES; side++)
            MPI_Irecv(halos + side * length, length, MPI_UINT64_T, neighbours[side], side ^ 1, grid,
                      &requests[SIDES + side]);
        MPI_Startall(2, requests);
        for (int side = 2; side < SIDES; side++)
            MPI_Isend(own, length, MPI_UINT64_T, neighbours[side], side, grid, &requests[side]);
        MPI_Waitall(2 * SIDES, requests, statuses);
        for (int i = 0; i < SIDES * length; i++)
            own[i % length] = own[i % length] * 31 + halos[i];
        MPI_Bcast(&steps, 1, MPI_INT, 0, grid);
    }
    for (int i = 0; i < length; i++)
        sum += own[i];
    MPI_Gather(&sum, 1, MPI_UINT64_T, sums, 1, MPI_UINT64_T, 0, grid);
    for (int r = 0; rank == 0 && r < ranks; r++)
        printf("%d %llx\n", r, (unsigned long long)sums[r]);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Comm_free(&grid);
    free(own);
    MPI_Finalize();
    return 0;
}
