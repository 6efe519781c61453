/* The cost model: its parameters, and what follows from them. playback.h applies them. */
#pragma once

#include "collectives/collective.h"

/* A typical fabric, for networks that state no rate and users who give no latency. */
#define NOMINAL_RATE 100e9
#define NOMINAL_LATENCY 2e-6

/* Bytes per second that one core is taken to copy or combine, unless links are faster still. */
#define COPY_BANDWIDTH 10e9

/* The model of a network, with the nominal figures for those that it does not state. */
Model model_nominal(const Network *network);

/* A collective of no bytes from rank 0, with that model and the default settings. */
Collective collective_begin(const struct Operation *operation, const Network *network, int ranks,
                            const int *placement);

/* How many segments to cut so many elements into, in a pipeline whose start-up takes `depth` times
 * as long as one more segment does. At least 1. */
int model_segments(const Collective *collective, int64_t length, double depth);

/* The predicted seconds until the last rank has finished. */
bool cost_predict(const Schedule *schedule, const Collective *collective, double *seconds,
                  Error *error);

/* Whether so many bytes take at least 8 latencies to send. Below that, fixed costs and a library's
 * shortcuts matter more than the links' rates, and the model knows little of them. */
static inline bool model_is_long(const Model *model, int64_t bytes) {
    return (double)bytes >= 8 * model->latency * model->bandwidth;
}
