/* The probe's measurements of a network that nothing describes. docs/probe.md has the method.
 * Every function is collective, and all ranks hold the same survey. Rates are bits per second. */
#pragma once

#include "bench/measure/streams.h"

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
    int groups, *group;   /* by host: the uplink that it shares, or -1 */
    double *uplink;       /* by group: its rate */
    int *to;              /* by host: scratch, like `seconds` */
    double *seconds;
    Pool pool;
} Survey;

/* With `size` 0 it is chosen. Call survey_free also after a failure. */
bool survey_run(Session *session, int most_rounds, int64_t size, Survey *survey, Error *error);
void survey_free(Survey *survey);

/* The rate of all the transfers in survey->to together. */
bool survey_together(const Survey *survey, double *rate, Error *error);

/* The rest are not collective. The first gives the rate that both of a pair's hosts can reach. */
double survey_weaker_host(const Survey *survey, const Pair *pair);
bool survey_is_slow_alone(const Survey *survey, const Pair *pair);
Label survey_group_name(int group);

/* The network that the survey shows. */
bool survey_network(const Survey *survey, Network *network, Error *error);
