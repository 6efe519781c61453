/* Tests of single links, and what they prove.
 *
 * A test is a set of flows between hosts that should just fill one direction of one link. Every
 * direction on its routes is then proven to carry what it did. One that never reached its target is
 * a suspect, and the suspects that were in the same slow tests cannot be told apart.
 *
 * Rates are in units of a usual host's link. No function here calls MPI. */
#pragma once

#include "base/random.h"
#include "topo/route.h"

typedef struct {
    int from, to; /* among the job's hosts */
} HostPair;

typedef struct {
    int64_t first; /* its flows, in `flows` */
    int count;
    double rate;     /* of its slowest flow */
    double expected; /* of each, by the targets */
} LinkTest;

typedef struct {
    double target;  /* its capacity, or its peers' if that is more; INFINITY until they are known */
    double proven;  /* the most that it was seen to carry */
    double offered; /* the most that a test should have put through it */
    int attempts, candidate_count, seen;
    int group; /* among the findings, or -1 */
} LinkState;

typedef struct {
    const Network *network;
    const int *host; /* in the network, of each of the job's */
    int hosts;
    double least;         /* the share of what was offered below which a link is slow */
    LinkState *links;     /* by direction */
    HostPair *candidates; /* [direction]: some of the pairs whose route takes it */
    int room, *tier;      /* for so many each; by direction, the same for peers */
    VECTOR(HostPair) flows;
    VECTOR(LinkTest) tests;
    int64_t finished; /* tests */
    int pass, groups;
    int *load, *owner; /* scratch, by direction */
    bool *receives;    /* scratch, by host of the job */
    Router router;
    Random random;
    Pool pool;
} LinkTests;

/* Call link_tests_free also after a failure. */
bool link_tests_create(const Network *network, const int *host, int hosts, double least,
                       uint64_t seed, LinkTests *t, Error *error);
void link_tests_free(LinkTests *t);

/* Plans tests that share no link, and sets where each host sends, or -1. *any is false when all is
 * done; the groups are then set. */
bool link_tests_plan(LinkTests *t, int *to, bool *any, Error *error);

/* `rate` is that of each sender in the round that was planned last. */
void link_tests_record(LinkTests *t, const double *rate);

static inline double link_share(const LinkState *link) {
    return link->offered > 0 ? link->proven / link->offered : 1;
}
