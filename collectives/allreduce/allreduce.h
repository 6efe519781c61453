/* The algorithms of allreduce and of its two halves, reduce-scatter and allgather.
 *
 * Most are written once, as an allgather, and blocks_adapt makes the other two operations of them.
 * All are written as if each rank worked in place (accumulate.h). */
#pragma once

#include "collectives/accumulate.h"
#include "collectives/blocks.h"
#include "collectives/trees/packed.h"

Builder gather_pairwise, gather_bruck, gather_circulant, gather_bine, gather_host_ring,
    gather_two_way_ring, gather_bucket;

Builder allreduce_doubling, allreduce_rabenseifner, allreduce_swing, allreduce_binomial,
    allreduce_knomial, allreduce_two_level;

Builder reduce_scatter_pairwise, reduce_scatter_binomial, reduce_scatter_two_level;

Builder allgather_binomial, allgather_two_level;

/* The rows that all three operations have. */
/* clang-format off */
#define BLOCK_ALGORITHMS \
    {"bruck", "ceil(log2 P) steps at distances that double", .gather = gather_bruck, \
     .in_libraries = true}, \
    {"circulant", "ceil(log2 P) steps at distances that come from halving P", \
     .gather = gather_circulant}, \
    {"bine", "a butterfly with shorter steps, to each side in turn", .gather = gather_bine}, \
    {"hierarchical", "a pipelined ring of hosts, whose ranks share the work", \
     .gather = gather_host_ring, .between_hosts = true, .follows_network = true}, \
    {"hierarchical-circulant", "the same with circulant between the hosts", \
     .gather = gather_circulant, .between_hosts = true, .follows_network = true}, \
    {"two-way-ring", "the same with a ring that runs both ways", \
     .gather = gather_two_way_ring, .between_hosts = true, .follows_network = true}, \
    {"bucket", "the same with rings along each dimension of a torus or mesh", \
     .gather = gather_bucket, .between_hosts = true, .follows_network = true}, \
    {"packed-trees", "the same with spanning trees that level the links of any network", \
     build_packed_trees, .between_hosts = true, .follows_network = true, .levels_links = true}
/* clang-format on */

/* How far an even rank is from its partner in a step of Swing and of Bine: 1, -1, 3, -5, 11. */
static inline int swing_distance(int step) {
    return (int)((1 + (step % 2 ? -2 : 2) * ((int64_t)1 << step)) / 3);
}
