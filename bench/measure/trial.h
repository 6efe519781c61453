/* A trial is one operation to be timed, with the data that it must deliver. */
#pragma once

#include "base/statistics.h"
#include "bench/measure/events.h"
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

    /* With --rotate-root, the same operation from the other roots. */
    struct Trial *rotations;
    int rotation_count;

    /* The outcome, the same on every rank. */
    bool valid;
    Summary time;       /* in seconds */
    double *samples;    /* as they were taken */
    int late;           /* repetitions that were thrown away */
    double rank_mean;   /* of each rank's own time */
    double cpu_seconds; /* per repetition, summed over the ranks */

    /* What was counted in a repetition, on rank 0. Each is NULL where there are no such counters.
     */
    double *counted;    /* bytes by direction */
    double *port_bytes; /* by rank, the bytes that its host sent and received; see ports.h */
    EventCount *events;
} Trial;

bool trial_region(Trial *trial, Region region, Error *error);

/* The trial frees the executor, unless its `release` takes that back. */
void trial_use_executor(Trial *trial, Executor *executor);

/* Makes the trial run this rank's part of a schedule of one round. */
bool trial_schedule(Trial *trial, const Schedule *part, Channel channel, Error *error);

/* The trial, or the rotation of it, whose turn this is. */
const Trial *trial_turn(const Trial *trial, int turn);

/* Whether running again without trial_prepare leaves the same right data on this rank. */
bool trial_is_repeatable(const Trial *trial);

/* Before and after each repetition, outside the timed region. `seed` changes every time. */
void trial_prepare(const Trial *trial, char *buffer, uint64_t seed);
bool trial_verify(const Trial *trial, const char *buffer, uint64_t seed, int rank, Error *error);
void trial_free(Trial *trial);
