/* Links that the user adds to a network. */
#pragma once

#include "topo/network.h"

/* `list` holds links as A:B, between commas. The network then has no family, and so routes by
 * shortest paths. */
bool network_add_links(Network *network, const char *list, Error *error);
