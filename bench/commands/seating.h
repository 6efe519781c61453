/* A collective's ranks as a mapper placed them, for the traffic that one algorithm sends. */
#pragma once

#include "bench/commands/mappings.h"
#include "bench/measure/session.h"

typedef struct {
    Task task;     /* with the new placement */
    MPI_Comm comm; /* whose ranks follow it */
    Channel channel;
    bool is_permuted; /* otherwise the communicators are the session's */
    Pool pool;
} Seating;

/* Both are collective. `settings` gives the seed and effort. After a failure there is nothing to
 * free. */
bool seating_create(const Session *session, const char *mapper, MappingTask settings,
                    const Algorithm *algorithm, const Task *task, Seating *seating, Error *error);
void seating_free(Seating *seating);
