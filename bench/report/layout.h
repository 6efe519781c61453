/* Where a network's nodes go in a drawing: its natural shape, with nodes gathered into spots where
 * there would be too many to see. */
#pragma once

#include "topo/network.h"

typedef struct {
    double x, y;
} Point;

typedef struct {
    int spots;
    int *spot_of;  /* by node */
    Point *at;     /* by spot, in any unit */
    bool by_level; /* the spots stand in rows, with the hosts at the bottom */
    Pool pool;
} Layout;

/* Call layout_free also after a failure. */
bool layout_create(const Network *network, Layout *layout, Error *error);
void layout_free(Layout *layout);

/* For layout.c. `level` gives each node's row, from the bottom. */
bool layout_levels(const Network *network, const int *level, Layout *layout, Error *error);
