/* What this build is made of, and where its other files are. */
#pragma once

#include "base/version.h"
#include "bench/output/value.h"

typedef struct {
    const char *name, *package, *use;
    bool is_present;
} OptionalLibrary;

/* Ends with an entry that has no name. */
extern const OptionalLibrary OPTIONAL_LIBRARIES[];

void build_describe(Value *build);

/* The first line of the MPI library's account of itself. It needs no MPI_Init. */
Label build_mpi_library(void);

/* The paths need room for PATH_MAX bytes. A companion is beside the program, or once installed in
 * ../lib/topocast or ../lib. */
bool build_find_program(char *path);
bool build_find_companion(const char *name, char *path);
