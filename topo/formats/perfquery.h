/* The port counters of an InfiniBand fabric, as perfquery prints them. */
#pragma once

#include "base/text.h"
#include "topo/network.h"

typedef struct {
    uint64_t count; /* of 4 bytes */
    bool is_read;
} DataCounter;

/* What each end of a cable says of one direction. */
typedef struct {
    DataCounter sent, received;
} DirectionCounters;

/* `counters` is by direction, and starts zeroed. A port with no cable is passed over. */
bool perfquery_read(const Text *text, const Network *network, DirectionCounters *counters,
                    Error *error);

/* The bytes between two readings. NULL, or why they are not known. */
const char *perfquery_bytes(const DirectionCounters *before, const DirectionCounters *after,
                            double *bytes);
