/* --background: other jobs' traffic, which plans and placements then avoid. */
#pragma once

#include "bench/cli/options.h"
#include "topo/network.h"

extern const Flag BACKGROUND_FLAGS;

/* Sets the network's background, if the flags give one. Unless `flows` is NULL, it gets the flows
 * between hosts, and loads of single links are refused. */
bool background_load(const Options *options, Network *network, EdgeVector *flows, Error *error);
