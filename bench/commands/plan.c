/* plan: the computed figures of broadcasts, with no MPI. */
#include "bench/commands/collectives.h"
#include "bench/commands/command.h"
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

static bool add_row(const Options *options, const Selected *selected, const Job *job,
                    const Task *task, const Limits *limits, Results *results, Error *error) {
    const Algorithm *running = &selected->algorithm;
    if (running->kind == ALGORITHM_AUTO) {
        int chosen;
        if (!choose_algorithm(task, &chosen, error))
            return false;
        running = &algorithms_of(task->operation)[chosen];
    }
    Plan plan;
    bool ok = plan_create(running, task, limits, &plan, error);
    if (ok) {
        Value *row = add_algorithm_row(results, &selected->algorithm, running, task);
        put_plan(row, &plan, task, limits);
        if (options->value[FLAG_LINKS])
            put_links(row, task->network, plan.analysis.loads.traffic, (double)task->size, NULL, 0);
        if (options->value[FLAG_SCHEDULE] && plan.missing.text[0])
            put_missing(row, "schedule", plan.missing.text);
        else if (options->value[FLAG_SCHEDULE])
            put_schedule(row, job, &plan.schedule);
    }
    plan_free(&plan);
    return ok || selected_excuse(selected, results, error);
}

static bool plan_job(Options *options, const Job *job, Results *results, Error *error) {
    Selection selection;
    Task task;
    Limits limits = {0};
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
    bool ok = limits_find(job, &task, &limits, error);
    for (Selected *selected = selection.items; ok && selected < selection.items + selection.count;
         selected++)
        ok = (!selected->is_file || selected_read(selected, &task, options, error)) &&
             add_row(options, selected, job, &task, &limits, results, error);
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
                            FLAG_RANKS_PER_HOST, NETWORK_FLAGS, FLAG_INSIDE, FLAG_OPERATION,
                            FLAG_SEGMENT, FLAG_RADIX, FLAG_SEED, MODEL_FLAGS, FLAG_SCHEDULE,
                            FLAG_LINKS, OUTPUT_FLAGS},
    .run = run_plan,
    .more_help = help_broadcasts,
};
