/* The probe's test of every link of a network, and its report. */
#pragma once

#include "bench/output/results.h"
#include "bench/probe/link_tests.h"
#include "bench/probe/pairs.h"

/* Rank 0 alone has the tests. */
typedef struct {
    LinkTests tests;
    bool is_done;
    double unit; /* bits per second of a usual host's link */
    Pool pool;
} LinkCheck;

/* Collective. A link below `least` of its target is slow. Only rank 0 needs the network. Call
 * link_check_free also after a failure. */
bool link_check_run(const Probe *probe, const Network *network, double least, LinkCheck *check,
                    Error *error);
void link_check_free(LinkCheck *check);

/* What the job's host was proven to send or to receive on its slowest link, in bits per second; and
 * whether that is a finding. */
double link_check_host(const LinkCheck *check, int host, bool sends, bool *is_slow);

/* Adds `links` and `slow_links` to the context. A finding fails if it is below `least_share` of its
 * target, or below `least_rate` for each host's link that it stands for. Those that fail, and are
 * not of one host alone, are listed in `failed`. */
void link_check_put(const LinkCheck *check, double least_share, double least_rate, Results *results,
                    Label *failed);
