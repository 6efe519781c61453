/* Proven lower bounds on the cuts of a pattern, of every size at once. A cut's weight is that of
 * pattern_graph. docs/bounds.md gives the arguments. */
#pragma once

#include "mapping/floors/table.h"

/* Applies the methods that serve all sizes. Call floors_free also after a failure. */
bool floors_create(const Pattern *pattern, Floors *floors, Error *error);
void floors_free(Floors *floors);

/* Works harder on sizes near this one: for a second or so if `thoroughly`. */
bool floors_refine(Floors *floors, int size, bool thoroughly, Error *error);

/* Works harder still on this very size, by a search within about `effort` steps. */
bool floors_search(Floors *floors, int size, double effort, Error *error);
