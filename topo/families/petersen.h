/* The Petersen-torus: an M by N torus of modules, each a Petersen graph. Host (x, y, p) is number
 * 10 (x + M y) + p.
 *
 * This wiring is a reconstruction; docs/networks.md says from what. */
#pragma once

#include "topo/network.h"

enum { MODULE_SIZE = 10 };

/* The host at the far end of the one link that leaves the module from this host. */
int petersen_torus_across(int columns, int rows, int host);

/* N for petersen-torus:NxN, and otherwise 0. */
int petersen_torus_side(const Network *network);

/* The rounds that Seo and Lee's Theorem 1 allows a broadcast. */
double petersen_torus_theorem(int side, bool has_one_port);

/* Marks, by module, those that their broadcast reaches from module 0 as it is published. */
void petersen_torus_published(int side, bool *is_reached);
