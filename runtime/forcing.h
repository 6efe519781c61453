/* Making MPICH or Open MPI use one of its own broadcast algorithms, through MPI_T's control
 * variables. */
#pragma once

#include <mpi.h>

#include "collectives/algorithms/algorithm.h"

enum { FORCED_VARIABLES = 3 };

typedef struct {
#if defined(MPICH_VERSION) || defined(OPEN_MPI)
    MPI_T_cvar_handle handle[FORCED_VARIABLES];
#endif
    int usual[FORCED_VARIABLES], forced[FORCED_VARIABLES];
    MPI_Comm comm; /* to broadcast on */
} Forcing;

/* Just before MPI_Init, just after it, and just before MPI_Finalize. */
void forcing_allow(void);
void forcing_begin(void);
void forcing_end(void);

/* Whether some version of this build's MPI library has it. */
bool forcing_knows(const LibraryAlgorithm *algorithm);

/* Collective. Fails, with ERROR_INPUT, if the library lacks the algorithm or refuses it here. */
bool forcing_open(MPI_Comm comm, const LibraryAlgorithm *algorithm, Forcing *forcing, Error *error);
void forcing_close(Forcing *forcing);

/* Not collective, but all ranks must do the same before the next broadcast. */
void forcing_set(const Forcing *forcing, bool on);
