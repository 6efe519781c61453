/* --network slurm: the topology and the allocation, from Slurm itself. */
#pragma once

#include "topo/network.h"

#define SLURM_NETWORK "slurm"

/* The job's nodes as a hostlist, or NULL outside a job. */
const char *slurm_job_nodes(void);

/* Appends, as a hostlist, the nodes that a job could have now. Fails if there are none. */
bool slurm_idle_nodes(CharVector *nodes, Error *error);

/* Whether the srun on the PATH is older than 24.05. Its PMI-2 then tells the ranks of an arbitrary
 * distribution that each has a host to itself. */
bool slurm_hides_shared_hosts(void);

/* Inside a job, its partition's topology and its nodes, unless the options name others. Where Slurm
 * has no topology, the nodes are assumed to share a switch. So they are inside a job whatever is
 * wrong with the topology, because the wait in the queue has been paid for. */
bool slurm_network(NetworkOptions options, Network *network, Error *error);

/* The hosts on one switch, with a note that Slurm's topology was of no use, and `why`. */
bool slurm_assume(const Names *hosts, const NetworkOptions *options, const Error *why,
                  Network *network, Error *error);
