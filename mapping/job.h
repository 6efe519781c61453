/* A job: how many ranks there are, and which slots on which hosts they may have.
 *
 * A placement is an array that gives each rank its host. */
#pragma once

#include "topo/network.h"

enum { RANK_LIMIT = VERTEX_LIMIT };

typedef struct {
    const Network *network;
    int ranks;
    int *slots;         /* by host */
    int64_t slot_count; /* more than `ranks` if a mapper may choose among hosts */
    int *identity;      /* the placement before any mapper */
    Pool pool;
} Job;

/* Every allocated host has `per_host` slots, and ranks fill them in order. A count of 0 means
 * all the slots. Those left over stay in the job only if `keep_spare`. */
bool job_fill(const Network *network, int ranks, int per_host, bool keep_spare, Job *job,
              Error *error);

/* The slots are exactly those of this placement. */
bool job_occupy(const Network *network, int ranks, const int *placement, Job *job, Error *error);
void job_free(Job *job);

/* The number of hosts that have a slot. */
int job_hosts(const Job *job);

/* Refuses a job with two hosts that cannot reach each other, and names them. */
bool job_check_connected(const Job *job, Error *error);
