/* Everything that a collective algorithm may depend on. */
#pragma once

#include "base/arithmetic.h"
#include "collectives/schedule.h"
#include "topo/network.h"

typedef enum { OPERATION_BCAST, OPERATION_REDUCE, OPERATION_ALLGATHER } Operation;

enum { ELEMENT_BYTES = 8 }; /* a reduction sums 64-bit integers, which is exact in any order */
enum { DEFAULT_RADIX = 4 };

typedef enum {
    PORTS_ONE, /* a rank makes one send and one receive per round */
    PORTS_ALL, /* any number */
} Ports;

/* What the cost model knows of the machine. */
typedef struct {
    double bandwidth; /* bytes per second on a link of capacity 1 */
    double latency;   /* seconds from a send's start to the arrival of its first byte */
    int64_t burst;  /* bytes that an idle link passes at once: 0, except through a traffic shaper */
    int64_t window; /* bytes that a rank may leave unconfirmed from earlier rounds */
} Model;

typedef struct {
    Operation operation;
    int ranks, root;
    int64_t size; /* of the message; in an allgather, of each rank's block */
    const Network *network;
    const int *placement;
    const int *numa; /* by rank: its NUMA node within its host; NULL if unknown */
    Ports ports;
    int radix;       /* of the k-nomial and k-ary trees */
    int64_t segment; /* bytes in one piece of a pipeline, or 0 to let the model choose */
    uint64_t seed;
    Model model;
} Task;

/* The rank that is `offset` places after the root. */
static inline int task_rank(const Task *task, int offset) {
    return (task->root + offset) % task->ranks;
}

/* The bytes of each rank's buffer. */
static inline int64_t task_bytes(const Task *task) {
    return task->operation == OPERATION_ALLGATHER ? task->size * task->ranks : task->size;
}

/* For a round in which every rank sends `distance` further on: the next receiver after `previous`
 * whose transfer the schedule wants, or task->ranks. All are counted from the root. With this, one
 * rank's part costs two steps a round instead of P. */
static inline int next_receiver(const Task *task, const Schedule *schedule, int distance,
                                int previous) {
    if (schedule->error.kind != ERROR_NONE)
        return task->ranks;
    if (schedule->only == ALL_RANKS)
        return previous + 1;
    int own = wrap(schedule->only - task->root, task->ranks), fed = (own + distance) % task->ranks;
    return min_int(own > previous ? own : task->ranks, fed > previous ? fed : task->ranks);
}
