#include "bench/measure/trial.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "bench/measure/payload.h"

bool trial_region(Trial *trial, Region region, Error *error) {
    trial->bytes = max_int64(trial->bytes, region.offset + region.length);
    return VECTOR_PUSH(&trial->regions, error, region);
}

static void run_executor(const Trial *trial, char *buffer) {
    executor_run(trial->executor, buffer);
}

void trial_use_executor(Trial *trial, Executor *executor) {
    trial->run = run_executor;
    trial->executor = executor;
}

bool trial_schedule(Trial *trial, const Schedule *part, Channel channel, Error *error) {
    trial_use_executor(trial, executor_create(part, NULL, channel, NULL, error));
    return trial->executor;
}

const Trial *trial_turn(const Trial *trial, int turn) {
    int place = turn % (trial->rotation_count + 1);
    return place == 0 ? trial : &trial->rotations[place - 1];
}

bool trial_is_repeatable(const Trial *trial) {
    for (int64_t i = 0; i < trial->regions.count; i++)
        if (trial->regions.items[i].before &&
            trial->regions.items[i].after != trial->regions.items[i].before)
            return false;
    return true;
}

static uint64_t payload_key(const Region *region, uint64_t seed) {
    return random_mix(random_mix(seed) + region->key);
}

void trial_prepare(const Trial *trial, char *buffer, uint64_t seed) {
    for (int64_t i = 0; i < trial->regions.count; i++) {
        const Region *region = &trial->regions.items[i];
        (region->before ? payload_fill : payload_poison)(
            buffer + region->offset, region->length, payload_key(region, seed),
            region->before ? region->before : region->after);
    }
}

bool trial_verify(const Trial *trial, const char *buffer, uint64_t seed, int rank, Error *error) {
    for (int64_t i = 0; i < trial->regions.count; i++) {
        const Region *region = &trial->regions.items[i];
        if (region->after == 0)
            continue;
        int64_t wrong = payload_check(buffer + region->offset, region->length,
                                      payload_key(region, seed), region->after);
        if (wrong >= 0)
            return FAIL_RUN(
                error, "%s delivered wrong data: rank %d, offset %" PRId64 " of %" PRId64 " bytes",
                trial->name.text, rank, region->offset + wrong, trial->bytes);
    }
    return true;
}

void trial_free(Trial *trial) {
    for (int i = 0; i < trial->rotation_count; i++)
        trial_free(&trial->rotations[i]);
    if (trial->release)
        trial->release(trial);
    free(trial->regions.items);
    executor_free(trial->executor);
    pool_free(&trial->pool);
}
