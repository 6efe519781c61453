/* map: places a pattern on a network, and gives its congestion beside the bounds. No MPI. */

#include "base/saving.h"
#include "bench/cluster/slurm.h"
#include "bench/commands/background.h"
#include "bench/commands/explain.h"
#include "bench/commands/free_hosts.h"
#include "bench/commands/scoring.h"
#include "bench/commands/table.h"
#include "bench/networks.h"
#include "mapping/placement_file.h"

static const char *const COLUMNS[] = {"mapper",          "chosen",   "routed",    "routed_low",
                                      "routed_high",     "bound",    "gap",       "optimality",
                                      "bisection_bound", "dilation", "hop_bytes", NULL};

static const Flag MAP_MAPPER_FLAG = {
    .name = "mapper",
    .argument = "M,N",
    .type = FLAG_WORDS,
    .fallback = "best",
    .help = "mappers (see 'topocast map --help'), or placement files",
};
static const Flag EXPLAIN_FLAG = {
    .name = "explain",
    .type = FLAG_SWITCH,
    .help = "show the bound's argument and cut, and the busiest links' routes",
};
static const Flag SAVE_PLACEMENT_FLAG = {
    .name = "save-placement",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "save the least congested placement",
};
static const Flag PLACEMENT_FORMAT_FLAG = {
    .name = "placement-format",
    .argument = "topocast|machinefile|rankfile|slurm|rankmap",
    .type = FLAG_CHOICE,
    .fallback = "topocast",
    .help = "for --mapper, MPICH's -f, Open MPI, SLURM_HOSTFILE, or MPICH from 4.1",
};

/* A rank that sits out has null. */
static void put_placement(Value *row, const Job *job, const int *placement) {
    int64_t *hosts = put_matrix(row, "placement", NULL, 1, job->launched);
    for (int launched = 0; hosts && launched < job->launched; launched++)
        hosts[launched] = MATRIX_NULL;
    for (int rank = 0; hosts && rank < job->ranks; rank++)
        hosts[job->launched_as[rank]] = placement[rank];
}

static bool add_row(const Options *options, RoutedMapping *routed, const MappingProblem *problem,
                    Results *results, Error *error) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "mapper", routed->mapper);
    put_mapping(row, routed, problem, 1);
    if (option_is_given(options, &LINKS_FLAG))
        put_links(row, problem->job->network, routed->loads.traffic, 1, NULL, 0);
    if (results->style == STYLE_JSON)
        put_placement(row, problem->job, routed->mapping.placement);
    return !option_is_given(options, &EXPLAIN_FLAG) ||
           put_explanation(results, row, routed, problem, error);
}

static bool save_placement(const char *path, PlacementFormat format, const Job *job,
                           const int *placement, Error *error) {
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    return saving_conclude(&saving, placement_write(saving.stream, format, job, placement, error),
                           error);
}

static void warn_of_launcher(PlacementFormat format, const Job *job, Results *results) {
    bool has_cores = job->network->outer;
    if (has_cores && format != PLACEMENT_OWN && format != PLACEMENT_RANKFILE)
        results_warn(results, "This format gives each rank its machine, and leaves the core to the "
                              "launcher; only rankfile names cores.");
    bool shares_hosts = has_cores;
    for (int host = 0; host < job->network->hosts; host++)
        shares_hosts = shares_hosts || job->slots[host] > 1;
    if (format == PLACEMENT_SLURM && shares_hosts && slurm_hides_shared_hosts())
        results_warn(results,
                     "Before Slurm 24.05, srun --mpi=pmi2 gives these ranks no shared memory. Set "
                     "PMI_SUBVERSION=0 for MPICH 4.0 and 4.1; for a later one, use "
                     "--placement-format rankmap.");
}

static bool run_mappers(const Options *options, const WordList *mappers,
                        const MappingProblem *problem, PlacementFormat format, Results *results,
                        Error *error) {
    const char *save_path = option_text(options, &SAVE_PLACEMENT_FLAG);
    RoutedMapping best = {0};
    Drawing drawing;
    bool ok = mapping_open_drawing(results, problem, &drawing, error);
    for (int i = 0; ok && i < mappers->count; i++) {
        RoutedMapping routed;
        ok = mapping_solve(mappers->word[i], problem, &routed, error) &&
             add_row(options, &routed, problem, results, error) &&
             mapping_draw(&drawing, &routed, problem, error);
        bool wins = ok && (i == 0 || mapping_beats(&routed.mapping, &best.mapping));
        routed_mapping_free(wins ? &best : &routed);
        if (wins)
            best = routed;
    }
    if (searches_were_interrupted())
        results_warn(results, "Interrupted: these are the best placements found so far.");
    if (ok)
        warn_of_launcher(format, problem->job, results);
    ok = ok && (!save_path ||
                save_placement(save_path, format, problem->job, best.mapping.placement, error));
    routed_mapping_free(&best);
    drawing_close(&drawing);
    return ok;
}

static bool score_placement(void *context, const char *path, Value *row, Error *error) {
    RoutedMapping routed;
    bool ok = mapping_solve(path, context, &routed, error);
    if (ok)
        put_mapping(row, &routed, context, 1);
    routed_mapping_free(&routed);
    return ok;
}

static bool map_job(Options *options, MappingProblem problem, Results *results, Error *error) {
    Bounds bounds = {0};
    const Pattern *pattern = problem.pattern;
    const Job *job = problem.job;
    WordList mappers = option_words(options, &MAP_MAPPER_FLAG);
    int format = option_int(options, &PLACEMENT_FORMAT_FLAG);
    const char *save_path = option_text(options, &SAVE_PLACEMENT_FLAG);
    bool ok = (!option_is_given(options, &PLACEMENT_FORMAT_FLAG) ||
               option_require(options, &SAVE_PLACEMENT_FLAG, "hosts.txt", error)) &&
              saving_check(save_path, error) && bounds_compute(pattern, job, &bounds, error);
    problem.bounds = &bounds;
    results->columns = COLUMNS;
    const char *routing =
        problem.routing == ROUTING_FIXED ? network_routing_name(job->network) : "free";
    put_text(results->context, "routing", routing);
    describe_job(
        results,
        label_format("Mapping of %s, computed with %s routing", pattern->name.text, routing).text,
        job);
    note_pattern(results, pattern);
    put_text(results->context, "pattern", pattern->name.text);
    put_integer(results->context, "seed", (int64_t)problem.seed);
    put_real(results->context, "effort", problem.effort);

    const char *folder = option_text(options, &SCORE_FLAG);
    static const char *const scores[] = {"routed",   "bound",     "gap", "optimal",
                                         "dilation", "hop_bytes", NULL};
    if (ok && folder)
        ok = ((!option_is_given(options, &MAP_MAPPER_FLAG) && !save_path) ||
              FAIL_INPUT(error, "--score takes the place of --mapper and --save-placement")) &&
             score_folder(folder, scores, score_placement, &problem, results, error);
    else
        ok =
            ok && run_mappers(options, &mappers, &problem, (PlacementFormat)format, results, error);
    bounds_free(&bounds);
    return ok;
}

static bool run_map(Options *options, Results *results, Error *error) {
    Network network = {0};
    Pattern pattern = {0};
    Job job = {0};
    FreeHosts free_hosts = {0};
    NetworkRequest request = read_network_request(options);
    MappingProblem problem = read_mapping_problem(options);
    problem.pattern = &pattern;
    problem.job = &job;
    if (request.routes == ROUTES_KINDS) {
        problem.routing = ROUTING_FREE;
        request.routes = ROUTES_FIXED;
    }
    bool ok = option_require(options, &PATTERN_FLAG, "torus:4x4", error) &&
              option_require(options, &NETWORK_FLAG, "ring:16", error) &&
              free_hosts_open(options, &request, &free_hosts, error) &&
              open_network(request, request.source, &network, error) &&
              background_load(options, &network, NULL, error) &&
              open_pattern(option_text(options, &PATTERN_FLAG), &pattern, error) &&
              (request.ranks == 0 || request.ranks == pattern.ranks ||
               FAIL_INPUT(error, "--ranks: the pattern %s has %d ranks, not %d", pattern.name.text,
                          pattern.ranks, request.ranks));
    problem.watcher = watch_searches();
    ok = ok &&
         (!option_is_given(options, &FREE_FLAG) ||
          free_hosts_choose(&free_hosts, request, problem, &network, error)) &&
         open_job(request, &network, pattern.ranks, true, &job, error) &&
         pattern_keep(&pattern, job.launched_as, job.ranks, error) &&
         map_job(options, problem, results, error);
    if (ok)
        free_hosts_put(&free_hosts, results);
    free_hosts_close(&free_hosts);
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
    .flags = {&PATTERN_FLAG, &NETWORK_FLAG, &MAP_MAPPER_FLAG, &RANKS_FLAG, &RANKS_PER_HOST_FLAG,
              &FREE_FLAG, &NETWORK_FLAGS, &INSIDE_FLAG, &BACKGROUND_FLAGS, &SEED_FLAG, &EFFORT_FLAG,
              &EXPLAIN_FLAG, &SAVE_PLACEMENT_FLAG, &PLACEMENT_FORMAT_FLAG, &LINKS_FLAG, &SVG_FLAG,
              &SCORE_FLAG, &OUTPUT_FLAGS},
    .run = run_map,
    .more_help = help_mappers,
};
