#include "bench/commands/collectives.h"

#include <math.h>
#include <strings.h>

#include "bench/commands/command.h"
#include "bench/commands/networks.h"
#include "collectives/check.h"

static void select_once(Selection *selection, const Algorithm *algorithm) {
    for (int i = 0; i < selection->count; i++)
        if (selection->algorithm[i] == algorithm)
            return;
    selection->algorithm[selection->count++] = algorithm;
}

bool select_algorithms(Options *options, bool with_library, Selection *selection, Error *error) {
    WordList names;
    if (!option_words(options, FLAG_ALGO, "all", &names, error))
        return false;
    selection->count = 0;
    for (int i = 0; i < names.count; i++) {
        bool all = strcasecmp(names.word[i], "all") == 0, found = all;
        Label known = {"all"};
        for (const Algorithm *algorithm = BROADCASTS; algorithm->name; algorithm++) {
            bool named = strcasecmp(names.word[i], algorithm->name) == 0;
            if (named || (all && (algorithm->build || with_library)))
                select_once(selection, algorithm);
            found = found || named;
            label_list(&known, algorithm->name);
        }
        if (!found)
            return FAIL_INPUT(error, "--algo: '%.60s' is not one of %s", names.word[i], known.text);
    }
    return true;
}

void help_algorithms(FILE *stream) {
    fputs("\nAlgorithms:\n", stream);
    for (const Algorithm *algorithm = BROADCASTS; algorithm->name; algorithm++)
        help_entry(stream, algorithm->name, algorithm->summary);
}

bool read_task(const Options *options, const Job *job, Model model, Task *task, Error *error) {
    *task = (Task){
        .ranks = job->ranks, .network = job->network, .placement = job->identity, .model = model};
    int ports = PORTS_ONE;

    bool ok = option_int(options, FLAG_ROOT, 0, job->ranks - 1, &task->root, error) &&
              option_choice(options, FLAG_PORTS, &ports, error) &&
              option_size(options, FLAG_SEGMENT, 1, &task->segment, error) &&
              option_size(options, FLAG_WINDOW, 1, &task->model.window, error) &&
              option_duration(options, FLAG_LATENCY, &task->model.latency, error);
    task->ports = (Ports)ports;

    return ok;
}

void describe_task(Results *results, const Task *task) {
    put_integer(results->context, "root", task->root);
    put_text(results->context, "ports", task->ports == PORTS_ONE ? "one" : "all");
    Value *model = put_object(results->context, "model");
    put_real(model, "link_rate", 8 * task->model.bandwidth);
    put_real(model, "latency_us", 1e6 * task->model.latency);
    put_integer(model, "window", task->model.window);
}

bool plan_create(const Algorithm *algorithm, const Task *task, const Limits *limits, Plan *plan,
                 Error *error) {
    *plan = (Plan){0};
    if (!algorithm->build) {
        plan->missing = label_format("the MPI library's own collective has no schedule to route");
        return true;
    }
    if (!algorithm_schedule(algorithm, task, ALL_RANKS, &plan->schedule, error)) {
        plan->missing = label_format("too large to analyse: %s", error->message);
        return error->kind == ERROR_LIMIT;
    }
    if (!schedule_check(&plan->schedule, task, error))
        return FAIL_IN(error, "%s fails the checker", algorithm->name);
    return analysis_run(&plan->schedule, task, limits, &plan->analysis, error);
}

void plan_free(Plan *plan) {
    schedule_free(&plan->schedule);
    analysis_free(&plan->analysis);
}

double limit_seconds(const Task *task, const Limits *limits) {
    double rate = task->network->rate;
    return rate > 0 ? 8 * (double)task->size / rate / limits->narrowest : 0;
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
    put_figure(row, "bound", 1 / limits->narrowest, empty);

    const char *unhalved = isinf(limits->halving.weight) || task->ranks < 2
                               ? "no cut between hosts halves the job's ranks"
                               : NULL;
    put_figure(row, "bisection_bytes", analysis->bisection_bytes, missing ? missing : unhalved);
    put_figure(row, "bisection_copies", analysis->bisection_bytes / size,
               unrouted ? unrouted : unhalved);
    put_figure(row, "predicted_us", 1e6 * analysis->predicted, missing);
    put_figure(row, "limit_us", 1e6 * limit_seconds(task, limits),
               isinf(limits->narrowest)   ? "all ranks are on one host"
               : task->network->rate == 0 ? "the network states no rate; give --link-rate"
                                          : NULL);
    put_basis(row, task->network);
}
