#include "bench/commands/scenarios.h"

#include "base/random.h"

enum { KIND_HOST, KIND_SWITCH, KIND_LINK }; /* in the order of the flag's choices */
enum { DEFAULT_TRIALS = 100 };

#define WORK_LIMIT 4e9 /* scenarios times links */

static bool list_parts(int kind, int root, Scenarios *scenarios, Error *error) {
    const Network *network = scenarios->network;
    int nodes = network->graph.vertices,
        bounds[] = {0, network->hosts, nodes, nodes + network->graph.edge_count};
    for (int part = bounds[kind]; part < bounds[kind + 1]; part++)
        if (part != root &&
            (part >= network->hosts || network->allocated[part] || network->switches == 0) &&
            !VECTOR_PUSH(&scenarios->parts, error, part))
            return false;
    return true;
}

bool scenarios_read(const Options *options, const Network *network, int root, Scenarios *scenarios,
                    Error *error) {
    static const char *const kinds[] = {"host", "switch", "link"};
    const char *const *given = options->value;
    *scenarios = (Scenarios){.network = network, .named = given[FLAG_FAILURES], .count = 1};
    if (scenarios->named) {
        scenarios->title = label_format("%s failed", scenarios->named);
        return (!given[FLAG_EACH] && !given[FLAG_RANDOM] && !given[FLAG_TRIALS]) ||
               FAIL_INPUT(error,
                          "--fail names the failures; leave out --each, --random and --trials");
    }
    int kind = KIND_HOST, trials = DEFAULT_TRIALS;
    if (!option_choice(options, FLAG_EACH, &kind, error) ||
        !option_seed(options, &scenarios->seed, error) ||
        !option_int(options, FLAG_TRIALS, 1, 1000000, &trials, error) ||
        (given[FLAG_TRIALS] && !option_require(options, FLAG_RANDOM, "3", error)) ||
        !list_parts(kind, root, scenarios, error))
        return false;
    int parts = (int)scenarios->parts.count;
    if (parts == 0)
        return FAIL_INPUT(error, "%s has no %s that can fail", network->name.text, kinds[kind]);
    if (!option_int(options, FLAG_RANDOM, 1, parts, &scenarios->at_once, error))
        return false;
    scenarios->count = scenarios->at_once ? trials : parts;
    scenarios->title =
        scenarios->at_once
            ? label_format("%s at random, in %s", count_label(scenarios->at_once, kinds[kind]).text,
                           count_label(trials, "trial").text)
            : label_format("each of %s in turn", count_label(parts, kinds[kind]).text);
    return (double)scenarios->count * network->graph.edge_count <= WORK_LIMIT ||
           FAIL_LIMIT(error,
                      "%d scenarios times %d links is past the limit of %.0e; sample them with "
                      "--random 1 --trials N",
                      scenarios->count, network->graph.edge_count, WORK_LIMIT);
}

bool scenarios_get(const Scenarios *scenarios, int index, Failure *failure, Error *error) {
    int nodes = scenarios->network->graph.vertices;
    failure_clear(scenarios->network, failure);
    if (index < 0)
        return true;
    if (scenarios->named)
        return failure_read(scenarios->named, scenarios->network, failure, error) ||
               FAIL_IN(error, "--fail");
    Random random = {random_mix(scenarios->seed) + random_mix((uint64_t)index + 1)};
    for (int left = scenarios->at_once ? scenarios->at_once : 1; left > 0;) {
        int part =
            scenarios->parts
                .items[scenarios->at_once ? random_below(&random, (int)scenarios->parts.count)
                                          : index];
        bool *mark = part < nodes ? &failure->node[part] : &failure->link[part - nodes];
        left -= !*mark;
        *mark = true;
    }
    return true;
}
