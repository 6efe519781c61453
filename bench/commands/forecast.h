/* An algorithm's time at many sizes, for a dry run. A large job is sketched at a few sizes only,
 * and the others lie on the lines between those. */
#pragma once

#include "base/units.h"
#include "collectives/algorithms/algorithm.h"

enum { ANCHORS = 3 };

typedef struct {
    const Algorithm *algorithm;
    int count; /* of anchors; 0 for a job so small that each size is played whole */
    double size[ANCHORS], seconds[ANCHORS], transfers[ANCHORS];
    Error refusal; /* why it does not apply, unless it has no kind */
} Forecast;

/* Each has only its algorithm so far. */
bool forecasts_make(Forecast *forecasts, int count, const Collective *collective,
                    const SizeList *sizes, Error *error);

/* The seconds of one run, and those that rank 0 takes to build, check and route the schedule. Fails
 * as algorithm_schedule does. */
bool forecast_at(const Forecast *forecast, const Collective *collective, double *seconds,
                 double *planning, Error *error);
