/* All-to-all: each rank has a block for every rank. The count is that of one block. */
#include "collectives/alltoall/alltoall.h"
#include "collectives/operations/operation.h"

/* The block from s to d is number s P + d. */
static Holding outgoing(const Collective *collective, int rank) {
    int64_t row = collective->ranks * collective->count;
    return (Holding){BUFFER_INPUT, .count = row, .item = rank * row};
}

static Holding incoming(const Collective *collective, int rank) {
    return (Holding){BUFFER_RESULT, .count = collective->count, .item = rank * collective->count,
                     .blocks = collective->ranks, .stride = collective->ranks * collective->count};
}

static const Algorithm ALGORITHMS[] = {
    {"pairwise", "in each round the ranks pair off and swap a block", alltoall_pairwise,
     .in_libraries = true},
    {"shift", "in round k every rank sends k + 1 further on", alltoall_shift, .in_libraries = true},
    {"at-once", "all sends start together, with no pacing", alltoall_at_once, .in_libraries = true},
    {"bruck", "log2 P packed messages, for small blocks", alltoall_bruck, .in_libraries = true},
    {"hierarchical", "through shared memory, with few messages between hosts",
     alltoall_hierarchical, .follows_network = true},
    {"levelled", "an order and relays that level the links of any network", alltoall_levelled,
     .follows_network = true, .levels_links = true},
    AUTO_AND_LIBRARY,
    {0},
};

const Operation ALLTOALL = {
    .name = "alltoall",
    .title = "All-to-all",
    .summary = "Measure all-to-all exchanges beside MPI_Alltoall; a size is one block",
    .example = "topocast emulate --network ring:8 -- alltoall --sizes 256K",
    .before = outgoing,
    .after = incoming,
    .bound = alltoall_bound,
    .lengths_assume = "blocks are forwarded as they are, not coded together",
    .algorithms = ALGORITHMS,
};
