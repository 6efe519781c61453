/* The adapter for nauty: the permutations of a network's nodes that keep hosts, switches, the
 * allocation, and the cables between each two nodes with their capacities. */
#pragma once

#include "topo/network.h"

typedef struct {
    IntVector factors; /* whose product is the number of them; free its items */
    int host_orbits;   /* 1 if the network looks the same from every allocated host */
} Symmetry;

/* An ERROR_LIMIT says that it is out of reach, and an ERROR_INPUT that the build lacks nauty. */
bool symmetry_find(const Network *network, Symmetry *symmetry, Error *error);
