#include "bench/commands/dry_run.h"

#include <math.h>

#include "bench/cluster/launch.h"
#include "bench/commands/collectives.h"
#include "bench/commands/forecast.h"
#include "bench/commands/mappings.h"
#include "bench/commands/selection.h"
#include "bench/measure/collective.h"
#include "bench/measure/setup.h"
#include "bench/networks.h"
#include "collectives/cost.h"
#include "mapping/mappers/mapper.h"

/* Bytes per second at which a rank fills and checks its buffers, and the latencies that the ranks
 * spend in agreeing on one repetition, for each doubling of their number. */
#define CHECK_BANDWIDTH 2e9
#define AGREEING 10
#define SEARCH_SECONDS 10
enum { SEARCHED_RANKS = 64 };

static bool open_stand_in(NetworkRequest request, int ranks, Network *network, Error *error) {
    if (request.source)
        return open_network(request, request.source, network, error);
    if (ranks < 2)
        return FAIL_INPUT(error, "--dry-run needs the size of the job: give --ranks, or --network");
    int hosts = (int)divide_up(ranks, max_int(request.ranks_per_host, 1));
    return open_network(request, label_format("leafspine:1x%dx1", hosts).text, network, error);
}

static bool imagine_job(const Options *options, int ranks, DryRun *run, Error *error) {
    NetworkRequest request = read_network_request(options);
    if (option_is_given(options, &RUN_RANKS_FLAG))
        ranks = option_int(options, &RUN_RANKS_FLAG);
    else if (ranks == 0 && launcher_size() > 1)
        ranks = launcher_size();
    if (!open_stand_in(request, ranks, &run->network, error))
        return false;
    const Network *network = &run->network;
    int hosts = network_allocated_hosts(network) + network_failed_nodes(network, 0),
        per_host = request.ranks_per_host ? request.ranks_per_host
                                          : (int)divide_up(max_int(ranks, 1), hosts);
    return job_fill(network, ranks, per_host, false, &run->job, error) &&
           job_check_connected(&run->job, error);
}

bool dry_run_open(const Options *options, int ranks, const char *work, DryRun *run,
                  Results *results, Error *error) {
    *run = (DryRun){0};
    const Network *network = &run->network;
    const Platform *platform = platform_in_use();
    if (!method_read(options, platform, &run->method, error) ||
        !(platform->load_job ? platform->load_job(&run->network, &run->job, error)
                             : imagine_job(options, ranks, run, error)))
        return false;
    run->model = platform->model(network);
    describe_job(results, label_format("%s, predicted", work).text, &run->job);
    put_bool(results->context, "dry_run", true);
    return true;
}

double dry_run_repetition(const DryRun *run, double once, int64_t bytes) {
    return once + (double)bytes / CHECK_BANDWIDTH +
           AGREEING * log2(run->job.ranks) * run->model.latency;
}

void dry_run_row(DryRun *run, Value *row, double once, int64_t bytes) {
    double seconds = method_most_seconds(&run->method, dry_run_repetition(run, once, bytes));
    put_real(row, "predicted_us", 1e6 * once);
    put_real(row, "predicted_seconds", seconds);
    put_size(row, "bytes_per_rank", bytes);
    run->seconds += seconds;
    run->bytes = max_int64(run->bytes, bytes);
}

void dry_run_close(DryRun *run, Results *results) {
    if (run->job.slots) {
        int per_host = run->job.slots[run->job.identity[0]];
        run->seconds += run->planning;
        put_real(results->context, "predicted_seconds", run->seconds);
        put_real(results->context, "planning_seconds", run->planning);
        put_real(results->context, "node_hours", run->seconds * job_hosts(&run->job) / 3600);
        put_real(results->context, "bytes_per_host", (double)run->bytes * per_host);
        results_note(results,
                     "The run would take about %s, planning included, and %.4g MiB of buffers on a "
                     "host, at %s and "
                     "%.4g us a message.",
                     duration_label(run->seconds).text, (double)run->bytes * per_host / (1 << 20),
                     rate_label(8 * run->model.bandwidth).text, 1e6 * run->model.latency);
    }
    job_free(&run->job);
    network_free(&run->network);
}

static bool predict_algorithm(DryRun *run, const Selected *selected, const Forecast *forecast,
                              const Collective *collective, Results *results, Error *error) {
    double once, planning;
    if (!forecast_at(forecast, collective, &once, &planning, error) ||
        !selected_fits(selected, collective_size(collective),
                       method_least_seconds(&run->method, once), run->method.budget, error))
        return selected_excuse(selected, results, error);
    Value *row = put_object(results->rows, NULL);
    put_size(row, "size", collective_size(collective));
    put_text(row, "algo", selected->algorithm.name);
    dry_run_row(run, row, once, collective_bytes(collective));
    run->planning += selected->algorithm.kind == ALGORITHM_LIBRARY ? 0 : planning;
    return true;
}

/* What has no schedule of its own is taken to be as fast as the first that libraries have. */
static bool predict_sizes(DryRun *run, const Selection *selection, Collective *collective,
                          Results *results, Error *error) {
    const Algorithm *usual = collective->operation->algorithms;
    while (!usual->in_libraries)
        usual++;
    Forecast forecasts[SELECTION_LIMIT + 1] = {{.algorithm = usual}};
    int count = 1, place[SELECTION_LIMIT] = {0};
    for (int i = 0; i < selection->count; i++)
        if (selection->items[i].algorithm.kind == ALGORITHM_SCHEDULE)
            forecasts[place[i] = count++].algorithm = &selection->items[i].algorithm;
    bool ok = forecasts_make(forecasts, count, collective, &run->method.sizes, error);
    for (int s = 0; ok && s < run->method.sizes.count; s++) {
        ok = set_size(collective, run->method.sizes.size[s], error);
        for (int i = 0; ok && i < selection->count; i++)
            ok = predict_algorithm(run, &selection->items[i], &forecasts[place[i]], collective,
                                   results, error);
    }
    return ok;
}

bool dry_run_collective(Options *options, Results *results, Error *error) {
    const Operation *operation = operation_find(options->command);
    DryRun run;
    Selection selection;
    bool ok = dry_run_open(options, 0, operation->title, &run, results, error);
    Collective collective =
        collective_begin(operation, &run.network, run.job.ranks, run.job.identity);
    collective.model = run.model;
    ok = ok && select_algorithms(options, operation, true, &selection, error) &&
         read_collective(options, &run.job, &collective, &(Elements){0}, error) &&
         check_sizes(&run.method.sizes, option_is_given(options, &SIZES_FLAG), &collective, error);
    for (int i = 0; ok && i < selection.count; i++)
        ok = !selection.items[i].is_file ||
             selected_read(&selection.items[i], &collective, &options->pool, error);
    WordList mappers = option_words(options, &MAPPER_FLAG);
    for (int i = 0; ok && i < mappers.count; i++)
        ok = mapper_check(mappers.word[i], error);
    ok = ok && predict_sizes(&run, &selection, &collective, results, error);
    dry_run_close(&run, results);
    return ok;
}

static bool predict_mapper(DryRun *run, const char *mapper, const MappingProblem *problem,
                           Results *results, Error *error) {
    RoutedMapping routed;
    Pool pool = {0};
    double *weight = POOL_ARRAY(&pool, double, problem->pattern->ranks), heaviest = 0;
    if (!pool_ready(&pool, error))
        return false;
    for (const Edge *arc = problem->pattern->arcs.items;
         arc < problem->pattern->arcs.items + problem->pattern->arcs.count; arc++) {
        heaviest = fmax(heaviest, weight[arc->from] += arc->weight);
        heaviest = fmax(heaviest, weight[arc->to] += arc->weight);
    }
    /* A search is only counted, and its placement taken to be no worse than the launcher's. */
    bool searches = mapper_optimises(mapper) && problem->job->ranks > SEARCHED_RANKS;
    run->planning += searches ? SEARCH_SECONDS * problem->effort : 0;
    bool ok = mapping_solve(searches ? "identity" : mapper, problem, &routed, error);
    for (int s = 0; ok && s < run->method.sizes.count; s++) {
        double size = (double)run->method.sizes.size[s];
        Value *row = put_object(results->rows, NULL);
        put_size(row, "size", (int64_t)size);
        put_text(row, "mapper", mapper);
        dry_run_row(run, row,
                    run->model.latency + size * routed.mapping.congestion / run->model.bandwidth,
                    (int64_t)fmin(size * heaviest, 0x1p62));
    }
    routed_mapping_free(&routed);
    pool_free(&pool);
    return ok;
}

bool dry_run_exchange(Options *options, Results *results, Error *error) {
    DryRun run = {0};
    Pattern pattern = {0};
    Bounds bounds = {0};
    MappingProblem problem = read_mapping_problem(options);
    WordList mappers = option_words(options, &MAPPER_FLAG);
    bool ok = option_require(options, &PATTERN_FLAG, "torus:4x4", error) &&
              open_pattern(option_text(options, &PATTERN_FLAG), &pattern, error) &&
              dry_run_open(options, pattern.ranks, "Exchange", &run, results, error) &&
              (run.job.launched == pattern.ranks ||
               FAIL_INPUT(error, "--ranks: the pattern %s has %d ranks", pattern.name.text,
                          pattern.ranks)) &&
              pattern_keep(&pattern, run.job.launched_as, run.job.ranks, error) &&

              bounds_compute(&pattern, &run.job, &bounds, error);
    problem.pattern = &pattern;
    problem.job = &run.job;
    problem.bounds = &bounds;
    for (int i = 0; ok && i < mappers.count; i++)
        ok = predict_mapper(&run, mappers.word[i], &problem, results, error);
    bounds_free(&bounds);
    note_pattern(results, &pattern);
    dry_run_close(&run, results);
    pattern_free(&pattern);
    return ok;
}
