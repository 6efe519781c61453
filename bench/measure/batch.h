/* A batch is the trials of one message size, measured in turns so that all meet the same noise. */
#pragma once

#include "bench/measure/session.h"
#include "bench/measure/trial.h"

typedef struct {
    Session *session;
    int64_t size;
    int count;
    Trial *trials;
    Trial reference; /* one message alone between nearest hosts; no repetitions if there are none */
    Trial silence;   /* no operation: what the counters see of the measuring itself */
    Error first_wrong;
    Pool pool;
} Batch;

/* Not collective. Makes room for `capacity` trials. Call batch_free also after a failure. */
bool batch_create(Session *session, int64_t size, int capacity, Batch *batch, Error *error);
Trial *batch_add(Batch *batch, const char *name);
void batch_drop_last(Batch *batch);

/* Collective. Wrong data only ends that trial and marks it, so that the others keep their rows. */
bool batch_measure(Batch *batch, Error *error);

/* False, on every rank, if some trial delivered wrong data. */
bool batch_all_valid(const Batch *batch, Error *error);
void batch_free(Batch *batch);
