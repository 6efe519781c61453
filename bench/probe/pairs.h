/* The probe's measurements of a network that nothing describes. docs/probe.md has the method.
 * Every function is collective, and all ranks hold the same probe. Rates are bits per second. */
#pragma once

#include "bench/probe/streams.h"

/* A rate below this share of the usual one is slow. */
#define SLOW_SHARE 0.8

typedef struct {
    int a, b;
    double latency;
    double loaded; /* of the slower direction, with both busy, and all other hosts too */
    double alone;  /* the same with the others idle, or NaN if it was no suspect */
} Pair;

typedef struct {
    Streams streams;
    int64_t size; /* of a transfer */
    int rounds;
    VECTOR(Pair) pairs; /* round by round */
    int suspects, remeasured;
    double *best;         /* by host: the fastest of its pairs */
    double usual;         /* the median of those */
    double rate, latency; /* fitted for the cost model */
    HostCosts costs;
    int groups, *group; /* by host: the uplink that it shares, or -1 */
    double *uplink;     /* by group: its rate */
    int *to;            /* by host: scratch, like `seconds` */
    double *seconds;
    Pool pool;
} Probe;

/* With `size` 0 it is chosen. Call probe_free also after a failure. */
bool probe_run(Session *session, int most_rounds, int64_t size, Probe *probe, Error *error);
void probe_free(Probe *probe);

/* The rate of all the transfers in probe->to together. */
bool probe_together(const Probe *probe, double *rate, Error *error);

/* The rest are not collective. The first gives the rate that both of a pair's hosts can reach. */
double probe_weaker_host(const Probe *probe, const Pair *pair);
double probe_rate_of(const Probe *probe, double seconds); /* of one transfer */
bool probe_is_slow_alone(const Probe *probe, const Pair *pair);
Label probe_group_name(int group);

/* The network that the probe shows. */
bool probe_network(const Probe *probe, Network *network, Error *error);
