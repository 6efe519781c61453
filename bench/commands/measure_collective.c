/* bcast, reduce and allgather: time a collective, and check every byte that it delivers. */
#include <string.h>

#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
#include "bench/commands/observed.h"
#include "bench/commands/seating.h"
#include "bench/commands/selection.h"
#include "bench/measure/collective.h"
#include "collectives/choice.h"
#include "runtime/agree.h"

static const char *const COLUMNS[] = {"size",  "algo",  "median_us", "vs_mpi", "routed", "counted",
                                      "timed", "bound", "limit_us",  "valid",  NULL};

static const char *const MAPPED_COLUMNS[] = {"size",   "algo",   "mapper",  "median_us",
                                             "vs_mpi", "routed", "counted", "timed",
                                             "bound",  "valid",  NULL};

/* One row of the current size: an algorithm, on the ranks as some mapper placed them. */
typedef struct {
    const Algorithm *asked, *running; /* they differ for auto */
    const char *mapper;
    Seating seating;
} Entry;

typedef struct {
    Session *session;
    Selection selection;
    WordList mappers;
    MappingTask mapping; /* its seed and effort */
    Task task;
    Limits limits; /* on rank 0 */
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

static bool resolve(const Run *run, const Algorithm *asked, const Algorithm **running,
                    Error *error) {
    *running = asked;
    if (asked->kind != ALGORITHM_AUTO)
        return true;
    int chosen = 0;
    if (!agree(run->session->comm,
               run->session->rank > 0 || choose_algorithm(&run->task, &chosen, error), error))
        return false;
    MPI_Bcast(&chosen, 1, MPI_INT, 0, run->session->comm);
    *running = &algorithms_of(run->task.operation)[chosen];
    return true;
}

static bool applies(const Run *run, const Algorithm *algorithm, Error *error) {
    Schedule part;
    bool ok = algorithm_schedule(algorithm, &run->task, run->session->rank, &part, error);
    schedule_free(&part);
    return agree(run->session->comm, ok, error);
}

static bool add_trial(Run *run, const Selected *selected, const char *mapper, Batch *batch,
                      Results *results, Error *error) {
    Entry *entry = &run->entries[batch->count];
    Seating *seating = &entry->seating;
    *entry = (Entry){.asked = &selected->algorithm, .mapper = mapper};
    if (!resolve(run, entry->asked, &entry->running, error))
        return false;
    if (entry->running->kind == ALGORITHM_LIBRARY) { /* it has no tree to place */
        if (mapper != run->mappers.word[0])
            return true;
        entry->mapper = "identity";
    }
    /* An algorithm that does not apply may be left out, but a mapper's failure is never excused. */
    if (strcmp(entry->mapper, "identity") != 0 && !applies(run, entry->running, error))
        return selected_excuse(selected, results, error);
    if (!seating_create(run->session, entry->mapper, run->mapping, entry->running, &run->task,
                        seating, error))
        return false;
    if (trial_collective(batch_add(batch, entry->asked->name), &run->session->job, seating->channel,
                         seating->comm, entry->running, &seating->task, error))
        return true;
    batch_drop_last(batch);
    seating_free(seating);
    return selected_excuse(selected, results, error);
}

static void put_comparison(Value *row, const Run *run, const Batch *batch, const Trial *trial) {
    for (int i = 0; i < batch->count; i++) {
        if (strcmp(run->entries[i].asked->name, "mpi") == 0 && batch->trials[i].valid &&
            trial->valid) {
            put_real(row, "vs_mpi", trial->median / batch->trials[i].median);
            return;
        }
    }
    put_missing(row, "vs_mpi", NULL);
}

static bool add_row(const Run *run, const Batch *batch, int index, Results *results, Error *error) {
    const Entry *entry = &run->entries[index];
    const Task *task = &entry->seating.task;
    bool root_moved = task->placement[task->root] != run->task.placement[task->root];
    Limits own = {0};
    const Limits *limits = root_moved ? &own : &run->limits;
    Plan plan = {0};
    bool ok = (!root_moved || limits_find(&run->session->job, task, &own, error)) &&
              plan_create(entry->running, task, limits, &plan, error);
    if (ok) {
        Value *row = add_algorithm_row(results, entry->asked, entry->running, task);
        put_text(row, "mapper", entry->mapper);
        put_comparison(row, run, batch, &batch->trials[index]);
        put_plan(row, &plan, task, limits);
        put_observed(results, row, batch, &batch->trials[index], limit_seconds(task, limits),
                     plan.analysis.loads.traffic, (double)task->size);
    }
    plan_free(&plan);
    limits_free(&own);
    return ok;
}

static bool measure_size(Run *run, Results *results, Error *error) {
    Session *session = run->session;
    int most = run->selection.count * run->mappers.count;
    Batch batch;
    Pool pool = {0};
    run->entries = POOL_ARRAY(&pool, Entry, most);
    bool ok = agree(session->comm,
                    batch_create(session, run->task.size, most, &batch, error) &&
                        pool_ready(&pool, error),
                    error);
    for (int i = 0; ok && i < most; i++)
        ok = add_trial(run, &run->selection.items[i / run->mappers.count],
                       run->mappers.word[i % run->mappers.count], &batch, results, error);
    if (ok && (ok = batch_measure(&batch, error))) {
        for (int i = 0; ok && session->rank == 0 && i < batch.count; i++)
            ok = add_row(run, &batch, i, results, error);
        ok = agree(session->comm, ok, error) && batch_all_valid(&batch, error);
    }
    int count = batch.count;
    batch_free(&batch);
    for (int i = 0; i < count; i++)
        seating_free(&run->entries[i].seating);
    pool_free(&pool);
    return ok;
}

static bool prepare(Operation operation, Options *options, Run *run, Error *error) {
    const Session *session = run->session;
    bool ok = select_algorithms(options, operation, true, &run->selection, error) &&
              option_words(options, FLAG_MAPPER, "identity", &run->mappers, error) &&
              read_mapping_task(options, &run->mapping, error) &&
              read_task(options, operation, &session->job, session->model, &run->task, error);
    run->task.numa = session->numa;
    for (int i = 0; ok && session->rank == 0 && i < run->mappers.count; i++)
        ok = mapper_check(run->mappers.word[i], error);
    for (int i = 0; ok && i < session->sizes.count; i++)
        ok = set_size(&run->task, session->sizes.size[i], error) || FAIL_IN(error, "--sizes");
    run->task.size = session->largest_size;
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

static bool run_operation(Operation operation, Options *options, Results *results, Error *error) {
    Session session;
    Run run = {.session = &session};
    bool ok = session_open(options, &session, error) && prepare(operation, options, &run, error);
    if (ok && session.rank == 0) {
        results->columns = options->value[FLAG_MAPPER] ? MAPPED_COLUMNS : COLUMNS;
        session_describe(&session, operation_title(operation), results);
        describe_task(results, &run.task);
    }
    for (int i = 0; ok && i < session.sizes.count; i++) {
        session_progress(&session, i);
        run.task.size = session.sizes.size[i];
        ok = measure_size(&run, results, error);
    }
    limits_free(&run.limits);
    session_close(&session);
    return ok;
}

static bool run_bcast(Options *options, Results *results, Error *error) {
    return run_operation(OPERATION_BCAST, options, results, error);
}

static bool run_reduce(Options *options, Results *results, Error *error) {
    return run_operation(OPERATION_REDUCE, options, results, error);
}

static bool run_allgather(Options *options, Results *results, Error *error) {
    return run_operation(OPERATION_ALLGATHER, options, results, error);
}

static const Flag ROOTED_FLAGS[] = {FLAG_ALGO,  FLAG_SIZES,  FLAG_ROOT,   FLAG_SEGMENT,
                                    FLAG_RADIX, FLAG_MAPPER, FLAG_EFFORT, MODEL_FLAGS,
                                    RUN_FLAGS,  OUTPUT_FLAGS};

const Command BCAST_COMMAND = {
    .name = "bcast",
    .usage = "[FLAGS]",
    .summary = "Measure broadcasts beside MPI_Bcast, their link loads and the limit",
    .example = "mpiexec -n 8 topocast bcast --algo all --sizes 8:1M --network topology.conf",
    .flags = ROOTED_FLAGS,
    .uses_mpi = true,
    .run = run_bcast,
    .more_help = help_broadcasts,
};

const Command REDUCE_COMMAND = {
    .name = "reduce",
    .usage = "[FLAGS]",
    .summary = "Measure sums of 64-bit integers along broadcasts run backwards, beside MPI_Reduce",
    .example = "topocast emulate --network hypercube:3 -- reduce --algo binomial,mpi --sizes 1M",
    .flags = ROOTED_FLAGS,
    .uses_mpi = true,
    .run = run_reduce,
    .more_help = help_broadcasts,
};

const Command ALLGATHER_COMMAND = {
    .name = "allgather",
    .usage = "[FLAGS]",
    .summary = "Measure all-to-all broadcasts beside MPI_Allgather; a size is one rank's block",
    .example = "topocast emulate --network ring:8 -- allgather --sizes 256K",
    .flags = (const Flag[]){FLAG_ALGO, FLAG_SIZES, FLAG_MAPPER, FLAG_EFFORT, MODEL_FLAGS, RUN_FLAGS,
                            OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_allgather,
    .more_help = help_allgathers,
};
