/* A trial is one operation to be timed, with the data that it must deliver. */
#pragma once

#include "base/names.h"
#include "runtime/executor.h"

/* A stretch of this rank's buffer. All ranks that hold the same message give it the same key. */
typedef struct {
    int64_t offset, length;
    uint64_t key;
    bool is_source; /* it starts here; otherwise it starts poisoned and has to arrive */
} Region;

typedef struct Trial {
    Label name;
    VECTOR(Region) regions;
    int64_t bytes; /* of buffer */
    void (*run)(const struct Trial *trial, char *buffer);
    const void *context;
    Executor *executor;
    Pool pool;

    /* The outcome, the same on every rank. */
    bool valid;
    int repetitions;
    double median, least; /* seconds from the agreed start to the last rank's finish */
    double cpu_seconds;   /* per repetition, summed over the ranks */
    double *counted; /* bytes per repetition, by direction; on rank 0, where there are counters */
} Trial;

bool trial_region(Trial *trial, Region region, Error *error);

/* Makes the trial run this rank's part of a schedule. */
bool trial_schedule(Trial *trial, const Schedule *part, Channel channel, int64_t window,
                    Error *error);

/* Before and after each repetition, outside the timed region. `seed` changes every time. */
void trial_prepare(const Trial *trial, char *buffer, uint64_t seed);
bool trial_verify(const Trial *trial, const char *buffer, uint64_t seed, int rank, Error *error);
void trial_free(Trial *trial);
