/* The observed figures of a row, and the warnings that go with them. For rank 0. */
#pragma once

#include "bench/measure/batch.h"
#include "bench/output/derived.h"
#include "bench/output/results.h"

/* `limit` is the seconds that the trial cannot beat, or 0. `routed` is traffic
 * by direction in which a message counts `routed_unit`, or NULL; --links lists it. */
void put_observed(Results *results, Value *row, const Batch *batch, const Trial *trial,
                  double limit, const double *routed, double routed_unit);
