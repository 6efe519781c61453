/* plan: the computed figures of broadcasts, with no MPI. */
#include <math.h>

#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
#include "bench/commands/scoring.h"
#include "bench/commands/selection.h"
#include "bench/networks.h"
#include "collectives/choice.h"
#include "collectives/cost.h"

static const char *const COLUMNS[] = {"algo",  "rounds",    "rounds_bound", "contention", "routed",
                                      "bound", "crossings", "predicted_us", "limit_us",   NULL};

static void put_schedule(Value *row, const Job *job, const Schedule *schedule) {
    static const char *const headers[] = {"round", "from", "to", "offset", "length"};
    int64_t *cell =
        put_matrix(row, "schedule", headers, COUNT_OF(headers), schedule->transfers.count);
    for (int64_t i = 0; cell && i < schedule->transfers.count; i++) {
        const Transfer *transfer = &schedule->transfers.items[i];
        *cell++ = transfer->round;
        *cell++ = job->launched_as[transfer->from];
        *cell++ = job->launched_as[transfer->to];
        *cell++ = transfer->offset;
        *cell++ = transfer->length;
    }
}

typedef struct {
    Options *options;
    const Job *job;
    Task task;
    Limits limits;
    Drawing drawing;
} Planning;

static bool add_row(const Planning *planning, Selected *selected, Results *results, Error *error) {
    const Options *options = planning->options;
    const Task *task = &planning->task;
    const Algorithm *running = &selected->algorithm;
    int chosen;
    if (selected->is_file && !selected_read(selected, task, planning->options, error))
        return false;
    if (running->kind == ALGORITHM_AUTO) {
        if (!choose_algorithm(task, &chosen, error))
            return false;
        running = &algorithms_of(task->operation)[chosen];
    }
    Plan plan;
    bool ok =
        plan_create(running, task, &planning->limits, &plan, error) &&
        plan_draw(&planning->drawing, selected->algorithm.name, &plan, planning->job, task, error);
    if (ok) {
        Value *row = add_algorithm_row(results, &selected->algorithm, running, task);
        put_plan(row, &plan, task, &planning->limits);
        if (options->value[FLAG_LINKS])
            put_links(row, task->network, plan.analysis.loads.traffic, (double)task->size, NULL, 0);
        if (options->value[FLAG_SCHEDULE] && plan.missing.text[0])
            put_missing(row, "schedule", plan.missing.text);
        else if (options->value[FLAG_SCHEDULE])
            put_schedule(row, planning->job, &plan.schedule);
    }
    plan_free(&plan);
    return ok || selected_excuse(selected, results, error);
}

static bool score_schedule(void *context, const char *path, Value *row, Error *error) {
    const Planning *planning = context;
    Selected selected = {.algorithm.name = path};
    Plan plan = {0};
    bool ok = selected_read(&selected, &planning->task, planning->options, error) &&
              plan_create(&selected.algorithm, &planning->task, &planning->limits, &plan, error);
    if (ok)
        put_plan(row, &plan, &planning->task, &planning->limits);
    plan_free(&plan);
    return ok;
}

static bool plan_all(Planning *planning, Selection *selection, Results *results, Error *error) {
    const char *folder = planning->options->value[FLAG_SCORE];
    if (!limits_find(planning->job, &planning->task, &planning->limits, error))
        return false;
    if (folder)
        return (!planning->options->value[FLAG_ALGO] ||
                FAIL_INPUT(error, "--score takes the place of --algo")) &&
               score_folder(folder, COLUMNS + 1, score_schedule, planning, results, error);
    const Cut *halving = &planning->limits.halving;
    bool ok =
        drawing_open(results, planning->job->network,
                     isfinite(halving->weight) ? halving->inside : NULL, &planning->drawing, error);
    for (int i = 0; ok && i < selection->count; i++)
        ok = add_row(planning, &selection->items[i], results, error);
    return ok;
}

static bool plan_job(Options *options, const Job *job, Results *results, Error *error) {
    Selection selection;
    Task task;
    int operation = OPERATION_BCAST;
    int64_t size = 1 << 20;
    if (!option_choice(options, FLAG_OPERATION, &operation, error) ||
        !select_algorithms(options, (Operation)operation, false, &selection, error) ||
        !read_task(options, (Operation)operation, job, model_nominal(job->network), &task, error) ||
        !option_size(options, FLAG_SIZE, 0, &size, error) ||
        !(set_size(&task, size, error) || FAIL_IN(error, "--size")))
        return false;

    results->columns = COLUMNS;
    describe_job(
        results,
        label_format("%s of %s, computed", operation_title(task.operation), size_label(size).text)
            .text,
        job);
    describe_task(results, job, &task);
    results_note(
        results,
        "predicted_us takes %s and %.4g us a message; set them with --link-rate and --latency.",
        rate_label(8 * task.model.bandwidth).text, 1e6 * task.model.latency);
    Planning planning = {options, job, task, .limits = {0}};
    bool ok = plan_all(&planning, &selection, results, error);
    drawing_close(&planning.drawing);
    limits_free(&planning.limits);
    return ok;
}

static bool run_plan(Options *options, Results *results, Error *error) {
    Network network = {0};
    Job job = {0};
    bool ok = option_require(options, FLAG_NETWORK, "ring:16", error) &&
              open_network(options, options->value[FLAG_NETWORK], &network, error) &&
              open_job(options, &network, 0, false, &job, error) &&
              plan_job(options, &job, results, error);
    job_free(&job);
    network_free(&network);
    return ok;
}

const Command PLAN_COMMAND = {
    .name = "plan",
    .usage = "--network NETWORK [FLAGS]",
    .summary = "Check and route broadcasts without running them",
    .example = "topocast plan --algo binomial,divide --network mesh:4x4 --root 5 --schedule",
    .flags = (const Flag[]){FLAG_ALGO, FLAG_NETWORK, FLAG_SIZE, FLAG_ROOT, FLAG_RANKS,
                            FLAG_RANKS_PER_HOST, NETWORK_FLAGS, FLAG_INSIDE, FLAG_OPERATION,
                            FLAG_SEGMENT, FLAG_RADIX, FLAG_SEED, MODEL_FLAGS, FLAG_SCHEDULE,
                            FLAG_LINKS, FLAG_SVG, FLAG_SCORE, OUTPUT_FLAGS},
    .run = run_plan,
    .more_help = help_broadcasts,
};
