/* Tuning rules in the MPI libraries' own formats. Outside the rules, each keeps its defaults. */
#pragma once

#include "collectives/tuning.h"

/* MPICH's file replaces its whole selection, so the rules are set into the one that is built in.
 * `base` is that JSON or the library that holds it; NULL means the library that we run with. */
bool export_mpich(FILE *stream, const Tuning *tuning, const char *base, Error *error);
void export_open_mpi(FILE *stream, const Tuning *tuning);
