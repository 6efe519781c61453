/* map: places a pattern on a network, and gives its congestion beside the bounds. No MPI. */
#include <math.h>

#include "bench/commands/command.h"
#include "bench/commands/mappings.h"
#include "bench/commands/networks.h"
#include "bench/output/saving.h"
#include "mapping/placement_file.h"

static const char *const COLUMNS[] = {"mapper",          "routed",  "bound",    "bound_by",
                                      "bisection_bound", "optimal", "dilation", "hop_bytes",
                                      "busiest_link",    NULL};

static void add_row(const Options *options, const Mapping *mapping, const MappingTask *task,
                    Results *results) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "mapper", mapping->mapper);
    put_mapping(row, mapping, task, 1);
    if (options->value[FLAG_LINKS])
        put_links(row, task->job->network, mapping->loads.traffic, 1, NULL, 0);
    if (results->style != STYLE_JSON)
        return;
    int64_t *hosts = put_matrix(row, "placement", NULL, 1, task->job->ranks);
    for (int rank = 0; hosts && rank < task->job->ranks; rank++)
        hosts[rank] = mapping->placement[rank];
}

static bool save_placement(const char *path, const Job *job, const int *placement, Error *error) {
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    placement_write(saving.stream, job, placement);
    return saving_finish(&saving, error);
}

static bool map_job(Options *options, const Pattern *pattern, const Job *job, Results *results,
                    Error *error) {
    Bounds bounds;
    MappingTask task = {.pattern = pattern, .job = job, .bounds = &bounds};
    WordList mappers;
    const char *save_path = options->value[FLAG_SAVE_PLACEMENT];
    bool ok = option_words(options, FLAG_MAPPER, "best", &mappers, error) &&
              option_seed(options, &task.seed, error) &&
              option_choice(options, FLAG_ROUTING, &(int){0}, error) &&
              saving_check(save_path, error) && bounds_compute(pattern, job, &bounds, error);

    results->columns = COLUMNS;
    describe_job(results, label_format("Mapping of %s, computed", pattern->name.text).text, job);
    put_text(results->context, "pattern", pattern->name.text);
    put_integer(results->context, "seed", (int64_t)task.seed);

    Mapping best = {0};
    double least = INFINITY;
    for (int i = 0; ok && i < mappers.count; i++) {
        Mapping mapping;
        ok = mapping_create(mappers.word[i], &task, &mapping, error);
        if (ok)
            add_row(options, &mapping, &task, results);
        double routed = ok ? congestion(job->network, mapping.loads.traffic, NULL) : INFINITY;
        mapping_free(routed < least ? &best : &mapping);
        if (routed < least)
            best = mapping;
        least = fmin(least, routed);
    }
    ok = ok && (!save_path || save_placement(save_path, job, best.placement, error));
    mapping_free(&best);
    return ok;
}

static bool run_map(Options *options, Results *results, Error *error) {
    Network network = {0};
    Pattern pattern = {0};
    Job job = {0};
    bool ok = option_require(options, FLAG_PATTERN, "torus:4x4", error) &&
              option_require(options, FLAG_NETWORK, "ring:16", error) &&
              open_network(options, options->value[FLAG_NETWORK], &network, error) &&
              pattern_load(options->value[FLAG_PATTERN], &pattern, error) &&
              open_job(options, &network, pattern.ranks, true, &job, error) &&
              (job.ranks == pattern.ranks ||
               FAIL_INPUT(error, "--ranks: the pattern %s has %d ranks, not %d", pattern.name.text,
                          pattern.ranks, job.ranks)) &&
              map_job(options, &pattern, &job, results, error);
    job_free(&job);
    pattern_free(&pattern);
    network_free(&network);
    return ok;
}

const Command MAP_COMMAND = {
    .name = "map",
    .usage = "--pattern PATTERN --network NETWORK [FLAGS]",
    .summary = "Place a pattern on a network, and bound its congestion",
    .example = "topocast map --pattern torus:4x4 --network ring:16 --mapper identity,random",
    .flags = (const Flag[]){FLAG_PATTERN, FLAG_NETWORK, FLAG_MAPPER, FLAG_RANKS,
                            FLAG_RANKS_PER_HOST, NETWORK_FLAGS, FLAG_INSIDE, FLAG_ROUTING,
                            FLAG_SEED, FLAG_SAVE_PLACEMENT, FLAG_LINKS, OUTPUT_FLAGS},
    .run = run_map,
    .more_help = help_mappers,
};
