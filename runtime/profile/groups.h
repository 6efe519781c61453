/* What the profiler knows of a communicator or a window. It goes when that is freed. */
#pragma once

#include <mpi.h>

#include "runtime/profile/record.h"

enum { SIZE_CLASSES = 48 };

/* The next sample stands for `gap` calls, and `left` come before it. */
typedef struct {
    uint32_t samples;
    uint8_t gap, left;
} Sampling;

typedef struct {
    uint64_t id; /* the same for the same ranks in the same order */
    int rank, ranks;
    int *world_rank;  /* of those that it sends to, or MPI_UNDEFINED; NULL for the world itself */
    bool is_ordinary; /* an intracommunicator, all of whose ranks are in our world */
    bool is_inter;
    int *neighbours, neighbour_count; /* that its topology sends to; NULL until they are needed */
    /* Only its collectives use these, one thread at a time. */
    int64_t computed; /* this rank's nanoseconds outside MPI, up to the last of them */
    Sampling sampling[SCHEMES + 1][SIZE_CLASSES];
} Group;

void groups_begin(void);

/* Use these under the ledger's lock. They give NULL for a null handle, or for want of memory. */
Group *group_of(MPI_Comm comm);
Group *group_of_window(MPI_Win window);

/* The same, with its neighbours. */
Group *group_with_neighbours(MPI_Comm comm);

static inline int group_world_rank(const Group *group, int rank) {
    return group->world_rank ? group->world_rank[rank] : rank;
}
