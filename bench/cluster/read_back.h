/* The routes that the kernel's hash has really chosen in the emulator. */
#pragma once

#include "bench/cluster/wiring.h"

/* For process 1, after wiring_build. Sets the steps of `network`, a copy of the job's. */
bool routes_read_back(const Wiring *wiring, Network *network, Error *error);
