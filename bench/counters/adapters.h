/* What the kernel says of this host's adapters, for a vendor to go by. */
#pragma once

#include "base/names.h"

enum { ERROR_COUNTERS = 16 };

/* It holds no pointer, so it can be sent as it is. The texts are empty where nothing is known. */
typedef struct {
    Label adapter, firmware;
    bool has_counters;
    uint64_t errors[ERROR_COUNTERS]; /* summed over the ports */
} Adapters;

/* Those of the fabric, or if there is none those of Ethernet. */
Adapters adapters_read(void);

/* The growth of all the error counters together. `which` lists those that grew. */
int64_t adapters_new_errors(const Adapters *before, const Adapters *after, Label *which);
