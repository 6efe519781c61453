/* The cost model: latency, bandwidth, shared links, and the executor's pacing. */
#pragma once

#include "collectives/task.h"

/* A typical fabric, for networks that state no rate and users who give no latency. */
#define NOMINAL_RATE 100e9
#define NOMINAL_LATENCY 2e-6

/* The model of a network, with the nominal figures for those that it does not state. */
Model model_nominal(const Network *network);

/* How many segments to cut `bytes` into, in a pipeline whose start-up takes `depth` times as long
 * as one more segment does. At least 1. */
int model_segments(const Task *task, int64_t bytes, double depth);

/* The predicted seconds until the last rank has finished. */
bool cost_predict(const Schedule *schedule, const Task *task, double *seconds, Error *error);
