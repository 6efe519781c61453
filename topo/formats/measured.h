/* The network that probe saves: a tree of switches with measured capacities. docs/files.md
 * describes the format. */
#pragma once

#include <stdio.h>

#include "topo/network.h"

enum { MEASURED_FORMAT = 1 };

/* Each host must have one link, to a switch, and no switch a blank in its name. */
void measured_write(FILE *stream, const Network *network);
