/* Where an application's processes are in a network. */
#pragma once

#include <mpi.h>

#include "mapping/job.h"

typedef struct {
    Network network;
    int host; /* this process's */
} Site;

/* Collective; see topocast_network_load. Call network_free also after a failure. */
bool site_load(MPI_Comm comm, const char *source, Site *site, Error *error);

/* Collective. The job of a communicator's ranks. Call job_free also after a failure. */
bool site_job(const Site *site, MPI_Comm comm, Job *job, Error *error);
