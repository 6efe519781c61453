#include "bench/commands/collectives.h"

#include <math.h>
#include <string.h>

#include "bench/networks.h"
#include "collectives/check.h"

static bool read_root(const Options *options, const Job *job, int *root, Error *error) {
    int launched = 0;
    return option_int(options, FLAG_ROOT, 0, job->launched - 1, &launched, error) &&
           ((*root = job_rank_of(job, launched)) >= 0 ||
            FAIL_INPUT(
                error,
                "the root, rank %d, is on host '%s', which has failed; choose another with --root",
                launched, network_node_name(job->network, job->launched_on[launched]).text));
}

bool read_task(const Options *options, Operation operation, const Job *job, Model model, Task *task,
               Error *error) {
    *task = (Task){.operation = operation,
                   .radix = DEFAULT_RADIX,
                   .ranks = job->ranks,
                   .network = job->network,
                   .placement = job->identity,
                   .model = model};
    int ports = PORTS_ONE;

    bool ok = (operation == OPERATION_ALLGATHER
                   ? option_int(options, FLAG_ROOT, 0, RANK_LIMIT, &task->root, error)
                   : read_root(options, job, &task->root, error)) &&
              option_seed(options, &task->seed, error) &&
              option_int(options, FLAG_RADIX, 2, RANK_LIMIT, &task->radix, error) &&
              option_choice(options, FLAG_PORTS, &ports, error) &&
              option_size(options, FLAG_SEGMENT, 1, &task->segment, error) &&
              option_size(options, FLAG_WINDOW, 1, &task->model.window, error) &&
              option_duration(options, FLAG_LATENCY, &task->model.latency, error);
    task->ports = (Ports)ports;

    return ok && (operation != OPERATION_ALLGATHER || task->root == 0 ||
                  FAIL_INPUT(error, "--root: an allgather has no root"));
}

bool set_size(Task *task, int64_t size, Error *error) {
    task->size = size;
    if (task->operation == OPERATION_REDUCE && size % ELEMENT_BYTES != 0)
        return FAIL_INPUT(error, "a reduction sums 64-bit integers, so %s must be a multiple of %d",
                          size_label(size).text, ELEMENT_BYTES);
    return task_bytes(task) <= SIZE_LIMIT ||
           FAIL_LIMIT(error, "%d blocks of %s are past the limit of 1T", task->ranks,
                      size_label(size).text);
}

const char *operation_title(Operation operation) {
    static const char *const titles[] = {[OPERATION_BCAST] = "Broadcast",
                                         [OPERATION_REDUCE] = "Reduction",
                                         [OPERATION_ALLGATHER] = "Allgather"};
    return titles[operation];
}

Operation operation_named(const char *command) {
    return strcmp(command, "reduce") == 0      ? OPERATION_REDUCE
           : strcmp(command, "allgather") == 0 ? OPERATION_ALLGATHER
                                               : OPERATION_BCAST;
}

Value *add_algorithm_row(Results *results, const Algorithm *asked, const Algorithm *running,
                         const Task *task) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "algo", asked->name);
    put_text(row, "chosen", asked != running ? running->name : NULL);
    put_size(row, "size", task->size);
    put_integer(row, "ranks", task->ranks);
    return row;
}

void describe_task(Results *results, const Job *job, const Task *task) {
    put_integer(results->context, "root", job->launched_as[task->root]);
    put_text(results->context, "ports", task->ports == PORTS_ONE ? "one" : "all");
    Value *model = put_object(results->context, "model");
    put_real(model, "link_rate", 8 * task->model.bandwidth);
    put_real(model, "latency_us", 1e6 * task->model.latency);
    put_integer(model, "window", task->model.window);
    put_integer(model, "burst", task->model.burst);
    put_integer(results->context, "radix", task->radix);
    put_figure(results->context, "segment", (double)task->segment,
               task->segment ? NULL : "the cost model chooses it");
}

bool plan_create(const Algorithm *algorithm, const Task *task, const Limits *limits, Plan *plan,
                 Error *error) {
    *plan = (Plan){0};
    if (algorithm->kind == ALGORITHM_LIBRARY) {
        plan->missing = label_format("the MPI library's own collective has no schedule to route");
        return true;
    }
    if (!algorithm_schedule(algorithm, task, ALL_RANKS, &plan->schedule, error)) {
        plan->missing = label_format("too large to analyse: %s", error->message);
        return error->kind == ERROR_LIMIT;
    }
    if (!schedule_check(&plan->schedule, task, error)) {
        error->kind = ERROR_RUN;
        return FAIL_IN(error, "%s fails the checker", algorithm->name);
    }
    return analysis_run(&plan->schedule, task, limits, &plan->analysis, error);
}

void plan_free(Plan *plan) {
    schedule_free(&plan->schedule);
    analysis_free(&plan->analysis);
}

bool plan_draw(const Drawing *drawing, const char *label, const Plan *plan, const Job *job,
               const Task *task, Error *error) {
    if (plan->missing.text[0] || task->size == 0)
        return true;
    Value *picture =
        drawing_add(drawing, label_format("%s at %s", label, size_label(task->size).text).text,
                    "routed", plan->analysis.loads.traffic, (double)task->size);
    return drawing_add_schedule(drawing, picture, job, task->placement, &plan->schedule, error);
}

double limit_seconds(const Task *task, const Limits *limits) {
    double rate = task->network->rate;
    return rate > 0 ? 8 * (double)task->size / rate * limits->bound : 0;
}

void put_plan(Value *row, const Plan *plan, const Task *task, const Limits *limits) {
    const Analysis *analysis = &plan->analysis;
    const char *missing = plan->missing.text[0] ? plan->missing.text : NULL;
    const char *empty = task->size == 0 ? "a message of no bytes has no congestion" : NULL;
    const char *unrouted = missing ? missing : empty;
    double size = (double)task->size;
    put_figure(row, "rounds", analysis->rounds, missing);
    put_figure(row, "rounds_bound", analysis->rounds_bound, missing);
    put_figure(row, "transfers", (double)analysis->transfers, missing);
    put_figure(row, "contention", analysis->contention, missing);
    if (unrouted) {
        put_missing(row, "routed", unrouted);
        put_missing(row, "busiest_link", unrouted);
    } else {
        put_routed(row, task->network, analysis->loads.traffic, size);
    }
    put_figure(row, "bound", limits->bound, empty);

    const char *unhalved = isinf(limits->halving.weight) || task->ranks < 2
                               ? "no cut between hosts halves the job's ranks"
                               : NULL;
    put_figure(row, "bisection_bytes", analysis->bisection_bytes, missing ? missing : unhalved);
    put_figure(row, "crossings", analysis->bisection_bytes / size, unrouted ? unrouted : unhalved);
    put_figure(row, "predicted_us", 1e6 * analysis->predicted, missing);
    put_figure(row, "limit_us", 1e6 * limit_seconds(task, limits),
               limits->bound == 0         ? "all ranks are on one host"
               : task->network->rate == 0 ? "the network states no rate; give --link-rate"
                                          : NULL);
    put_basis(row, task->network);
}
