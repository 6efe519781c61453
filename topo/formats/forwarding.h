/* InfiniBand forwarding tables, as ibroute, dump_fts and OpenSM's opensm-lfts.dump give them. */
#pragma once

#include "base/text.h"
#include "topo/network.h"

/* Sets network->forwarding. The network must have its cables. A host with several
 * adapters is addressed by the first. Tables that lose, loop or misdeliver a route to an allocated
 * host are refused, naming the switch. */
bool forwarding_read(const Text *text, Network *network, Error *error);
