/* Failed hosts, switches and links, and the network that is left without them. */
#pragma once

#include "topo/network.h"

typedef struct {
    bool *node, *link;
    Pool pool;
} Failure;

/* Of nothing, so far. */
bool failure_create(const Network *network, Failure *failure, Error *error);
void failure_clear(const Network *network, Failure *failure);
void failure_free(Failure *failure);

/* Adds the parts in a list, or in the file of that name: hostlists of hosts and switches, and links
 * as "A:B" or "A-B". Each mention of a link takes one of its parallel cables. */
bool failure_read(const char *list, const Network *network, Failure *failure, Error *error);

/* The parts, as a list that failure_read takes. */
Label failure_name(const Network *network, const Failure *failure);

/* Nodes keep their numbers, but the failed ones have no links, and no job may use them. */
bool network_without(const Network *network, const Failure *failure, Network *rest, Error *error);

/* Lists the allocated hosts with a slot, or all if `slots` is NULL, that have no path to the
 * largest part of them. The list is empty if there are none. */
bool network_list_cut_off(const Network *network, const int *slots, CharVector *hostlist,
                          Error *error);
