/* An algorithm is a pure function from a task to transfers. It calls no MPI.
 *
 * To add a broadcast: write a file like binomial.c, declare its function below, and give it a row
 * in algorithm.c. It is then listed, checked, planned, run and tested like the others, and it is
 * also a reduction, run backwards. */
#pragma once

#include "collectives/stored.h"

/* Adds transfers with schedule_add. If it cannot, it sets schedule->error and returns; an
 * ERROR_INPUT there means that the algorithm does not apply to this task. */
typedef void AlgorithmBuilder(const Task *task, Schedule *schedule);

typedef enum {
    ALGORITHM_SCHEDULE,
    ALGORITHM_AUTO,    /* stands for another; see choice.h */
    ALGORITHM_LIBRARY, /* the MPI library's own collective, which has no schedule */
} AlgorithmKind;

/* One of the MPI libraries' own broadcasts, as each of them selects it. */
typedef struct {
    const char *mpich; /* its name, or NULL */
    int open_mpi;      /* its number in coll_tuned, or 0 */
    int segment;       /* that Open MPI is to use */
} LibraryAlgorithm;

typedef struct {
    const char *name, *summary;
    AlgorithmBuilder *build;
    bool in_libraries; /* MPI libraries commonly have it too */
    AlgorithmKind kind;
    const LibraryAlgorithm *forced; /* the broadcast that the library is made to use, or NULL */
    const StoredSchedule *stored;   /* in place of `build`, for a user's file */
} Algorithm;

/* The table ends with an entry that has no name. */
const Algorithm *algorithms_of(Operation operation);

/* Letter case, hyphens and underscores do not count. NULL if there is none. */
const Algorithm *algorithm_find(Operation operation, const char *name);

/* Builds the whole schedule, or only one rank's part. After a failure there is nothing to free. */
bool algorithm_schedule(const Algorithm *algorithm, const Task *task, int only, Schedule *schedule,
                        Error *error);

/* The same, into a schedule that the caller has begun. */
bool algorithm_fill(const Algorithm *algorithm, const Task *task, Schedule *schedule, Error *error);

AlgorithmBuilder build_flat, build_binomial, build_knomial, build_binary, build_kary, build_ring,
    build_two_way_ring, build_scatter_ring, build_scatter_doubling, build_two_tree, build_circulant,
    build_bine, build_divide, build_greedy, build_hierarchical, build_multitree, build_entropy,
    build_low_entropy, build_random_tree;
AlgorithmBuilder build_allgather_ring, build_allgather_doubling;

/* The part of `divide` for the Petersen graph and the Petersen-torus, with a rank on every host. */
AlgorithmBuilder build_quadrants;
