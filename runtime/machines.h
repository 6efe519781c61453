/* The machine that each rank runs on, by name. */
#pragma once

#include <mpi.h>

#include "base/names.h"

typedef struct {
    Names names;          /* the distinct machines */
    const char **of_rank; /* on rank 0 only, like `names` */
    Pool pool;
} Machines;

/* Under srun it is Slurm's own for the node, and otherwise the host name. It needs no MPI. */
Label machine_own_name(void);

/* Collective. */
bool machines_gather(MPI_Comm comm, Machines *machines, Error *error);
void machines_free(Machines *machines);
