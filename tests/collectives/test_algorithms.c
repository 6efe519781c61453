/* What must hold for every algorithm in the table. */
#include "tests/support/planning.h"
#include "topo/families/family.h"

/* Only those that need hosts to be neighbours may refuse a task. */
static bool can_build(const Algorithm *algorithm, const Task *task) {
    if (algorithm->build == build_entropy || algorithm->build == build_low_entropy ||
        algorithm->build == build_random_tree)
        return task->network->switches == 0;
    if (algorithm->build != build_greedy)
        return algorithm->kind == ALGORITHM_SCHEDULE;
    Error error;
    Schedule schedule;
    bool ok = algorithm_schedule(algorithm, task, task->root, &schedule, &error);
    REQUIRE(ok || (error.kind == ERROR_INPUT &&
                   (task->network->switches > 0 || task->ranks < 3 * task->network->hosts)),
            "%s", error.message);
    schedule_free(&schedule);
    return ok;
}

TEST(every_algorithm_passes_for_a_few_ranks_and_all_roots) {
    for (int ranks = 1; ranks <= 24; ranks++)
        check_every_algorithm_and_root(ranks);
}

static void vary(Task *task, Random *random) {
    static const int64_t sizes[] = {0, 1, 2, 7, 1009, 1 << 20, ((int64_t)1 << 31) + 1};
    task->root = random_below(random, task->ranks);
    task->ports = random_below(random, 2) ? PORTS_ALL : PORTS_ONE;
    task->size = sizes[random_below(random, COUNT_OF(sizes))];
    task->radix = 2 + random_below(random, 6);
    task->operation = (Operation[]){OPERATION_BCAST, OPERATION_BCAST, OPERATION_REDUCE,
                                    OPERATION_ALLGATHER}[random_below(random, 4)];
    if (task->operation == OPERATION_REDUCE)
        task->size *= ELEMENT_BYTES;
    if (task->operation == OPERATION_ALLGATHER)
        task->root = 0;
    task->segment = random_below(random, 2) && task->size < 1 << 30
                        ? 0
                        : 1 + task->size / (1 + random_below(random, 20));
}

/* Part of a family's example or a random network, with several ranks on a host, shuffled. */
static void create_awkward(Setting *setting, Random *random, int trial) {
    int families = 0;
    while (FAMILIES[families].name)
        families++;
    Network network = trial % 3 && families
                          ? network_of(FAMILIES[trial / 3 % families].example)
                          : random_network(random, 1 + trial % 11, trial % 4, trial % 7, 3);
    int per_host = 1 + random_below(random, 3), slots = network.hosts * per_host;
    setting_create(setting, network, trial % 2 ? slots : 1 + random_below(random, slots), per_host);
    if (trial % 5 < 2)
        random_shuffle(random, setting->job.identity, setting->job.ranks);
    vary(&setting->task, random);
}

TEST(every_algorithm_passes_on_any_network_size_and_port_model_and_respects_the_bounds) {
    Random random = {6};
    for (int trial = 0; trial < 300; trial++) {
        Setting setting;
        create_awkward(&setting, &random, trial);
        const Task *task = &setting.task;
        for (const Algorithm *algorithm = algorithms_of(task->operation); algorithm->name;
             algorithm++) {
            if (!can_build(algorithm, task))
                continue;
            Figures figures = figures_of(algorithm->name, &setting);
            REQUIRE(figures.rounds >= figures.rounds_bound &&
                        (task->size == 0 || figures.routed >= figures.bound - 1e-9) &&
                        figures.predicted >=
                            figures.bound * (double)task->size / task->model.bandwidth,
                    "trial %d: %s beats a bound", trial, algorithm->name);
        }
        setting_free(&setting);
    }
}

static void require_part(const Algorithm *algorithm, const Task *task, const Schedule *whole,
                         int rank) {
    Error error;
    Schedule part;
    SUCCEEDS(algorithm_schedule(algorithm, task, rank, &part, &error));
    int64_t count = 0;
    int shift = -1; /* a reduction's part counts its rounds from its own first */
    for (int64_t i = 0; i < whole->transfers.count; i++) {
        const Transfer *t = &whole->transfers.items[i];
        if (t->from != rank && t->to != rank)
            continue;
        REQUIRE(count < part.transfers.count, "%s: rank %d misses a transfer", algorithm->name,
                rank);
        const Transfer *own = &part.transfers.items[count++];
        if (shift < 0)
            shift = task->operation == OPERATION_REDUCE ? t->round : 0;
        REQUIRE(own->round + shift == t->round && own->from == t->from && own->to == t->to &&
                    own->offset == t->offset && own->length == t->length,
                "%s: rank %d differs in round %d", algorithm->name, rank, t->round);
    }
    assert_int_equal(count, part.transfers.count);
    schedule_free(&part);
}

TEST(a_rank_runs_exactly_its_part_of_what_was_checked) {
    Random random = {7};
    for (int trial = 0; trial < 120; trial++) {
        Setting setting;
        create_awkward(&setting, &random, trial);
        for (const Algorithm *algorithm = algorithms_of(setting.task.operation); algorithm->name;
             algorithm++) {
            if (!can_build(algorithm, &setting.task))
                continue;
            Schedule whole = checked_schedule(algorithm, &setting.task);
            for (int i = 0; i < 4; i++)
                require_part(algorithm, &setting.task, &whole,
                             i ? random_below(&random, setting.task.ranks) : setting.task.root);
            schedule_free(&whole);
        }
        setting_free(&setting);
    }
}
