/* bcast, reduce and allgather: time a collective, and check every byte that it delivers. */
#include <string.h>

#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
#include "bench/commands/observed.h"
#include "bench/commands/selection.h"
#include "bench/measure/collective.h"
#include "collectives/choice.h"
#include "runtime/agree.h"

static const char *const COLUMNS[] = {"size",  "algo",  "median_us", "vs_mpi", "routed", "counted",
                                      "timed", "bound", "limit_us",  "valid",  NULL};

typedef struct {
    Session *session;
    Selection selection;
    Task task;
    Limits limits; /* on rank 0 */
    /* For each trial of the current size: what was asked for, and what runs. They differ for auto.
     */
    const Algorithm *asked[SELECTION_LIMIT], *running[SELECTION_LIMIT];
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

static bool add_trial(Run *run, const Selected *selected, Batch *batch, Results *results,
                      Error *error) {
    int index = batch->count;
    run->asked[index] = &selected->algorithm;
    if (!resolve(run, &selected->algorithm, &run->running[index], error))
        return false;
    if (trial_collective(batch_add(batch, selected->algorithm.name), run->session,
                         run->running[index], &run->task, error))
        return true;
    batch_drop_last(batch);
    return selected_excuse(selected, results, error);
}

static void put_comparison(Value *row, const Run *run, const Batch *batch, const Trial *trial) {
    for (int i = 0; i < batch->count; i++) {
        if (strcmp(run->asked[i]->name, "mpi") == 0 && batch->trials[i].valid && trial->valid) {
            put_real(row, "vs_mpi", trial->median / batch->trials[i].median);
            return;
        }
    }
    put_missing(row, "vs_mpi", NULL);
}

static bool add_rows(const Run *run, const Batch *batch, Results *results, Error *error) {
    const Task *task = &run->task;
    bool ok = true;
    for (int i = 0; ok && i < batch->count; i++) {
        Plan plan;
        ok = plan_create(run->running[i], task, &run->limits, &plan, error);
        if (ok) {
            Value *row = add_algorithm_row(results, run->asked[i], run->running[i], task);
            put_comparison(row, run, batch, &batch->trials[i]);
            put_plan(row, &plan, task, &run->limits);
            put_observed(results, row, batch, &batch->trials[i], limit_seconds(task, &run->limits),
                         plan.analysis.loads.traffic, (double)task->size);
        }
        plan_free(&plan);
    }
    return ok;
}

static bool measure_size(Run *run, Results *results, Error *error) {
    Session *session = run->session;
    Batch batch;
    bool ok =
        agree(session->comm,
              batch_create(session, run->task.size, run->selection.count, &batch, error), error);
    for (int i = 0; ok && i < run->selection.count; i++)
        ok = add_trial(run, &run->selection.items[i], &batch, results, error);
    ok = ok && batch_measure(&batch, error) &&
         agree(session->comm, session->rank > 0 || add_rows(run, &batch, results, error), error) &&
         batch_all_valid(&batch, error);
    batch_free(&batch);
    return ok;
}

static bool prepare(Operation operation, Options *options, Run *run, Error *error) {
    const Session *session = run->session;
    bool ok = select_algorithms(options, operation, true, &run->selection, error) &&
              read_task(options, operation, &session->job, session->model, &run->task, error);
    run->task.numa = session->numa;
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
        results->columns = COLUMNS;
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

static const Flag ROOTED_FLAGS[] = {FLAG_ALGO,  FLAG_SIZES,  FLAG_ROOT, FLAG_SEGMENT,
                                    FLAG_RADIX, MODEL_FLAGS, RUN_FLAGS, OUTPUT_FLAGS};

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
    .flags = (const Flag[]){FLAG_ALGO, FLAG_SIZES, MODEL_FLAGS, RUN_FLAGS, OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_allgather,
    .more_help = help_allgathers,
};
