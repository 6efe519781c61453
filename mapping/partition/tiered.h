/* A job's slots as nested parts, from the top of the network down to the hosts. */
#pragma once

#include "mapping/job.h"
#include "mapping/partition/parts.h"
#include "topo/tiers.h"

typedef struct {
    int count;
    Parts tier[TIER_LIMIT]; /* no two are alike; the last has the hosts */
    int *host;              /* by part of the last */
    Pool pool;
} TieredParts;

/* `hosts` lists a host for each rank, in the network's order. Free the pool, also after a failure.
 */
bool tiered_parts_create(const Job *job, const int *hosts, TieredParts *tiered, Error *error);
