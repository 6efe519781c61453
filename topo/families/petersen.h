/* The Petersen-torus: an M by N torus of modules, each a Petersen graph. Host (x, y, p) is number
 * 10 (x + M y) + p.
 *
 * This wiring is a reconstruction; docs/networks.md says from what. */
#pragma once

enum { MODULE_SIZE = 10 };

/* The host at the far end of the one link that leaves the module from this host. */
int petersen_torus_across(int columns, int rows, int host);
