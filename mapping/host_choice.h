/* Which of the free hosts to ask the scheduler for. */
#pragma once

#include "mapping/pattern.h"
#include "topo/network.h"

typedef enum {
    HOSTS_IN_ORDER,
    HOSTS_PACKED, /* under the fewest switches, or nearest to one host */
    HOSTS_FITTED, /* so many under each switch as its uplinks can carry, or in a box of a grid */
    HOST_PROPOSALS
} HostProposal;

/* Marks in `chosen` just enough of the network's allocated hosts, which must hold the pattern. It
 * goes by estimates, so map the pattern onto each proposal to compare them. */
bool hosts_propose(HostProposal proposal, const Pattern *pattern, const Network *network,
                   int per_host, bool *chosen, Error *error);
