/* Making MPICH use one of its own broadcast algorithms, through MPI_T's control variables. */
#pragma once

#include <mpi.h>

#include "base/error.h"

/* The algorithm; no collectives of the device's own in its place; and an error, not a quiet
 * fall-back, where it does not apply. */
enum { FORCED_VARIABLES = 3 };

typedef struct {
#ifdef MPICH_VERSION
    MPI_T_cvar_handle handle[FORCED_VARIABLES];
#endif
    int usual[FORCED_VARIABLES], forced[FORCED_VARIABLES];
    MPI_Comm comm; /* to broadcast on */
} Forcing;

/* Just after MPI_Init, and just before MPI_Finalize. */
void forcing_begin(void);
void forcing_end(void);

/* Collective. Fails, with ERROR_INPUT, if the library lacks the algorithm
 * or refuses it here. */
bool forcing_open(MPI_Comm comm, const char *algorithm, Forcing *forcing, Error *error);
void forcing_close(Forcing *forcing);

/* Not collective, but all ranks must do the same before the next broadcast. */
void forcing_set(const Forcing *forcing, bool on);
