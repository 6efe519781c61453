/* InfiniBand forwarding tables, as ibroute, dump_fts and OpenSM's opensm-lfts.dump give them. */
#pragma once

#include "base/text.h"
#include "topo/network.h"

/* Sets network->forwarding. `cables` describes the network's first links. A host with several
 * adapters is addressed by the first. Tables that lose, loop or misdeliver a route to an allocated
 * host are refused, naming the switch. */
bool forwarding_read(const Text *text, const Cable *cables, int cable_count, Network *network,
                     Error *error);
