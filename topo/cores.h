/* A network whose hosts are cores: one machine's inside, attached under every host of another. */
#pragma once

#include "topo/network.h"

/* Replaces `network` by the network of its cores, which keeps the old one as its `outer`.
 *
 * `source` describes the inside: a tree of switches whose first is the top, as hwloc's are. With C
 * cores, core c of host h becomes host C h + c. The outer nodes follow in their old order, all now
 * switches, and the outer links keep their numbers and routes. On failure nothing changes. */
bool network_attach_cores(Network *network, const char *source, Error *error);
