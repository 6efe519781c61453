/* bcast: times broadcasts, and checks every byte that they deliver. */
#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
#include "bench/commands/observed.h"
#include "runtime/agree.h"

static const char *const COLUMNS[] = {"size",  "algo",  "median_us", "vs_mpi", "routed", "counted",
                                      "timed", "bound", "limit_us",  "valid",  NULL};

typedef struct {
    Session *session;
    Selection selection;
    Task task;
    Limits limits; /* on rank 0 */
} Run;

static void run_library(const Trial *trial, char *buffer) {
    const Run *run = trial->context;
    broadcast_bytes(buffer, run->task.size, run->task.root, run->session->comm);
}

static bool add_trial(Run *run, const Algorithm *algorithm, Batch *batch, Error *error) {
    const Session *session = run->session;
    const Task *task = &run->task;
    Trial *trial = batch_add(batch, algorithm->name);
    if (!trial_region(
            trial, (Region){.length = task->size, .is_source = session->rank == task->root}, error))
        return false;
    if (!algorithm->build) {
        trial->run = run_library;
        trial->context = run;
        return true;
    }
    Schedule part;
    bool ok = algorithm_schedule(algorithm, task, session->rank, &part, error) &&
              trial_schedule(trial, &part, session->channel, task->model.window, error);
    schedule_free(&part);
    return ok || FAIL_IN(error, "%s", algorithm->name);
}

static void put_comparison(Value *row, const Run *run, const Batch *batch, const Trial *trial) {
    for (int i = 0; i < batch->count; i++)
        if (!run->selection.algorithm[i]->build && batch->trials[i].valid && trial->valid) {
            put_real(row, "vs_mpi", trial->median / batch->trials[i].median);
            return;
        }
    put_missing(row, "vs_mpi", NULL);
}

static bool add_rows(const Run *run, const Batch *batch, Results *results, Error *error) {
    const Task *task = &run->task;
    bool ok = true;
    for (int i = 0; ok && i < batch->count; i++) {
        Plan plan;
        ok = plan_create(run->selection.algorithm[i], task, &run->limits, &plan, error);
        if (ok) {
            Value *row = put_object(results->rows, NULL);
            put_text(row, "algo", run->selection.algorithm[i]->name);
            put_size(row, "size", task->size);
            put_integer(row, "ranks", task->ranks);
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
    bool ok = batch_create(session, run->task.size, run->selection.count, &batch, error);
    for (int i = 0; ok && i < run->selection.count; i++)
        ok = add_trial(run, run->selection.algorithm[i], &batch, error);
    ok = agree(session->comm, ok, error) && batch_measure(&batch, error) &&
         agree(session->comm, session->rank > 0 || add_rows(run, &batch, results, error), error) &&
         batch_all_valid(&batch, error);
    batch_free(&batch);
    return ok;
}

static bool run_bcast(Options *options, Results *results, Error *error) {
    Session session;
    Run run = {.session = &session};
    bool ok = session_open(options, &session, error);
    ok = ok &&
         agree(
             session.comm,
             select_algorithms(options, true, &run.selection, error) &&
                 read_task(options, &session.job, session.model, &run.task, error) &&
                 (session.rank > 0 || limits_find(&session.job, run.task.root, &run.limits, error)),
             error) &&
         session_check_memory(&session, session.largest_size, error);
    if (ok && session.rank == 0) {
        results->columns = COLUMNS;
        session_describe(&session, "Broadcast", results);
        describe_task(results, &run.task);
    }
    for (int i = 0; ok && i < session.sizes.count; i++) {
        run.task.size = session.sizes.size[i];
        ok = measure_size(&run, results, error);
    }
    limits_free(&run.limits);
    session_close(&session);
    return ok;
}

const Command BCAST_COMMAND = {
    .name = "bcast",
    .usage = "[FLAGS]",
    .summary = "Measure broadcasts beside MPI_Bcast, their link loads and the limit",
    .example = "mpiexec -n 8 topocast bcast --algo all --sizes 8:1M --network topology.conf",
    .flags = (const Flag[]){FLAG_ALGO, FLAG_SIZES, FLAG_ROOT, MODEL_FLAGS, RUN_FLAGS, OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_bcast,
    .more_help = help_algorithms,
};
