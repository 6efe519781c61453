/* Each rank of a profiled job is a child of its watcher, which calls no MPI. When the program ends,
 * however it does, one watcher collects the records while the others keep the job alive. */
#pragma once

#include "bench/profile/records.h"

typedef struct {
    char **program;
    const char *folder;
    bool samples;
    bool counts_ports;
    const char *tuning; /* for the preload layer, or NULL */
    void (*collect)(void *context, uint64_t run);
    void *context;
} Watch;

/* Ends this process as the program ended. It returns only if the program cannot be started. */
bool watch_program(const Watch *watch, Error *error);
