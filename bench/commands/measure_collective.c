/* bcast, reduce and allgather: time a collective, and check every byte that it delivers. */
#include <math.h>
#include <string.h>

#include "bench/cluster/simulator.h"
#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
#include "bench/commands/estimate.h"
#include "bench/commands/observed.h"
#include "bench/commands/seating.h"
#include "bench/commands/selection.h"
#include "bench/measure/collective.h"
#include "bench/measure/context.h"
#include "bench/measure/sweep.h"
#include "runtime/agree.h"
#include "runtime/prepared.h"

static const char *const COLUMNS[] = {"size",        "algo",   MARK_COLUMN, "median_us",
                                      SPREAD_COLUMN, "vs_mpi", "routed",    "counted",
                                      "timed",       "bound",  "limit_us",  NULL};

static const char *const MAPPED_COLUMNS[] = {"size",      "algo",        "mapper", MARK_COLUMN,
                                             "median_us", SPREAD_COLUMN, "vs_mpi", "routed",
                                             "counted",   "timed",       "bound",  NULL};

enum { TELLING_SIZE = 256 << 10 };

/* One row of the current size: an algorithm, on the ranks as some mapper placed them. */
typedef struct {
    const Algorithm *asked, *running; /* they differ for auto */
    const char *mapper;
    Seating seating;
    Plan plan;    /* on rank 0 */
    Limits moved; /* on rank 0, if the mapper moved the root */
} Entry;

typedef struct {
    Session *session;
    Selection selection;
    WordList mappers;
    MappingTask mapping; /* its seed and effort */
    Task task;
    Limits limits;   /* on rank 0 */
    double slowness; /* on rank 0: the least that the last size took, over its prediction */
    Drawing drawing; /* on rank 0, with pictures of the largest size */
    Entry *entries;
} Run;

static bool share_schedule(Run *run, Selected *selected, Options *options, Error *error) {
    MPI_Comm comm = run->session->comm;
    const StoredSchedule **stored = &selected->algorithm.stored;
    CharVector bytes = {0};
    bool ok = agree(comm,
                    run->session->rank > 0 ||
                        (selected_read(selected, &run->task, options, error) &&
                         chars_append(&bytes, *stored, stored_bytes(*stored), error)),
                    error) &&
              share_bytes(comm, &bytes, error);
    if (ok)
        *stored = pool_copy(&options->pool, bytes.items, bytes.count, 1);
    free(bytes.items);
    return ok && agree(comm, *stored || FAIL_RUN(error, "out of memory"), error);
}

static bool applies(const Run *run, const Algorithm *algorithm, Error *error) {
    Schedule part;
    bool ok = algorithm_schedule(algorithm, &run->task, run->session->rank, &part, error);
    schedule_free(&part);
    return agree(run->session->comm, ok, error);
}

static const Limits *limits_of(const Run *run, const Entry *entry) {
    int root = run->task.root;
    return entry->seating.task.placement[root] != run->task.placement[root] ? &entry->moved
                                                                            : &run->limits;
}

/* On rank 0.  */
static bool plan_entry(const Run *run, const Selected *selected, Entry *entry, Error *error) {
    const Method *method = &run->session->method;
    const Task *task = &entry->seating.task;
    const Limits *limits = limits_of(run, entry);
    if ((limits == &entry->moved && !limits_find(&run->session->job, task, &entry->moved, error)) ||
        !plan_create(entry->running, task, limits, &entry->plan, error))
        return false;
    const Analysis *analysis = &entry->plan.analysis;
    double seconds =
        method_least_seconds(method, run->session->source == SOURCE_SIMULATED
                                         ? SIMULATED_TRANSFER_SECONDS * (double)analysis->transfers
                                         : run->slowness * analysis->predicted);
    bool ok = selected_fits(selected, task->size, seconds, method->budget, error) &&
              (task->size < method->largest_size ||
               plan_draw(&run->drawing,
                         strcmp(entry->mapper, "identity") == 0
                             ? entry->asked->name
                             : label_format("%s by %s", entry->asked->name, entry->mapper).text,
                         &entry->plan, &run->session->job, task, error));
    schedule_free(&entry->plan.schedule);
    return ok;
}

static void entry_free(Entry *entry) {
    seating_free(&entry->seating);
    plan_free(&entry->plan);
    limits_free(&entry->moved);
}

static bool add_trial(Run *run, const Selected *selected, const char *mapper, Batch *batch,
                      Results *results, Error *error) {
    const Session *session = run->session;
    Entry *entry = &run->entries[batch->count];
    Seating *seating = &entry->seating;
    *entry = (Entry){.asked = &selected->algorithm, .mapper = mapper};
    if (!algorithm_resolve(entry->asked, &run->task, session->comm, &entry->running, error))
        return false;
    if (entry->running->kind == ALGORITHM_LIBRARY) { /* it has no tree to place */
        if (mapper != run->mappers.word[0])
            return true;
        entry->mapper = "identity";
    }
    /* An algorithm that does not apply may be left out, but a mapper's failure is never excused. */
    if (strcmp(entry->mapper, "identity") != 0 && !applies(run, entry->running, error))
        return selected_excuse(selected, results, error);
    if (!seating_create(session, entry->mapper, run->mapping, entry->running, &run->task, seating,
                        error))
        return false;
    Trial *trial = batch_add(batch, entry->asked->name);
    if (agree(session->comm, session->rank > 0 || plan_entry(run, selected, entry, error), error) &&
        trial_collective(trial, seating->channel, seating->comm, entry->running, &seating->task,
                         error) &&
        (!session->method.rotate_root || trial_rotate_root(trial, seating->channel, seating->comm,
                                                           entry->running, &seating->task, error)))
        return true;
    batch_drop_last(batch);
    entry_free(entry);
    return selected_excuse(selected, results, error);
}

static void put_comparison(Value *row, const Run *run, const Batch *batch, const Trial *trial) {
    for (int i = 0; i < batch->count; i++) {
        if (strcmp(run->entries[i].asked->name, "mpi") == 0 && batch->trials[i].valid &&
            trial->valid) {
            put_real(row, "vs_mpi", trial->time.median / batch->trials[i].time.median);
            return;
        }
    }
    put_missing(row, "vs_mpi", NULL);
}

static void add_rows(Run *run, const Batch *batch, Results *results) {
    double slowness = INFINITY;
    for (int i = 0; i < batch->count; i++) {
        const Entry *entry = &run->entries[i];
        const Task *task = &entry->seating.task;
        const Trial *trial = &batch->trials[i];
        const Limits *limits = limits_of(run, entry);
        Value *row = add_algorithm_row(results, entry->asked, entry->running, task);
        put_text(row, "mapper", entry->mapper);
        put_comparison(row, run, batch, trial);
        put_plan(row, &entry->plan, task, limits);
        put_observed(results, row, batch, trial, limit_seconds(task, limits),
                     entry->plan.analysis.loads.traffic, (double)task->size);
        if (entry->plan.missing.text[0] && batch->size == run->session->method.largest_size &&
            trial->counted && value_number(row, "counted") > 0)
            drawing_add(
                &run->drawing,
                label_format("%s at %s", entry->asked->name, size_label(batch->size).text).text,
                "counted", trial->counted, (double)batch->size);
        slowness = fmin(slowness, trial->time.median / entry->plan.analysis.predicted);
    }
    /* The times of small messages are the library's, and say nothing of the links' true rate. */
    run->slowness = isfinite(slowness) && batch->size >= TELLING_SIZE ? slowness : 1;
}

static bool measure_size(void *context, int64_t size, Results *results, Error *error) {
    Run *run = context;
    Session *session = run->session;
    int most = run->selection.count * run->mappers.count;
    Batch batch;
    Pool pool = {0};
    run->task.size = size;
    run->entries = POOL_ARRAY(&pool, Entry, most);
    bool ok =
        agree(session->comm,
              batch_create(session, size, most, &batch, error) && pool_ready(&pool, error), error);
    for (int i = 0; ok && i < most; i++)
        ok = add_trial(run, &run->selection.items[i / run->mappers.count],
                       run->mappers.word[i % run->mappers.count], &batch, results, error);
    ok = ok && batch_measure(&batch, error);
    if (ok && session->rank == 0)
        add_rows(run, &batch, results);
    ok = ok && batch_all_valid(&batch, error);
    int count = batch.count;
    batch_free(&batch);
    for (int i = 0; i < count; i++)
        entry_free(&run->entries[i]);
    pool_free(&pool);
    return ok;
}

static bool check_rotation(const Options *options, const Selection *selection, Error *error) {
    bool is_tied = options->value[FLAG_MAPPER];
    for (int i = 0; i < selection->count; i++)
        is_tied = is_tied || selection->items[i].is_file;
    return !options->value[FLAG_ROTATE_ROOT] || !is_tied ||
           FAIL_INPUT(
               error,
               "--rotate-root: a mapper's placement and a schedule file are each for one root");
}

static bool prepare(Operation operation, Options *options, Run *run, Error *error) {
    const Session *session = run->session;
    bool ok = select_algorithms(options, operation, true, &run->selection, error) &&
              check_rotation(options, &run->selection, error) &&
              option_words(options, FLAG_MAPPER, "identity", &run->mappers, error) &&
              read_mapping_task(options, &run->mapping, error) &&
              read_task(options, operation, &session->job, session->model, &run->task, error);
    run->task.numa = session->numa;
    for (int i = 0; ok && session->rank == 0 && i < run->mappers.count; i++)
        ok = mapper_check(run->mappers.word[i], error);
    for (int i = 0; ok && i < session->method.sizes.count; i++)
        ok =
            set_size(&run->task, session->method.sizes.size[i], error) || FAIL_IN(error, "--sizes");
    run->task.size = session->method.largest_size;
    ok = agree(session->comm,
               ok && (session->rank > 0 ||
                      limits_find(&session->job, &run->task, &run->limits, error)),
               error) &&
         session_check_memory(session, collective_bytes(&run->task), error);
    for (int i = 0; ok && i < run->selection.count; i++)
        ok = !run->selection.items[i].is_file ||
             share_schedule(run, &run->selection.items[i], options, error);
    return ok;
}

static bool run_collective(Options *options, Results *results, Error *error) {
    Operation operation = operation_named(options->command);
    Session session;
    Run run = {.session = &session, .slowness = 1};
    bool ok = session_open(options, &session, results, error) &&
              prepare(operation, options, &run, error) &&
              context_describe(&session, options, operation_title(operation), results, error);
    if (ok && session.rank == 0) {
        results->columns = options->value[FLAG_MAPPER] ? MAPPED_COLUMNS : COLUMNS;
        describe_task(results, &session.job, &run.task);
        if (session.method.rotate_root)
            results_note(results, "The root rotates, but the computed figures are for root %d.",
                         session.job.launched_as[run.task.root]);
    }
    ok = ok &&
         agree(session.comm,
               session.rank > 0 || drawing_open_for(results, &session.job, &run.drawing, error),
               error) &&
         sweep_sizes(&session, options, measure_size, &run, results, error);
    drawing_close(&run.drawing);
    limits_free(&run.limits);
    session_close(&session);
    return ok;
}

static const Flag ROOTED_FLAGS[] = {FLAG_ALGO,    FLAG_SIZES,  FLAG_ROOT,   FLAG_ROTATE_ROOT,
                                    FLAG_SEGMENT, FLAG_RADIX,  FLAG_MAPPER, FLAG_EFFORT,
                                    FLAG_BUDGET,  MODEL_FLAGS, RUN_FLAGS,   OUTPUT_FLAGS};

const Command BCAST_COMMAND = {
    .name = "bcast",
    .usage = "[FLAGS]",
    .summary = "Measure broadcasts beside MPI_Bcast, their link loads and the limit",
    .example = "mpiexec -n 8 topocast bcast --algo all --sizes 8:1M --network topology.conf",
    .flags = ROOTED_FLAGS,
    .uses_mpi = true,
    .run = run_collective,
    .dry_run = estimate_collective,
    .more_help = help_broadcasts,
};

const Command REDUCE_COMMAND = {
    .name = "reduce",
    .usage = "[FLAGS]",
    .summary = "Measure sums of 64-bit integers along broadcasts run backwards, beside MPI_Reduce",
    .example = "topocast emulate --network hypercube:3 -- reduce --algo binomial,mpi --sizes 1M",
    .flags = ROOTED_FLAGS,
    .uses_mpi = true,
    .run = run_collective,
    .dry_run = estimate_collective,
    .more_help = help_broadcasts,
};

const Command ALLGATHER_COMMAND = {
    .name = "allgather",
    .usage = "[FLAGS]",
    .summary = "Measure all-to-all broadcasts beside MPI_Allgather; a size is one rank's block",
    .example = "topocast emulate --network ring:8 -- allgather --sizes 256K",
    .flags = (const Flag[]){FLAG_ALGO, FLAG_SIZES, FLAG_MAPPER, FLAG_EFFORT, FLAG_BUDGET,
                            MODEL_FLAGS, RUN_FLAGS, OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_collective,
    .dry_run = estimate_collective,
    .more_help = help_allgathers,
};
