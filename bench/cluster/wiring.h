/* The emulated cluster's plumbing: a network namespace for each node, a shaped veth pair for each
 * link, and the model's own routes. Only what the job's routes touch is built. */
#pragma once

#include "mapping/job.h"

enum { EMULATED_RANK_LIMIT = 128, EMULATED_NODE_LIMIT = 512, EMULATED_LINK_LIMIT = 1024 };

/* What the emulator does to the network, beyond building it. */
typedef struct {
    const double *health; /* by direction: the share of its rate that it really has; or NULL */
    EdgeVector flows;     /* between hosts, sent for as long as the command runs */
} Adversity;

typedef struct {
    const Job *job;
    const Adversity *adversity;
    int node_count, host_count;
    int nodes[EMULATED_NODE_LIMIT]; /* by namespace: the job's hosts come first */
    int *namespace_of;              /* by node, or -1 */
    int *next; /* [namespace][host's namespace]: a direction, or -1; one of several if it hashes */
    bool *link_used;
    Pool pool;
} Wiring;

/* Refuses a job past the limits. Call wiring_free also after a failure. */
bool wiring_plan(const Job *job, const Adversity *adversity, Wiring *wiring, Error *error);

/* For process 1 of the sandbox, which keeps the namespaces open. */
bool wiring_build(const Wiring *wiring, Error *error);
void wiring_free(Wiring *wiring);
