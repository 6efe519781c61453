/* A trial is one operation to be timed, with the data that it must deliver. */
#pragma once

#include "base/names.h"
#include "runtime/executor.h"

/* A stretch of this rank's buffer. All ranks that hold the same message give it the same key. */
typedef struct {
    int64_t offset, length;
    uint64_t key;
    uint64_t before; /* it starts as this multiple of the payload, or poisoned if that is 0 */
    uint64_t after;  /* it must end as this multiple, or as anything if that is 0 */
} Region;

typedef struct Trial {
    Label name;
    VECTOR(Region) regions;
    int64_t bytes; /* of buffer */
    void (*run)(const struct Trial *trial, char *buffer);
    void (*switch_on)(const struct Trial *trial, bool on); /* round each run, untimed; or NULL */
    void (*release)(struct Trial *trial);                  /* collective; or NULL */
    void *context;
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

/* Makes the trial run this rank's part of a schedule; see executor_create. */
bool trial_schedule(Trial *trial, const Schedule *part, const Task *task, Channel channel,
                    const SharedMemory *shared, Error *error);

/* Before and after each repetition, outside the timed region. `seed` changes every time. */
void trial_prepare(const Trial *trial, char *buffer, uint64_t seed);
bool trial_verify(const Trial *trial, const char *buffer, uint64_t seed, int rank, Error *error);
void trial_free(Trial *trial);
