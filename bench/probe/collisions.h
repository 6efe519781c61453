/* What the times of repeated pairings say of the routes; see behaviour.h. */
#pragma once

#include "base/names.h"

enum { COLLISION_SETS = 5, COLLISION_PAIRINGS = 3, COLLISION_FLOWS = 16 };

typedef struct {
    int flows;
    /* By set of receivers, pairing and receiver: its time, over that of a flow alone. */
    double slowness[COLLISION_SETS][COLLISION_PAIRINGS][COLLISION_FLOWS];
} Collisions;

/* "fixed", "hashed" or "spread", or NULL if they do not tell. `evidence` says why in any case. */
const char *collisions_judge(const Collisions *seen, Label *evidence);
