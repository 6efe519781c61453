/* Cuts that halve a network: by its allocated hosts, or by the slots that a job has on them. */
#pragma once

#include "topo/cuts/cut.h"
#include "topo/network.h"

/* Puts half of the slots, rounded down, inside. `slots` is by host, or NULL for one on each
 * allocated host. With effort 0 the cut is good, but little is proven about it. */
bool network_bisect(const Network *network, const int *slots, double effort, Cut *cut,
                    Error *error);

/* The same with `inside` of the slots inside, or half if that is negative. */
bool network_cut(const Network *network, const int *slots, int64_t inside, double effort, Cut *cut,
                 Error *error);
