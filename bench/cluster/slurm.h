/* --network slurm: the topology and the allocation, from Slurm itself. */
#pragma once

#include "topo/network.h"

#define SLURM_NETWORK "slurm"

/* Inside a job, only its nodes are allocated unless the options name others. Where Slurm has no
 * topology, they are assumed to share a switch. */
bool slurm_network(NetworkOptions options, Network *network, Error *error);
