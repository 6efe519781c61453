/* Congestors: ranks that keep one message under way on each of their flows, until they are told to
 * stop or their time is up. */
#pragma once

#include <mpi.h>

#include "bench/congest/teams.h"
#include "bench/measure/clock.h"
#include "mapping/pattern.h"

#define CONGESTOR_NAMES "alltoall,incast,broadcast"

bool is_congestor_kind(const char *name);

/* The flows between ranks of the job: of that kind or, if it is none, of the pattern. */
bool congestor_flows(const char *name, const Pattern *pattern, const Team *team, EdgeVector *flows,
                     Error *error);

typedef struct {
    MPI_Comm comm;
    int size, count, sends; /* the first `sends` of its flows leave this rank */
    int *peer;
    MPI_Request *requests;
    char *buffer;
    Pool pool;
} Congestor;

/* Not collective. Free the pool also after a failure. */
bool congestor_create(const EdgeVector *flows, int size, MPI_Comm comm, Congestor *congestor,
                      Error *error);

/* Runs until `stop` completes, which it leaves to the caller to wait for. False if the deadline or
 * a signal came first. */
bool congestor_run(Congestor *congestor, MPI_Request *stop, const Clock *clock, double deadline);
