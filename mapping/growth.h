/* A guess at a pattern's lightest cuts. It guides searches, and proves nothing. */
#pragma once

#include "topo/graph.h"

/* Sets weight[0..vertices] to the cuts round a set that grows by the cheapest vertex each time. */
bool cuts_by_growth(const Graph *graph, double *weight, Error *error);
