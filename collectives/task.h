/* Everything that a collective algorithm may depend on. */
#pragma once

#include "collectives/schedule.h"
#include "topo/network.h"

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
    int ranks, root;
    int64_t size;
    const Network *network;
    const int *placement;
    Ports ports;
    int64_t segment; /* bytes in one piece of a pipeline, or 0 to let the model choose */
    Model model;
} Task;

/* The rank that is `offset` places after the root. */
static inline int task_rank(const Task *task, int offset) {
    return (task->root + offset) % task->ranks;
}
