/* Other jobs' traffic in the emulator: TCP streams between its hosts, which end with the sandbox.
 */
#pragma once

#include "bench/cluster/wiring.h"

enum { STREAM_LIMIT = 256 };

/* A flow has a stream for each message of its weight, and at least one. */
bool bystanders_check(const EdgeVector *flows, Error *error);

/* For process 1, after wiring_build. */
bool bystanders_start(const Wiring *wiring, Error *error);
