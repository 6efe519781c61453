/* The probe's verdicts: a row for each host, and whether the fabric meets the user's limits. */
#pragma once

#include "bench/counters/adapters.h"
#include "bench/probe/links.h"

/* Zero means none. */
typedef struct {
    double min_bandwidth, min_relative, max_latency, min_bisection;
    const char *list_path; /* for the hosts that fail */
} Demands;

typedef struct {
    Adapters before, after;
} AdapterHistory;

typedef struct {
    const Probe *probe;
    const LinkCheck *links;
    const AdapterHistory *adapters; /* by host of the probe */
    double effective;               /* the bisection bandwidth */
} Evidence;

/* On rank 0. An ERROR_RUN names what failed. */
bool acceptance_judge(const Evidence *evidence, const Demands *demands, Results *results,
                      Error *error);
