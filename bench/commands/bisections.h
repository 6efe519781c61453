/* The probe's two bisection bandwidths, measured, beside those of a model of the network. */
#pragma once

#include "bench/measure/survey.h"
#include "bench/output/results.h"

/* Collective. `model` is read on rank 0 only, and holds the survey's hosts by name. `effective` is
 * the measured rate between random halves, one way. */
bool put_bisections(const Survey *survey, const Network *model, Results *results, double *effective,
                    Error *error);
