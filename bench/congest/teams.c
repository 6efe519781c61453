#include "bench/congest/teams.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "topo/formats/hostfile.h"

typedef struct {
    const Job *job;
    bool *is_canary;
} Choice;

static bool choose_host(void *context, const char *name, int slots, Error *error) {
    (void)slots;
    Choice *choice = context;
    int host;
    return network_require_host(choice->job->network, name, &host, error) &&
           ((choice->is_canary[host] = choice->job->slots[host] > 0) ||
            FAIL_INPUT(error, "the job has no rank on '%s'", name));
}

/* `place` is room for a number by host. */
static void fill_team(const Job *job, const int *order, int count, const bool *is_canary,
                      bool wanted, int *place, Team *team) {
    team->lanes = job->ranks;
    for (int i = 0; i < count; i++) {
        place[order[i]] = is_canary[order[i]] == wanted ? team->hosts++ : -1;
        team->lanes =
            place[order[i]] < 0 ? team->lanes : min_int(team->lanes, job->slots[order[i]]);
    }
    for (int rank = 0; rank < job->ranks; rank++) {
        int *next = &place[job->identity[rank]];
        if (*next >= 0 && *next < team_size(team)) {
            team->rank[*next] = rank;
            *next += team->hosts;
        }
    }
}

bool teams_create(const Job *job, const char *nodes, uint64_t seed, Teams *teams, Error *error) {
    *teams = (Teams){0};
    int hosts = job->network->hosts, count = 0, *order = POOL_ARRAY(&teams->pool, int, hosts),
        *place = POOL_ARRAY(&teams->pool, int, hosts);
    Choice choice = {job, POOL_ARRAY(&teams->pool, bool, hosts)};
    teams->canaries.rank = POOL_ARRAY(&teams->pool, int, job->ranks);
    teams->congestors.rank = POOL_ARRAY(&teams->pool, int, job->ranks);
    if (!pool_ready(&teams->pool, error))
        return false;
    if (nodes && !hostfile_visit(nodes, choose_host, &choice, error))
        return FAIL_IN(error, "--canary-nodes");
    for (int host = 0; host < hosts; host++)
        if (job->slots[host] > 0)
            order[count++] = host;
    random_shuffle(&(Random){seed}, order, count);
    for (int i = 0; !nodes && i < min_int(count, max_int(2, (count + 2) / 5)); i++)
        choice.is_canary[order[i]] = true;
    fill_team(job, order, count, choice.is_canary, true, place, &teams->canaries);
    fill_team(job, order, count, choice.is_canary, false, place, &teams->congestors);
    return (teams->canaries.hosts >= 2 && teams->congestors.hosts >= 2) ||
           FAIL_INPUT(error,
                      "congest needs at least 2 hosts for the canaries and 2 for the congestors, "
                      "and has %d and %d; launch on more, or try 'topocast emulate'",
                      teams->canaries.hosts, teams->congestors.hosts);
}

int team_place(const Team *team, int rank) {
    int place = team_size(team) - 1;
    while (place >= 0 && team->rank[place] != rank)
        place--;
    return place;
}
