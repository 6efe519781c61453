#include "bench/measure/batch.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "runtime/agree.h"

enum { FEWEST_REPETITIONS = 5, MOST_REPETITIONS = 1000, PAGE = 4096 };

#define SHORTEST_MARGIN 20e-6
#define SHORTEST_SLEEP 1e-3 /* the margin when ranks must be woken */
#define LONGEST_LULL 2e-3   /* kept quiet beyond a trial's best time */
#define CLOCK_LIFETIME 0.05 /* seconds between synchronisations */

/* A trial's progress. Times are agreed on, so that all ranks stop together. */
typedef struct {
    Trial *trial;
    bool warm;
    double *samples, spent;
} Tally;

typedef struct {
    double start, seconds, cpu_seconds;
    bool in_time;
} Repetition;

static bool add_reference(Batch *batch, Error *error) {
    const Session *session = batch->session;
    int rank = session->rank, from = session->near_from, to = session->near_to;
    Schedule part = schedule_begin(session->ranks, rank);
    schedule_add(&part, 0, from, to, 0, batch->size);
    Region region = {
        .length = rank == from || rank == to ? batch->size : 0, .before = rank == from, .after = 1};
    bool ok = schedule_finish(&part, error) && trial_region(&batch->reference, region, error) &&
              trial_schedule(&batch->reference, &part, NULL, session->channel, NULL, error);
    schedule_free(&part);
    return ok;
}

static void do_nothing(const Trial *trial, char *buffer) {
    (void)trial, (void)buffer;
}

bool batch_create(Session *session, int64_t size, int capacity, Batch *batch, Error *error) {
    *batch = (Batch){.session = session, .size = size, .reference.name = {"a single message"}};
    batch->trials = POOL_ARRAY(&batch->pool, Trial, capacity);
    if (session->source == SOURCE_EMULATED)
        batch->silence.run = do_nothing;
    return pool_ready(&batch->pool, error) &&
           (session->near_from < 0 || size == 0 || add_reference(batch, error));
}

Trial *batch_add(Batch *batch, const char *name) {
    Trial *trial = &batch->trials[batch->count++];
    trial->name = label_format("%s", name);
    return trial;
}

void batch_drop_last(Batch *batch) {
    trial_free(&batch->trials[--batch->count]);
    batch->trials[batch->count] = (Trial){0};
}

/* The timed region. All ranks start at one instant, a margin after the last of them is ready. If
 * any hears of it too late the repetition is void, and the margin grows. A rank that finishes
 * early keeps quiet for the `expected` time, so as to take no link or core from the others. */
static Repetition time_once(Session *session, const Trial *trial, double expected, char *buffer) {
    bool sleeps = session->launch.oversubscribed || session->source == SOURCE_EMULATED;
    Repetition repetition = {0};
    MPI_Allreduce(&(double){clock_now(&session->clock)}, &repetition.start, 1, MPI_DOUBLE, MPI_MAX,
                  session->comm);
    session->margin = fmax(session->margin, sleeps ? SHORTEST_SLEEP : SHORTEST_MARGIN);
    repetition.start += session->margin;
    double cpu_before = sleeps ? clock_cpu_seconds() : 0;

    if (trial->switch_on)
        trial->switch_on(trial, true);
    bool in_time = clock_wait_until(&session->clock, repetition.start, sleeps);
    trial->run(trial, buffer);
    double seconds = clock_now(&session->clock) - repetition.start;

    if (trial->switch_on)
        trial->switch_on(trial, false);
    double cpu_seconds = sleeps ? clock_cpu_seconds() - cpu_before : 0, worst[2];
    clock_wait_until(&session->clock, repetition.start + expected, sleeps);
    MPI_Allreduce((double[]){seconds, !in_time}, worst, 2, MPI_DOUBLE, MPI_MAX, session->comm);
    if (sleeps)
        MPI_Allreduce(&cpu_seconds, &repetition.cpu_seconds, 1, MPI_DOUBLE, MPI_SUM, session->comm);
    repetition.seconds = worst[0];
    repetition.in_time = worst[1] == 0;
    session->margin *= repetition.in_time ? 0.98 : 2;
    return repetition;
}

/* Returns the agreed time at which the repetition ended. The first of each trial only warms up. */
static double repeat(Batch *batch, Tally *tally, char *buffer) {
    Session *session = batch->session;
    Trial *trial = tally->trial;
    uint64_t seed = random_mix(session->seed) + session->repetitions_done++;
    trial_prepare(trial, buffer, seed);
    Repetition repetition =
        time_once(session, trial, fmin(2 * trial->least, trial->least + LONGEST_LULL), buffer);
    if (!tally->warm || repetition.seconds < trial->least)
        trial->least = repetition.seconds;

    Error wrong;
    trial->valid =
        agree(session->comm, trial_verify(trial, buffer, seed, session->rank, &wrong), &wrong);
    if (!trial->valid && batch->first_wrong.kind == ERROR_NONE)
        batch->first_wrong = wrong;

    bool counts = tally->warm && repetition.in_time;
    counters_collect(&session->counters, counts ? trial->counted : NULL);
    if (counts) {
        tally->samples[trial->repetitions++] = repetition.seconds;
        trial->cpu_seconds += repetition.cpu_seconds;
    }
    tally->warm = true;
    return repetition.start + repetition.seconds;
}

static bool is_finished(const Batch *batch, const Tally *tally) {
    const Session *session = batch->session;
    int done = tally->trial->repetitions;
    if (!tally->trial->valid)
        return true;
    if (tally->trial == &batch->silence)
        return done >= FEWEST_REPETITIONS;
    if (session->repetitions)
        return done >= session->repetitions;
    return done >= MOST_REPETITIONS ||
           (done >= FEWEST_REPETITIONS && tally->spent >= session->row_seconds);
}

/* Each pass gives every unfinished trial one repetition, in a fresh order. */
static void take_turns(Batch *batch, Tally *tallies, int *order, int count, char *buffer) {
    Session *session = batch->session;
    Random random = {session->seed};
    double now = 0, synchronised = -INFINITY;
    for (bool busy = true; busy;) {
        busy = false;
        random_shuffle(&random, order, count);
        for (int i = 0; i < count; i++) {
            Tally *tally = &tallies[order[i]];
            if (is_finished(batch, tally))
                continue;
            if (session->source != SOURCE_EMULATED && now - synchronised > CLOCK_LIFETIME) {
                clock_synchronise(&session->clock);
                synchronised = now;
            }
            bool charged = tally->warm;
            double ended = repeat(batch, tally, buffer);
            if (charged)
                tally->spent += ended - now;
            now = ended;
            busy = true;
        }
    }
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static void summarise(const Batch *batch, Tally *tally) {
    Trial *trial = tally->trial;
    const Trial *silence = &batch->silence;
    int count = trial->repetitions;
    if (count == 0 || trial == silence)
        return;
    sort_items(tally->samples, count, sizeof(double), compare_times);
    trial->median = (tally->samples[(count - 1) / 2] + tally->samples[count / 2]) / 2;
    trial->least = tally->samples[0];
    trial->cpu_seconds /= count;
    for (int d = 0; d < batch->session->counters.directions; d++)
        trial->counted[d] =
            fmax(0, trial->counted[d] / count - silence->counted[d] / silence->repetitions);
}

bool batch_measure(Batch *batch, Error *error) {
    Session *session = batch->session;
    Pool pool = {0};
    Tally *tallies = POOL_ARRAY(&pool, Tally, batch->count + 2);
    int *order = POOL_ARRAY(&pool, int, batch->count + 2), count = 0;
    int64_t bytes = 0;
    for (int i = -2; !pool.failed && i < batch->count; i++) {
        Trial *trial = i == -2 ? &batch->silence : i == -1 ? &batch->reference : &batch->trials[i];
        if (!trial->run)
            continue;
        trial->valid = true;
        trial->counted = POOL_ARRAY(&trial->pool, double, session->counters.directions);
        pool.failed = trial->pool.failed;
        order[count] = count;
        tallies[count++] =
            (Tally){trial, .samples = POOL_ARRAY(&pool, double,
                                                 max_int(session->repetitions, MOST_REPETITIONS))};
        bytes = max_int64(bytes, trial->bytes);
    }
    char *buffer = aligned_alloc(PAGE, (size_t)(bytes / PAGE + 1) * PAGE);
    pool.failed = pool.failed || !buffer;

    bool ok = agree(session->comm, pool_ready(&pool, error), error);
    if (ok)
        take_turns(batch, tallies, order, count, buffer);
    for (int i = 0; ok && i < count; i++)
        summarise(batch, &tallies[i]);
    free(buffer);
    pool_free(&pool);
    return ok;
}

bool batch_all_valid(const Batch *batch, Error *error) {
    if (batch->first_wrong.kind == ERROR_NONE)
        return true;
    *error = batch->first_wrong;
    return false;
}

void batch_free(Batch *batch) {
    for (int i = 0; i < batch->count; i++)
        trial_free(&batch->trials[i]);
    trial_free(&batch->reference);
    trial_free(&batch->silence);
    pool_free(&batch->pool);
}
