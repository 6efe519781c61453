/* MPI topology communicators whose ranks really sit where a placement says.
 *
 * MPI's `reorder` flag moves nothing in MPICH, so the ranks are permuted first. */
#pragma once

#include <mpi.h>

#include "mapping/job.h"
#include "mapping/pattern.h"

typedef enum { TOPOLOGY_CARTESIAN, TOPOLOGY_DISTRIBUTED } TopologyKind;

/* The peers of one side of a neighbourhood collective, in MPI's order. A position that carries
 * nothing holds MPI_PROC_NULL. */
typedef struct {
    int count;
    int *peer;
} Neighbours;

typedef struct {
    MPI_Comm comm;
    int rank; /* in `comm`, and in the pattern */
    Neighbours sources, destinations;
    Pool pool;
} Topology;

bool topology_can_be_cartesian(const Pattern *pattern);

/* Collective. Process i of `comm` is on host job->identity[i], and the placement fills the same
 * slots. The neighbours are read back from MPI, and checked against the pattern. */
bool topology_create(MPI_Comm comm, const Job *job, const Pattern *pattern, const int *placement,
                     TopologyKind kind, Topology *topology, Error *error);

/* Collective, after a topology_create that succeeded. */
void topology_free(Topology *topology);
