/* The job's hosts, parted into canaries and congestors. All ranks find the same. */
#pragma once

#include "mapping/job.h"

/* A lane is one rank of each host, and talks only within itself. Every host has `lanes` ranks that
 * take part. */
typedef struct {
    int hosts, lanes;
    int *rank; /* [lane][host], with the hosts in a random order */
} Team;

typedef struct {
    Team canaries, congestors;
    Pool pool;
} Teams;

/* `nodes` names the canaries' hosts. If it is NULL, a fifth of the hosts are drawn. Free the pool
 * also after a failure. */
bool teams_create(const Job *job, const char *nodes, uint64_t seed, Teams *teams, Error *error);

static inline int team_size(const Team *team) {
    return team->hosts * team->lanes;
}

/* The rank's place in team->rank, or -1. */
int team_place(const Team *team, int rank);
