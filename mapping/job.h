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

    /* Ranks on failed hosts sit out, and the others close up. Without any, these are the same. */
    int launched;     /* ranks, those that sit out included */
    int *launched_on; /* the host of each */
    int *launched_as; /* by rank: its number among them */
    Pool pool;
} Job;

/* Every allocated host has `per_host` slots, and ranks fill them in order. A count of 0 means
 * all the slots. Those left over stay in the job only if `keep_spare`. Ranks pass failed hosts by
 * if `keep_spare` and there is room, and otherwise land on them and sit out. */
bool job_fill(const Network *network, int ranks, int per_host, bool keep_spare, Job *job,
              Error *error);

/* The slots are exactly those of this placement, but for failed hosts. */
bool job_occupy(const Network *network, int ranks, const int *placement, Job *job, Error *error);
void job_free(Job *job);

/* The rank that was launched with this number, or -1 if it sits out. */
int job_rank_of(const Job *job, int launched);

/* A job as launched and its network, as bytes; see topo/pack.h. */
bool job_pack(const Job *job, CharVector *bytes, Error *error);
bool job_unpack(const char *bytes, Network *network, Job *job, Error *error);

/* The number of hosts that have a slot. */
int job_hosts(const Job *job);

/* Refuses a job with two hosts that cannot reach each other, and names them. */
bool job_check_connected(const Job *job, Error *error);
