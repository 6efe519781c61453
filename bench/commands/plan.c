/* plan: the computed figures of broadcasts, with no MPI. */
#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
#include "bench/commands/networks.h"
#include "collectives/cost.h"

static const char *const COLUMNS[] = {"algo",     "rounds", "rounds_bound",     "contention",
                                      "routed",   "bound",  "bisection_copies", "predicted_us",
                                      "limit_us", NULL};

static void put_schedule(Value *row, const Schedule *schedule) {
    static const char *const headers[] = {"round", "from", "to", "offset", "length"};
    int64_t *cell =
        put_matrix(row, "schedule", headers, COUNT_OF(headers), schedule->transfers.count);
    for (int64_t i = 0; cell && i < schedule->transfers.count; i++) {
        const Transfer *transfer = &schedule->transfers.items[i];
        *cell++ = transfer->round;
        *cell++ = transfer->from;
        *cell++ = transfer->to;
        *cell++ = transfer->offset;
        *cell++ = transfer->length;
    }
}

static bool add_row(const Options *options, const Algorithm *algorithm, const Task *task,
                    const Limits *limits, Results *results, Error *error) {
    Plan plan;
    bool ok = plan_create(algorithm, task, limits, &plan, error);
    if (ok) {
        Value *row = put_object(results->rows, NULL);
        put_text(row, "algo", algorithm->name);
        put_size(row, "size", task->size);
        put_integer(row, "ranks", task->ranks);
        put_plan(row, &plan, task, limits);
        if (options->value[FLAG_LINKS])
            put_links(row, task->network, plan.analysis.loads.traffic, (double)task->size, NULL, 0);
        if (options->value[FLAG_SCHEDULE])
            put_schedule(row, &plan.schedule);
    }
    plan_free(&plan);
    return ok;
}

static bool plan_job(Options *options, const Job *job, Results *results, Error *error) {
    Selection selection;
    Task task;
    Limits limits = {0};
    if (!select_algorithms(options, false, &selection, error) ||
        !read_task(options, job, model_nominal(job->network), &task, error))
        return false;
    task.size = 1 << 20;
    if (!option_size(options, FLAG_SIZE, 0, &task.size, error))
        return false;

    results->columns = COLUMNS;
    describe_job(results,
                 label_format("Broadcast of %s, computed", size_label(task.size).text).text, job);
    describe_task(results, &task);
    results_note(
        results,
        "predicted_us takes %s and %.4g us a message; set them with --link-rate and --latency.",
        rate_label(8 * task.model.bandwidth).text, 1e6 * task.model.latency);
    bool ok = limits_find(job, task.root, &limits, error);
    for (int i = 0; ok && i < selection.count; i++)
        ok = add_row(options, selection.algorithm[i], &task, &limits, results, error);
    limits_free(&limits);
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
                            FLAG_RANKS_PER_HOST, NETWORK_FLAGS, FLAG_INSIDE, MODEL_FLAGS,
                            FLAG_SCHEDULE, FLAG_LINKS, OUTPUT_FLAGS},
    .run = run_plan,
    .more_help = help_algorithms,
};
