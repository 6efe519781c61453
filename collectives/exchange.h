/* A neighbour exchange, as a schedule of one round. */
#pragma once

#include "collectives/schedule.h"
#include "mapping/pattern.h"

/* One rank's part. Its buffer holds the messages one after another, in the order of the
 * pattern's arcs, and the transfers' offsets are into that buffer. */
bool exchange_schedule(const Pattern *pattern, int64_t size, int rank, Schedule *schedule,
                       Error *error);
