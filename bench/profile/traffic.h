/* The profiled program's traffic: between its ranks, and on the network's links. */
#pragma once

#include "bench/profile/records.h"
#include "bench/profile/schemes.h"
#include "collectives/tuning.h"
#include "mapping/solve.h"

typedef struct {
    VECTOR(SchemeCalls) collectives;
    Messages messages;
    double everyone; /* bytes between every two ranks, where those are too many to list */
    double unplaced; /* bytes whose way is not known */

    /* The same as a problem of mapping, in which a weight of 1 is `unit` bytes. */
    Pattern pattern;
    double unit;
    Bounds bounds;
    MappingProblem problem;
    RoutedMapping launched;
    Pool pool;
} Traffic;

/* `tuning` is what the preload layer followed, or NULL. The job's network may gain a background. An
 * ERROR_LIMIT leaves the rest of the profile sound. Call traffic_free also after a failure. */
bool traffic_find(const Records *records, const Tuning *tuning, Network *network, const Job *job,
                  Traffic *traffic, Error *error);
void traffic_free(Traffic *traffic);

/* One such call as our algorithms see it. Its placement lives in the pool, or is NULL. */
Collective collective_of_calls(const SchemeCalls *calls, const Job *job, Pool *pool);
