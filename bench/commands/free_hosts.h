/* map --free: picks the hosts to ask the scheduler for. */
#pragma once

#include "bench/cli/options.h"
#include "bench/networks.h"
#include "mapping/problem.h"

extern const Flag FREE_FLAG;

typedef struct {
    CharVector listed;   /* the free hosts, if Slurm was asked */
    CharVector nodelist; /* the chosen ones; empty without --free */
    int free, chosen;
    double in_order; /* the congestion of `best` on the first of the free hosts */
} FreeHosts;

/* Makes the free hosts the request's allocation. Call free_hosts_close also after a failure. */
bool free_hosts_open(const Options *options, NetworkRequest *request, FreeHosts *hosts,
                     Error *error);

/* Narrows the network's allocation to the hosts on which `best` does best. The problem has no job
 * and no bounds yet. */
bool free_hosts_choose(FreeHosts *hosts, NetworkRequest request, MappingProblem problem,
                       Network *network, Error *error);

/* Adds the choice to each row, and says how to ask for it. */
void free_hosts_put(const FreeHosts *hosts, Results *results);
void free_hosts_close(FreeHosts *hosts);
