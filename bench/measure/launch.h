/* How this process was launched: starting and ending MPI, and the machine that ranks share. */
#pragma once

#include <mpi.h>

#include "base/error.h"
#include <stdint.h>

/* From the launcher's environment, with no MPI. They are 0 and 1 without a launcher. */
int launcher_rank(void);
int launcher_size(void);

/* Starts MPI. True on the one process that should print: rank 0, and if a wrong launcher started
 * several jobs of one rank, only the first of them. */
bool launch_begin(void);
void launch_end(void);

typedef struct {
    MPI_Comm machine; /* the ranks that share this one's processors, memory and clock */
    int cores;        /* that those ranks may run on, counting hardware threads */
    int numa; /* the NUMA node that this rank is bound to, or -1 if it is not bound to one */
    bool oversubscribed; /* some machine has more ranks than that */
} Launch;

/* Collective. Also decides whether waiting ranks may spin. */
Launch launch_survey(MPI_Comm comm);
void launch_free(Launch *launch);

/* The bytes that this machine could give to new buffers. */
int64_t launch_free_memory(void);
