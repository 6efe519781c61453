/* Which point-to-point messages a student's code sends. */
#pragma once

#include <mpi.h>

#include "bench/lab/shapes.h"

/* The compiler's flags that lead the code's sends through here. */
extern char *const TRACE_FLAGS[];

/* Until trace_stop, adds this rank's sends to `sent`, by the receiver's rank in `comm`. */
void trace_start(MPI_Comm comm, Sent *sent);
void trace_stop(void);
