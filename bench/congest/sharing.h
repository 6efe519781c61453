/* What a fair network would give a canary: each link is shared max-min fairly among its flows. */
#pragma once

#include "topo/network.h"

typedef struct {
    double impact;      /* the canary's time beside the congestors, over its time alone */
    int *shared, count; /* the directions that both use, from the one with the most congestors */
    Pool pool;
} Sharing;

/* Both lists are of flows between hosts. A canary's weight is its bytes, and a congestor never
 * ends. Free the pool also after a failure. */
bool sharing_predict(const Network *network, const EdgeVector *canary, const EdgeVector *congestor,
                     Sharing *sharing, Error *error);
