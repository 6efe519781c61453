/* Canaries: the work that is timed, alone and beside the congestors. */
#pragma once

#include "bench/congest/teams.h"
#include "bench/measure/collective.h"
#include "bench/measure/session.h"
#include "mapping/pattern.h"

#define CANARY_NAMES "latency,bandwidth,allreduce"

/* A word of --canary, which needs no MPI. */
typedef struct {
    const char *name;
    int64_t size;
    const Operation *operation; /* and its algorithm; or NULL, and then */
    const Algorithm *algorithm;
    Pattern pattern; /* among the team's places */
} Canary;

/* Free the pattern also after a failure. */
bool canary_read(const char *name, int64_t size, const Team *team, Canary *canary, Error *error);

/* Its bytes between the job's hosts. The library's own collective stands as the best textbook one.
 */
bool canary_flows(const Canary *canary, const Team *team, const Job *job, Model model,
                  EdgeVector *flows, Error *error);

/* These two are collective over the canaries' communicator. Free the operation in any case. */
bool canary_prepare(const Canary *canary, const Session *session, Communicator *communicator,
                    TimedOperation *timed, Error *error);

typedef struct {
    double mean; /* of a run, on the slowest rank */
    double p99;  /* of a run, on the rank where that took longest */
    int runs;
} CanaryTimes;

/* Runs it back to back for about so many seconds, and checks the data. */
bool canary_time(const TimedOperation *timed, Session *session, MPI_Comm comm, double seconds,
                 CanaryTimes *times, Error *error);
