/* faults: fails parts of a network, and follows the repair of its broadcast trees step by step. */
#include <math.h>

#include "bench/commands/damage_table.h"
#include "bench/commands/table.h"
#include "bench/commands/trees.h"
#include "bench/networks.h"
#include "collectives/repair/protocol.h"
#include "topo/formats/hostlist.h"

#define WORK_LIMIT 4e9 /* scenarios times links */

static const Flag FAILURES_FLAG = {
    .name = "fail",
    .argument = "LIST",
    .type = FLAG_TEXT,
    .help = "fail these hosts, switches and links A:B, all at once",
};
static const Flag EACH_FLAG = {
    .name = "each",
    .argument = "host|switch|link",
    .type = FLAG_CHOICE,
    .fallback = "host",
    .help = "otherwise fail every part of this kind in turn (default host)",
};
/* Its range is the count of such parts. */
static const Flag RANDOM_FLAG = {
    .name = "random",
    .argument = "K",
    .type = FLAG_TEXT,
    .help = "or K of that kind at once, at random",
};
static const Flag TRIALS_FLAG = {
    .name = "trials",
    .argument = "N",
    .type = FLAG_INTEGER,
    .fallback = "100",
    .least = 1,
    .most = 1000000,
    .help = "so many times (default 100)",
};
static const Flag LIST_SCENARIOS_FLAG = {
    .name = "list",
    .type = FLAG_SWITCH,
    .help = "a row for each scenario, not their mean and worst",
};
static const Flag TOP_FLAG = {
    .name = "top",
    .argument = "N",
    .type = FLAG_INTEGER,
    .fallback = "10",
    .least = 0,
    .most = 1000000,
    .help = "how many of the worst failures to describe (default 10)",
};

static const Flag SAMPLING_FLAGS = FLAG_GROUP_OF(&EACH_FLAG, &RANDOM_FLAG, &TRIALS_FLAG);

enum {
    CUT_OFF,
    BLINK_STEPS,
    REPARENTED,
    ENERGY_RISE,
    SETTLE_STEPS,
    REROOT_HOSTS,
    REROOT_STEPS,
    UNREACHABLE,
    LASTING_RISE,
    FIGURES
};

static const char *const KEYS[FIGURES][2] = {
    {"cut_off", "cut_off_max"},           {"blink_steps", "blink_steps_max"},
    {"reparented", "reparented_max"},     {"energy_rise", "energy_rise_max"},
    {"settle_steps", "settle_steps_max"}, {"reroot_hosts", "reroot_hosts_max"},
    {"reroot_steps", "reroot_steps_max"}, {"unreachable", "unreachable_max"},
    {"lasting_rise", "lasting_rise_max"}};

typedef struct {
    const char *name;
    Tree tree;
    double sum[FIGURES], most[FIGURES];
} Subject;

typedef struct {
    Levels levels; /* before any failure */
    Scenarios scenarios;
    int count;
    Subject subjects[WORD_LIST_LIMIT];
    bool lists_each;
} Study;

/* The summed depth, before the failures, of the hosts that can still be reached. */
static int64_t energy_before(const Levels *before, const Levels *after) {
    int64_t energy = 0;
    for (const int *node = after->order; node < after->order + after->count; node++)
        energy += network_is_allocated_host(after->network, *node) ? before->distance[*node] : 0;
    return energy;
}

/* The old root hands over along a shortest path, and the protocol then runs again. */
static bool follow(const Study *study, const Tree *tree, const DamagedNetwork *damaged,
                   const Levels *moved, double *figure, Error *error) {
    Repair repair;
    Recovery recovery = {0}, move = {0};
    bool ok =
        repair_begin(&study->levels, tree, &damaged->rest, &repair, error) &&
        repair_run(&repair, &damaged->levels, &recovery, error) &&
        (!moved->order || moved->root == repair.root || repair_run(&repair, moved, &move, error));
    int64_t before = energy_before(&study->levels, &damaged->levels);
    figure[CUT_OFF] = recovery.cut_off + damaged->unreachable;
    figure[BLINK_STEPS] = recovery.blink_steps;
    figure[REPARENTED] = recovery.reparented;
    figure[ENERGY_RISE] = (double)(recovery.blink_depth - before);
    figure[SETTLE_STEPS] = recovery.settle_steps;
    figure[REROOT_HOSTS] = moved->order ? (double)move.reparented : NAN;
    figure[REROOT_STEPS] =
        moved->order ? (double)(damaged->levels.distance[moved->root] + move.settle_steps) : NAN;
    figure[UNREACHABLE] = damaged->unreachable;
    figure[LASTING_RISE] = (double)(levels_energy(&damaged->levels) - before);
    repair_free(&repair);
    return ok;
}

static void put_outcome(Value *row, const char *key, double figure) {
    put_figure(row, key, figure,
               isnan(figure) ? "the best root is out of reach for so many hosts and scenarios"
                             : NULL);
}

static bool note_unreachable(const Network *network, const DamagedNetwork *damaged,
                             Results *results, Error *error) {
    Names names = {0};
    CharVector list = {0};
    bool ok = true;
    for (int host = 0; ok && host < network->hosts; host++)
        if (network->allocated[host] && !damaged->rest.allocated[host] &&
            !network_has_failed(&damaged->rest, host))
            ok = names_add(&names, network_node_name(network, host).text, error) >= 0;
    ok = ok && hostlist_compress(&names, &list, error);
    if (ok && names.count > 0)
        results_note(results, "The network is split: the root cannot reach %s.", list.items);
    names_free(&names);
    free(list.items);
    return ok;
}

static bool try_scenario(Study *study, int index, Failure *failure, Damage *damage,
                         Results *results, Error *error) {
    const Network *network = study->levels.network;
    int root = study->levels.root;
    DamagedNetwork damaged = {0};
    Levels moved = {0};
    *damage = damage_begin(index);
    bool ok = scenarios_get(&study->scenarios, index, failure, error) &&
              (!failure->node[root] ||
               FAIL_INPUT(error, "the root, host '%s', has failed; choose another with --root",
                          network_node_name(network, root).text)) &&
              damaged_network_create(network, failure, root, &damaged, error) &&
              damage_measure(&damaged, study->scenarios.count, damage, error) &&
              (damage->spread.best_root < 0 ||
               levels_create(&damaged.rest, damage->spread.best_root, &moved, error));
    for (Subject *subject = study->subjects; ok && subject < study->subjects + study->count;
         subject++) {
        double figure[FIGURES];
        ok = follow(study, &subject->tree, &damaged, &moved, figure, error);
        for (int f = 0; f < FIGURES; f++) {
            subject->sum[f] += figure[f];
            subject->most[f] = isnan(figure[f]) ? NAN : fmax(subject->most[f], figure[f]);
        }
        if (!study->lists_each)
            continue;
        Value *row = put_object(results->rows, NULL);
        put_text(row, "failed", failure_name(network, failure).text);
        put_text(row, "tree", subject->name);
        for (int f = 0; f < FIGURES; f++)
            put_outcome(row, KEYS[f][0], figure[f]);
        put_text(row, "best_root",
                 moved.order ? network_node_name(network, moved.root).text : NULL);
    }
    if (ok && study->scenarios.named)
        ok = note_unreachable(network, &damaged, results, error);
    levels_free(&moved);
    damaged_network_free(&damaged);
    return ok;
}

static void add_summaries(const Study *study, Results *results) {
    results->sideways = true;
    for (const Subject *subject = study->subjects; subject < study->subjects + study->count;
         subject++) {
        Value *row = put_object(results->rows, NULL);
        put_text(row, "tree", subject->name);
        put_integer(row, "scenarios", study->scenarios.count);
        for (int f = 0; f < FIGURES; f++) {
            put_outcome(row, KEYS[f][0], subject->sum[f] / study->scenarios.count);
            put_outcome(row, KEYS[f][1], subject->most[f]);
        }
    }
    results_note(
        results,
        "Each figure is the mean over the scenarios, then the worst. --list gives every scenario.");
}

static bool run_study(Options *options, Study *study, Results *results, Error *error) {
    static const char *const columns[] = {"failed",       "tree",         "cut_off",
                                          "blink_steps",  "reparented",   "energy_rise",
                                          "settle_steps", "reroot_hosts", NULL};
    const Network *network = study->levels.network;
    int top = option_int(options, &TOP_FLAG);
    uint64_t seed = (uint64_t)option_int64(options, &SEED_FLAG);
    WordList names = read_tree_names(options, &study->levels);
    Failure failure = {0};
    Damage *damages = POOL_ARRAY(&options->pool, Damage, study->scenarios.count);
    bool ok = (damages || FAIL_RUN(error, "out of memory")) &&

              failure_create(network, &failure, error);
    for (; ok && study->count < names.count; study->count++) {
        Subject *subject = &study->subjects[study->count];
        subject->name = names.word[study->count];
        ok = tree_create(subject->name, &study->levels, seed, &subject->tree, error);
    }
    study->lists_each = option_is_given(options, &LIST_SCENARIOS_FLAG) || study->scenarios.named;
    results->sideways = study->scenarios.named;
    results->columns = study->lists_each && !results->sideways ? columns : NULL;
    for (int i = 0; ok && i < study->scenarios.count; i++)
        ok = try_scenario(study, i, &failure, &damages[i], results, error);
    if (ok && !study->lists_each)
        add_summaries(study, results);
    failure_free(&failure);
    return ok &&
           put_damage_table(&study->scenarios, study->levels.root, damages, top, results, error);
}

static bool read_scenarios(const Options *options, const Network *network, int root,
                           Scenarios *scenarios, Error *error) {
    const char *named = option_text(options, &FAILURES_FLAG);
    if (named) {
        *scenarios = scenarios_named(network, named);
        return !option_is_given(options, &SAMPLING_FLAGS) ||
               FAIL_INPUT(error,
                          "--fail names the failures; leave out --each, --random and --trials");
    }
    int kind = option_int(options, &EACH_FLAG), at_once = 0;
    if ((option_is_given(options, &TRIALS_FLAG) &&
         !option_require(options, &RANDOM_FLAG, "3", error)) ||
        !scenarios_each(network, (PartKind)kind, root, scenarios, error) ||
        !option_within(options, &RANDOM_FLAG, 1, scenarios->count, &at_once, error))
        return false;
    if (at_once > 0)
        scenarios_sample(scenarios, at_once, option_int(options, &TRIALS_FLAG),
                         (uint64_t)option_int64(options, &SEED_FLAG));
    return (double)scenarios->count * network->graph.edge_count <= WORK_LIMIT ||
           FAIL_LIMIT(error,
                      "%d scenarios times %d links is past the limit of %.0e; sample them with "
                      "--random 1 --trials N",
                      scenarios->count, network->graph.edge_count, WORK_LIMIT);
}

static bool run_faults(Options *options, Results *results, Error *error) {
    const char *source = option_text(options, &NETWORK_FLAG);
    if (!source)
        return FAIL_INPUT(error, "faults needs one network, as in: %s", FAULTS_COMMAND.example);
    Network network = {0};
    Study study = {0};
    int root;
    bool ok = open_network(read_network_request(options), source, &network, error) &&
              (network.group_size == 0 ||
               FAIL_INPUT(error, "--routing: failures leave a dragonfly no minimal routes")) &&
              read_root_host(options, &network, &root, error) &&
              levels_create(&network, root, &study.levels, error) &&
              read_scenarios(options, &network, root, &study.scenarios, error);
    if (ok) {
        put_text(results->context, "routing", network_routing_name(&network));
        if (network.multipath == MULTIPATH_HASHED)
            results_note(results,
                         "Under hashed routes, congestion here is of the links' mean loads.");
        results_title(results, "Repair of the trees of %s from host %s, computed: %s",
                      network.name.text, network_node_name(&network, root).text,
                      study.scenarios.title.text);
        put_text(results->context, "network", network.name.text);
        put_text(results->context, "root", network_node_name(&network, root).text);
        put_text(results->context, "scenarios", study.scenarios.title.text);
        put_integer(results->context, "energy", levels_energy(&study.levels));
        note_network(results, &network, "");
    }
    ok = ok && run_study(options, &study, results, error);
    for (int i = 0; i < study.count; i++)
        tree_free(&study.subjects[i].tree);
    scenarios_free(&study.scenarios);
    levels_free(&study.levels);
    network_free(&network);
    return ok;
}

const Command FAULTS_COMMAND = {
    .name = "faults",
    .usage = "NETWORK [FLAGS]",
    .summary =
        "Fail hosts, switches or links, follow the repair of broadcast trees, and rank the damage",
    .example = "topocast faults mesh:5x5 --root 12 --each link",
    .flags = {&FAILURES_FLAG, &SAMPLING_FLAGS, &SEED_FLAG, &ROOT_HOST_FLAG, &TREE_FLAG,
              &LIST_SCENARIOS_FLAG, &TOP_FLAG, &NETWORK_FLAG, &DECLARING_FLAGS, &ROUTING_FLAG,
              &OUTPUT_FLAGS},
    .run = run_faults,
    .more_help = help_trees,
};
