/* An algorithm is a pure function from a collective to transfers. It calls no MPI.
 *
 * To add a broadcast: write a file like binomial.c, declare its function below, and give it a row
 * in operations/bcast.c. It is then listed, checked, planned, run and tested like the others, and
 * it is also a reduction, run backwards. */
#pragma once

#include "collectives/contract.h"

typedef enum {
    ALGORITHM_SCHEDULE,
    ALGORITHM_AUTO,    /* stands for another; see choice.h */
    ALGORITHM_LIBRARY, /* the MPI library's own collective, which has no schedule */
} AlgorithmKind;

typedef struct Algorithm {
    const char *name, *summary;
    Builder *build;
    Builder *gather;      /* in place of `build`: an allgather, to be adapted by blocks_adapt */
    bool between_hosts;   /* the builder is given one rank of each host; see hierarchy.h */
    bool in_libraries;    /* MPI libraries commonly have it too */
    bool follows_network; /* what it sends between hosts does not depend on the ranks' order */
    bool levels_links;    /* it cuts the data small, and spreads it over the network's own routes */
    bool keeps_order;     /* it can serve a reduction that does not commute */
    AlgorithmKind kind;
    const struct StoredSchedule *stored; /* a user's file, for `build` to read */
} Algorithm;

/* The two rows that every operation has. */
/* clang-format off */
#define AUTO_AND_LIBRARY \
    {"auto", "the cost model's choice, or mpi if none is clearly better", .kind = ALGORITHM_AUTO}, \
    {"mpi", "the MPI library's own, as the baseline", .kind = ALGORITHM_LIBRARY}
/* clang-format on */

/* Letter case, hyphens and underscores do not count. NULL if there is none. */
const Algorithm *algorithm_find(const Operation *operation, const char *name);

/* Builds the whole schedule, or only one rank's part. After a failure there is nothing to free. */
bool algorithm_schedule(const Algorithm *algorithm, const Collective *collective, int only,
                        Schedule *schedule, Error *error);

/* The same, into a schedule that the caller has begun. */
bool algorithm_fill(const Algorithm *algorithm, const Collective *collective, Schedule *schedule,
                    Error *error);

Builder build_flat, build_binomial, build_knomial, build_binary, build_kary, build_ring,
    build_two_way_ring, build_scatter_ring, build_scatter_doubling, build_two_tree, build_circulant,
    build_bine, build_thirds, build_divide, build_greedy, build_two_level, build_hierarchical,
    build_multitree, build_entropy, build_low_entropy, build_random_tree;

/* The part of `divide` for the Petersen graph and the Petersen-torus, with a rank on every host. */
Builder build_quadrants;
