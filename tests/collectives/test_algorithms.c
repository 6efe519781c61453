/* What must hold for every algorithm in the table. */
#include "base/units.h"
#include "tests/support/planning.h"
#include "topo/families/family.h"

/* Only those that need hosts to be neighbours may refuse a collective. */
static bool can_build(const Algorithm *algorithm, const Collective *collective) {
    if (collective->is_ordered && !algorithm->keeps_order)
        return false;
    if (algorithm->build == build_entropy || algorithm->build == build_low_entropy ||
        algorithm->build == build_random_tree)
        return collective->network->switches == 0;
    if (algorithm->build != build_greedy)
        return algorithm->kind == ALGORITHM_SCHEDULE;
    Error error;
    Schedule schedule;
    bool ok = algorithm_schedule(algorithm, collective, collective->root, &schedule, &error);
    REQUIRE(ok ||
                (error.kind == ERROR_INPUT && (collective->network->switches > 0 ||
                                               collective->ranks < 3 * collective->network->hosts)),
            "%s", error.message);
    schedule_free(&schedule);
    return ok;
}

TEST(every_algorithm_passes_for_a_few_ranks_and_all_roots) {
    for (int ranks = 1; ranks <= 24; ranks++)
        check_every_algorithm_and_root(ranks);
}

static void vary(Collective *collective, Random *random) {
    static const int64_t sizes[] = {0, 1, 2, 7, 1009, 1 << 20, ((int64_t)1 << 31) + 1};
    collective->root = random_below(random, collective->ranks);
    collective->ports = random_below(random, 2) ? PORTS_ALL : PORTS_ONE;
    collective->count = sizes[random_below(random, COUNT_OF(sizes))];
    collective->radix = 2 + random_below(random, 6);
    int operations = 1;
    while (OPERATIONS[operations])
        operations++;
    collective->operation = OPERATIONS[random_below(random, operations + 1) % operations];
    if (collective->operation->combines) {
        collective->element = 1 << random_below(random, 5);
        collective->is_ordered = random_below(random, 4) == 0;
    }
    if (!collective->operation->has_root)
        collective->root = 0;
    collective->segment = random_below(random, 2) && collective->count < 1 << 30
                              ? 0
                              : 1 + collective_size(collective) / (1 + random_below(random, 20));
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
    vary(&setting->collective, random);
    /* An all-to-all may need scratch space for a block of every pair, which has a stated limit. */
    Collective *c = &setting->collective;
    if (c->operation == &ALLTOALL)
        c->count = min_int64(c->count, SIZE_LIMIT / 4 / c->element / c->ranks / c->ranks);
}

TEST(every_algorithm_passes_on_any_network_size_and_port_model_and_respects_the_bounds) {
    Random random = {6};
    for (int trial = 0; trial < usual_or_exhaustive(100, 300); trial++) {
        Setting setting;
        create_awkward(&setting, &random, trial);
        const Collective *collective = &setting.collective;
        for (const Algorithm *algorithm = collective->operation->algorithms; algorithm->name;
             algorithm++) {
            if (!can_build(algorithm, collective))
                continue;
            Figures figures = figures_of(algorithm->name, &setting);
            REQUIRE(figures.rounds >= figures.rounds_bound &&
                        (collective->count == 0 || figures.routed >= figures.bound - 1e-9) &&
                        figures.predicted >= figures.bound * (double)collective_size(collective) /
                                                 collective->model.bandwidth,
                    "trial %d: %s beats a bound", trial, algorithm->name);
        }
        setting_free(&setting);
    }
}

static void require_part(const Algorithm *algorithm, const Collective *collective,
                         const Schedule *whole, int rank) {
    Error error;
    Schedule part;
    SUCCEEDS(algorithm_schedule(algorithm, collective, rank, &part, &error));
    int64_t count = 0;
    const Transfer *last = NULL;
    int last_own_round = 0;
    for (int64_t i = 0; i < whole->transfers.count; i++) {
        const Transfer *t = &whole->transfers.items[i];
        if (t->from != rank && t->to != rank)
            continue;
        REQUIRE(count < part.transfers.count, "%s: rank %d misses a transfer", algorithm->name,
                rank);
        const Transfer *own = &part.transfers.items[count++];
        REQUIRE(own->from == t->from && own->to == t->to && own->length == t->length &&
                    (t->from != rank || source_address(own) == source_address(t)) &&
                    (t->to != rank ||
                     (target_address(own) == target_address(t) && own->action == t->action)),
                "%s: rank %d differs in round %d", algorithm->name, rank, t->round);
        if (!is_message(t))
            continue;
        REQUIRE(!last || (t->round == last->round) == (own->round == last_own_round),
                "%s: rank %d has other rounds", algorithm->name, rank);
        last = t;
        last_own_round = own->round;
    }
    assert_int_equal(count, part.transfers.count);
    schedule_free(&part);
}

TEST(a_rank_runs_exactly_its_part_of_what_was_checked) {
    Random random = {7};
    for (int trial = 0; trial < 120; trial++) {
        Setting setting;
        create_awkward(&setting, &random, trial);
        for (const Algorithm *algorithm = setting.collective.operation->algorithms; algorithm->name;
             algorithm++) {
            if (!can_build(algorithm, &setting.collective))
                continue;
            Schedule whole = checked_schedule(algorithm, &setting.collective);
            for (int i = 0; i < 4; i++)
                require_part(algorithm, &setting.collective, &whole,
                             i ? random_below(&random, setting.collective.ranks)
                               : setting.collective.root);
            schedule_free(&whole);
        }
        setting_free(&setting);
    }
}
