/* Parhami's birthday paradox of routing: the chance that an i-th path can be set up without using
 * a link that one of i - 1 others holds. A path takes both directions of its links. */
#pragma once

#include "topo/network.h"

/* His equation 20, which takes every path to be `length` links drawn at random from `links`. It is
 * extended to a fractional length by the gamma function. */
double conflict_free_chance(double links, double length, int path);

/* The same chance for the network's own routes between random pairs of allocated hosts. Fills
 * chance[0..paths), with NAN where no trial could set up that many paths before it. */
bool conflict_free_simulate(const Network *network, int paths, uint64_t seed, double *chance,
                            Error *error);
