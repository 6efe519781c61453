#include "tests/support/planning.h"

#include "collectives/check.h"
#include "collectives/cost.h"

void setting_create(Setting *setting, Network network, int ranks, int per_host) {
    Error error;
    setting->network = network;
    SUCCEEDS(job_fill(&setting->network, ranks, per_host, false, &setting->job, &error));
    setting->task = (Task){.ranks = setting->job.ranks,
                           .size = 100003,
                           .radix = DEFAULT_RADIX,
                           .network = &setting->network,
                           .placement = setting->job.identity,
                           .model = model_nominal(&network)};
}

void setting_free(Setting *setting) {
    job_free(&setting->job);
    network_free(&setting->network);
}

const Algorithm *algorithm_named(Operation operation, const char *name) {
    const Algorithm *algorithm = algorithms_of(operation);
    while (algorithm->name && strcmp(algorithm->name, name) != 0)
        algorithm++;
    REQUIRE(algorithm->name, "no algorithm %s", name);
    return algorithm;
}

Schedule checked_schedule(const Algorithm *algorithm, const Task *task) {
    Error error;
    Schedule schedule;
    REQUIRE(algorithm_schedule(algorithm, task, ALL_RANKS, &schedule, &error) &&
                schedule_check(&schedule, task, &error),
            "%s on %s, %d ranks, root %d, size %d: %s", algorithm->name, task->network->name.text,
            task->ranks, task->root, (int)task->size, error.message);
    return schedule;
}

Figures figures_of(const char *algorithm, const Setting *setting) {
    Error error;
    const Task *task = &setting->task;
    Schedule schedule = checked_schedule(algorithm_named(task->operation, algorithm), task);
    Limits limits;
    Analysis a;
    SUCCEEDS(limits_find(&setting->job, task, &limits, &error) &&
             analysis_run(&schedule, task, &limits, &a, &error));
    Figures figures = {a.rounds,
                       a.rounds_bound,
                       a.contention,
                       a.loads.dilation,
                       congestion(task->network, a.loads.traffic, NULL) / (double)task->size,
                       limits.bound,
                       a.predicted};
    analysis_free(&a);
    limits_free(&limits);
    schedule_free(&schedule);
    return figures;
}

static void check_all_algorithms(const Task *task) {
    for (const Algorithm *algorithm = algorithms_of(task->operation); algorithm->name;
         algorithm++) {
        if (algorithm->kind != ALGORITHM_SCHEDULE)
            continue;
        Schedule schedule = checked_schedule(algorithm, task);
        schedule_free(&schedule);
    }
}

void check_every_algorithm_and_root(int ranks) {
    Setting setting;
    setting_create(&setting, network_of(label_format("ring:%d", ranks).text), 0, 1);
    setting.task.segment = 40000;
    for (setting.task.root = 0; setting.task.root < ranks; setting.task.root++)
        check_all_algorithms(&setting.task);
    setting.task.root = 0;
    setting.task.operation = OPERATION_ALLGATHER;
    check_all_algorithms(&setting.task);
    setting_free(&setting);
}
