/* A temporary folder in which topocast runs itself, under limits, and reads the results back. */
#pragma once

#include <limits.h>

#include "bench/cluster/child.h"
#include "bench/lab/variant.h"
#include "bench/output/reading.h"

typedef struct {
    char program[PATH_MAX];
    Label folder, log, results;
    ChildLimits limits;
} Desk;

/* The desk must not move. Call desk_close also after a failure. */
bool desk_open(double seconds, int64_t bytes, Desk *desk, Error *error);
void desk_close(Desk *desk);

/* The words of `line`, and then `path` unless that is NULL. An ERROR_INPUT says in a few words why
 * the command gave no rows. */
bool desk_run(const Desk *desk, const char *line, const char *path, Pool *pool, SavedRun *run,
              Error *error);

bool desk_answer(const Desk *desk, const LabVariant *variant, const Question *question,
                 double *answer, Error *error);
