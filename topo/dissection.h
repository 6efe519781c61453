/* An order of hosts in which every stretch is a compact part of the network. */
#pragma once

#include "topo/network.h"

/* Numbers the hosts that have `used` set from 0, in `position`. A direct network is bisected again
 * and again. In a fabric, whose hosts belong with their switch whatever the balance, the order is
 * that of a walk down from the top. */
bool network_dissect(const Network *network, const bool *used, int *position, Error *error);
