/* A network as bytes, so that one process reads the user's files and hands the result to the
 * others. The bytes are for the same build only, and are never stored. */
#pragma once

#include "topo/network.h"

/* Appends to `bytes`. Not for a network of cores. */
bool network_pack(const Network *network, CharVector *bytes, Error *error);
bool network_unpack(const char *bytes, Network *network, Error *error);
bool network_copy(const Network *network, Network *copy, Error *error);
