/* What every measuring command sets up: the network, each rank's host, the clock and counters. */
#pragma once

#include "bench/cluster/counters.h"
#include "bench/measure/clock.h"
#include "bench/measure/launch.h"
#include "bench/options.h"
#include "bench/output/results.h"
#include "collectives/task.h"
#include "mapping/job.h"
#include "runtime/executor.h"

/* What the measured figures were measured on. */
typedef enum {
    SOURCE_HARDWARE,     /* real hosts, which the network describes */
    SOURCE_HYPOTHETICAL, /* real hosts, only pretending to be the network */
    SOURCE_EMULATED,
} Source;

typedef struct {
    MPI_Comm comm;
    int rank, ranks;
    Launch launch;
    Clock clock;
    Channel channel;
    Source source;
    Network network;
    Job job;
    int *numa;         /* by rank, as in Launch */
    Counters counters; /* on rank 0, where there are any */

    /* Two ranks on nearest hosts and the capacity between them, or -1 if all share a machine. */
    int near_from, near_to;
    double near_capacity;

    SizeList sizes;
    int64_t largest_size;
    int repetitions; /* or 0 to go by `row_seconds` */
    double row_seconds;
    Model model;
    double margin; /* how far ahead a start is set; it adapts */
    uint64_t seed, repetitions_done;
    bool list_links;
    double last_report; /* of progress, by the clock */
} Session;

/* Collective. Rank 0 alone reads the user's files. The session must not move, and needs
 * session_close also after a failure. */
bool session_open(const Options *options, Session *session, Error *error);
void session_close(Session *session);

/* Collective. Refuses, on all ranks, buffers that some machine could not hold. */
bool session_check_memory(const Session *session, int64_t bytes, Error *error);

/* Says on standard error which size comes next, if the run has been silent for a while. */
void session_progress(Session *session, int size_index);

/* On rank 0: the title, the context and the warnings. */
void session_describe(const Session *session, const char *work, Results *results);
const char *source_name(Source source);
