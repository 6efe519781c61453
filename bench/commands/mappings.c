#include "bench/commands/mappings.h"

#include <signal.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "bench/cli/command.h"
#include "bench/commands/profiles.h"
#include "bench/networks.h"
#include "collectives/cost.h"
#include "collectives/operations/operation.h"
#include "mapping/mappers/mapper.h"
#include "mapping/traffic.h"
#include "topo/loading.h"

#define BROADCAST_PREFIX "bcast:"

const Flag PATTERN_FLAG = {
    .name = "pattern",
    .argument = "PATTERN",
    .type = FLAG_TEXT,
    .help = "who exchanges with whom: a family or a file",
};
const Flag MAPPER_FLAG = {
    .name = "mapper",
    .argument = "M,N",
    .type = FLAG_WORDS,
    .fallback = "identity",
    .help = "mappers (see 'topocast map --help'), or placement files",
};
const Flag EFFORT_FLAG = {
    .name = "effort",
    .argument = "X",
    .type = FLAG_FACTOR,
    .fallback = "1",
    .most = 1000000,
    .help = "scales the work of each search (default 1: a few seconds at most)",
};

/* The ranks have no hosts yet, so an algorithm that follows the network sees them on a line. */
static bool open_broadcast_pattern(const char *source, Pattern *pattern, Error *error) {
    const char *name = source + strlen(BROADCAST_PREFIX), *colon = strchr(name, ':');
    const Algorithm *algorithm =
        colon ? algorithm_find(&BCAST, label_format("%.*s", (int)(colon - name), name).text) : NULL;
    int ranks;
    if (!algorithm || !algorithm->build || !parse_int(colon + 1, 1, RANK_LIMIT, &ranks, error))
        return FAIL_INPUT(
            error, "'%s' is not of the form bcast:ALGORITHM:P, as in bcast:binomial:16", source);
    Network line;
    Job job = {0};
    bool ok = network_load(label_format("linear:%d", ranks).text, NULL, &line, error) &&
              job_fill(&line, ranks, 1, false, &job, error);
    Collective broadcast = collective_begin(&BCAST, &line, ranks, job.identity);
    broadcast.count = 1 << 20;
    ok = ok && pattern_of_algorithm(algorithm, &broadcast, pattern, error);
    pattern->name = label_format("%s", source);
    job_free(&job);
    network_free(&line);
    return ok;
}

bool open_pattern(const char *source, Pattern *pattern, Error *error) {
    if (is_profile(source))
        return profile_read_pattern(source, pattern, error);
    return starts_with(source, BROADCAST_PREFIX)
               ? open_broadcast_pattern(skip_blanks(source), pattern, error)
               : pattern_load(source, pattern, error);
}

MappingProblem read_mapping_problem(const Options *options) {
    return (MappingProblem){.seed = (uint64_t)option_int64(options, &SEED_FLAG),
                            .effort = option_real(options, &EFFORT_FLAG),
                            .routing = ROUTING_FIXED};
}

/* A signal handler can reach nothing but a global. */
static volatile sig_atomic_t interrupted;
static _Atomic time_t last_report;

static void note_interruption(int number) {
    (void)number;
    interrupted = 1;
}

static bool watch(const char *mapper, double congestion) {
    enum { QUIET_SECONDS = 5 };
    if (time(NULL) - last_report > QUIET_SECONDS) {
        last_report = time(NULL);
        fprintf(stderr, "topocast: %s is at congestion %.4g; Ctrl-C keeps the best so far\n",
                mapper, congestion);
    }
    return !interrupted;
}

Watcher *watch_searches(void) {
    last_report = time(NULL);
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESETHAND}, NULL);
    return watch;
}

bool searches_were_interrupted(void) {
    return interrupted;
}

bool mapping_open_drawing(Results *results, const MappingProblem *problem, Drawing *drawing,
                          Error *error) {
    const Bounds *bounds = problem->bounds;
    if (bounds->best > 0 && !bounds->cut_is_best)
        results_note(results, "The bound is by %s.", bounds->best_name);
    if (!bounds->cut_is_best)
        return drawing_open_for(results, problem->job, drawing, error);
    results_note(results, "The cut that proves the bound: %s.", bounds->cut.text);
    DrawnCut cut = {bounds->side, bounds->is_many_way, bounds->cut};
    return drawing_open_cut(results, problem->job->network, &cut, drawing, error);
}

bool mapping_draw(const Drawing *drawing, const RoutedMapping *routed,
                  const MappingProblem *problem, Error *error) {
    Value *picture = drawing_add(drawing, routed->mapper, "routed", routed->loads.traffic, 1);
    return problem->routing == ROUTING_FREE ||
           drawing_add_pattern(drawing, picture, problem->job, routed->mapping.placement,
                               problem->pattern, error);
}

void put_mapping(Value *row, const RoutedMapping *routed, const MappingProblem *problem,
                 int64_t size) {
    const Network *network = problem->job->network;
    const Bounds *bounds = problem->bounds;
    const Mapping *mapping = &routed->mapping;
    put_text(row, "chosen", strcmp(mapping->mapper, routed->mapper) != 0 ? mapping->mapper : NULL);
    put_routed(row, network, routed->loads.traffic, 1, &routed->hashed);
    put_real(row, "bound", bounds->best);
    put_text(row, "bound_by", bounds->best_name);
    put_text(row, "cut", bounds->cut_is_best ? bounds->cut.text : NULL);
    put_figure(row, "gap", mapping->congestion > 0 ? mapping->congestion / bounds->best : 1,
               bounds->best > 0 || mapping->congestion == 0 ? NULL : "the bound is 0");
    put_figure(row, "bisection_bound", bounds->bisection, bounds->no_bisection);
    bool is_least = mapping->proven || problem_is_met(problem, mapping->congestion),
         is_assumed = network->basis == BASIS_ASSUMED;
    put_bool(row, "optimal", is_least && !is_assumed);
    put_text(row, "optimality",
             !is_least    ? "not known"
             : is_assumed ? "under the assumption"
                          : "proven optimal");
    put_integer(row, "dilation", routed->loads.dilation);
    put_real(row, "hop_bytes", routed->loads.hop_traffic * (double)size);
    put_basis(row, network);
}

void help_mappers(FILE *stream) {
    fputs("\nMappers:\n", stream);
    for (const Mapper *mapper = MAPPERS; mapper->name; mapper++)
        help_entry(stream, mapper->name, mapper->summary);
    fputs("\nPatterns, besides the networks of 'topocast topo --list' that have no switches:\n",
          stream);
    for (const Family *family = TRAFFIC_FAMILIES; family->name; family++)
        help_entry(stream, family->form, family->summary);
    help_entry(stream, BROADCAST_PREFIX "ALGORITHM:P", "what that broadcast sends among P ranks");
}
