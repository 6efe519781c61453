/* Pipelines: a stretch of the message flows down a tree in segments. */
#pragma once

#include "collectives/task.h"

typedef struct {
    int64_t offset, length;
    int segments;
    int period; /* rounds from one segment to the next */
} Pipeline;

/* The whole message, for a tree whose last rank gets the first segment in round `fill` - 1. */
Pipeline pipeline_create(const Task *task, int period, int fill);

/* Sends every segment along one edge of the tree, the first of them in `round`. */
void pipeline_edge(const Pipeline *pipeline, Schedule *schedule, int round, int from, int to);
