/* What a fair network would give a canary. Each flow keeps one message in flight, and each link
 * serves its queue in order, so a flow's time for a message is that on an idle network plus the
 * delays of the queues there and back. A link has a queue only if it is full. Where one link binds
 * and the messages are of one size, every flow on it gets an equal share. */
#pragma once

#include "topo/network.h"

/* Flows between hosts. A weight is the bytes that the flow sends in one run. */
typedef struct {
    EdgeVector flows;
    double message; /* bytes */
} Offer;

typedef struct {
    double alone,
        loaded;         /* the canary's time, as the bytes that a link of capacity 1 sends in it */
    int *shared, count; /* the directions that both use, from the one with the most congestors */
    Pool pool;
} Sharing;

/* The congestors never end. Free the pool also after a failure. */
bool sharing_predict(const Network *network, const Offer *canary, const Offer *congestor,
                     Sharing *sharing, Error *error);
