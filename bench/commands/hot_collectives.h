/* For tune: times just the collectives that a profiled program spends its time in, on its own
 * communicators. */
#pragma once

#include "bench/cli/options.h"
#include "bench/output/reading.h"
#include "bench/output/results.h"

/* Collective. On rank 0 it adds a run for each, as that operation's command would have saved it.
 * They live in the results' pool. */
bool hot_collectives_measure(const Options *options, const char *profile, Results *results,
                             Runs *runs, Error *error);

bool hot_collectives_predict(const Options *options, const char *profile, Results *results,
                             Error *error);
