/* The methods behind floors.h, one file each. */
#pragma once

#include "mapping/floors/table.h"

/* These take `traffic` as computed, and allow for its rounding errors. */
void raise_leaving(Floors *floors, int size, double traffic, const char *method);
void raise_parted(Floors *floors, int size, double traffic, const char *method);

bool floors_by_counting(Floors *floors, Error *error); /* counting.c */
bool floors_by_layers(Floors *floors, Error *error);   /* layers.c */

/* flow.c: every rank sends to its `reach` nearest. It bounds the sizes below that.
 * `effort` scales its work. */
bool floors_by_flow(Floors *floors, int reach, double effort, Error *error);

/* orbits.c: sets floors->orbits, if the pattern has a shape. */
bool orbits_find(Floors *floors, Error *error);
