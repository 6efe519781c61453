/* The failures that faults is asked to try: the named ones, every part in turn, or some at random.
 */
#pragma once

#include "bench/options.h"
#include "topo/failure.h"

typedef struct {
    const Network *network;
    const char *named; /* or NULL */
    int count;
    int at_once; /* drawn at random, or 0 for every part in turn */
    uint64_t seed;
    IntVector parts; /* that may fail: a node, or the number of nodes plus a link */
    Label title;
} Scenarios;

/* The root never fails. Free scenarios->parts.items also after a failure. */
bool scenarios_read(const Options *options, const Network *network, int root, Scenarios *scenarios,
                    Error *error);

/* Sets the failure to that of one scenario, or to none for -1. The same index always gives the
 * same. */
bool scenarios_get(const Scenarios *scenarios, int index, Failure *failure, Error *error);
