/* exchange: times a neighbour exchange under each mapper's placement, and checks every byte. */
#include "bench/commands/dry_run.h"
#include "bench/commands/mappings.h"
#include "bench/commands/table.h"
#include "bench/measure/context.h"
#include "bench/measure/measured_columns.h"
#include "bench/measure/neighbours.h"
#include "bench/measure/setup.h"
#include "bench/measure/size_loop.h"
#include "bench/networks.h"
#include "runtime/agree.h"

static const char *const COLUMNS[] = {"size",      "mapper",      VIA_COLUMN,        MARK_COLUMN,
                                      "median_us", SPREAD_COLUMN, "routed",          "counted",
                                      "timed",     "bound",       "bisection_bound", NULL};

static const Flag COMMUNICATOR_FLAG = {
    .name = "communicator",
    .argument = "auto|cartesian|graph|distributed|all",
    .type = FLAG_CHOICE,
    .fallback = "auto",
    .help = "the kind of MPI topology; auto is cartesian for grids",
};
static const Flag METHOD_FLAG = {
    .name = "method",
    .argument = "p2p|neighbor|all",
    .type = FLAG_CHOICE,
    .fallback = "p2p",
    .help = "point-to-point, or the neighbourhood collective",
};

/* In the order of the flags' choices. */
enum {
    COMMUNICATOR_AUTO,
    COMMUNICATOR_CARTESIAN,
    COMMUNICATOR_GRAPH,
    COMMUNICATOR_DISTRIBUTED,
    COMMUNICATOR_ALL
};
enum { METHOD_P2P, METHOD_NEIGHBOR, METHOD_ALL };
static const char *const METHOD_NAMES[] = {"p2p", "neighbor"};
static const char *const TOPOLOGY_NAMES[] = {[TOPOLOGY_CARTESIAN] = "cartesian",
                                             [TOPOLOGY_GRAPH] = "graph",
                                             [TOPOLOGY_DISTRIBUTED] = "distributed",
                                             [TOPOLOGY_PLAIN] = "plain"};

/* One mapper's placement, as one kind of communicator. */
typedef struct {
    const RoutedMapping *routed;
    TopologyKind kind;
    Topology topology;
    Channel channel;
} Arrangement;

typedef struct {
    Session *session;
    Pattern pattern;
    Bounds bounds; /* on rank 0, like the mappings' loads */
    MappingProblem problem;
    WordList mappers;
    RoutedMapping mappings[WORD_LIST_LIMIT];
    bool uses_kind[TOPOLOGY_KINDS];
    int first_method, methods;
    int arrangement_count;
    Arrangement arrangements[TOPOLOGY_KINDS * WORD_LIST_LIMIT];
} Run;

static bool share_pattern(const Options *options, Run *run, Error *error) {
    MPI_Comm comm = run->session->comm;
    Pattern *pattern = &run->pattern;
    bool first = run->session->rank == 0;
    bool ok = option_require(options, &PATTERN_FLAG, "torus:4x4", error);
    if (ok && first)
        ok = open_pattern(option_text(options, &PATTERN_FLAG), pattern, error);
    if (!agree(comm, ok, error))
        return false;
    Pattern sent = *pattern;
    MPI_Bcast(&sent, sizeof sent, MPI_BYTE, 0, comm);
    if (!first) {
        *pattern = sent;
        pattern->notes = (CharVector){0};
        pattern->arcs.items = calloc((size_t)sent.arcs.count + 1, sizeof(Edge));
        ok = pattern->arcs.items || FAIL_RUN(error, "out of memory");
    }
    if (!agree(comm, ok, error))
        return false;
    broadcast_bytes(pattern->arcs.items, sent.arcs.count * (int64_t)sizeof(Edge), 0, comm);
    const Job *job = &run->session->job;
    if (pattern->ranks == job->launched)
        return agree(comm, pattern_keep(pattern, job->launched_as, job->ranks, error), error);
    return pattern->ranks == job->ranks ||
           FAIL_INPUT(error,
                      "the pattern %s has %d ranks, but the job has %d; launch %d, or choose "
                      "another pattern",
                      pattern->name.text, pattern->ranks, run->session->ranks, pattern->ranks);
}

static bool read_choices(const Options *options, Run *run, Error *error) {
    int communicator = option_int(options, &COMMUNICATOR_FLAG),
        method = option_int(options, &METHOD_FLAG);
    const char *no_topologies = run->session->platform->no_topologies;
    if (no_topologies) {
        run->uses_kind[TOPOLOGY_PLAIN] = true;
        run->methods = 1;
        return (communicator == COMMUNICATOR_AUTO && method == METHOD_P2P) ||
               FAIL_INPUT(error, "%s; leave out --communicator and --method", no_topologies);
    }
    if (communicator == COMMUNICATOR_AUTO)
        communicator = topology_obstacle(&run->pattern, TOPOLOGY_CARTESIAN)
                           ? COMMUNICATOR_DISTRIBUTED
                           : COMMUNICATOR_CARTESIAN;
    for (TopologyKind kind = TOPOLOGY_CARTESIAN; kind <= TOPOLOGY_DISTRIBUTED; kind++) {
        bool named = communicator == COMMUNICATOR_CARTESIAN + (int)kind;
        const char *obstacle = topology_obstacle(&run->pattern, kind);
        if (named && obstacle)
            return FAIL_INPUT(error, "--communicator: %s %s; use distributed",
                              run->pattern.name.text, obstacle);
        run->uses_kind[kind] = named || (communicator == COMMUNICATOR_ALL && !obstacle);
    }
    run->first_method = method == METHOD_ALL ? METHOD_P2P : method;
    run->methods = method == METHOD_ALL ? 2 : 1;
    return true;
}

/* Rank 0 runs the mapper, and every rank then builds the communicators. */
static bool arrange(Run *run, int index, Error *error) {
    const Session *session = run->session;
    RoutedMapping *routed = &run->mappings[index];
    bool ok;
    if (session->rank == 0) {
        ok = mapping_solve(run->mappers.word[index], &run->problem, routed, error);
    } else {
        routed->mapper = run->mappers.word[index];
        ok = mapping_create(&run->problem, &routed->mapping, error);
    }
    if (!agree(session->comm, ok, error))
        return false;
    MPI_Bcast(routed->mapping.placement, session->ranks, MPI_INT, 0, session->comm);
    for (TopologyKind kind = 0; kind < TOPOLOGY_KINDS; kind++) {
        if (!run->uses_kind[kind])
            continue;
        Topology topology;
        if (!topology_create(session->comm, &session->job, &run->pattern, routed->mapping.placement,
                             kind, &topology, error))
            return false;
        run->arrangements[run->arrangement_count++] =
            (Arrangement){routed, kind, topology, channel_open(topology.comm)};
    }
    return true;
}

static void add_rows(const Run *run, const Comparison *comparison, Results *results) {
    const Network *network = &run->session->network;
    /* A real fabric may split a message over several paths, so the bound is not rounded up. */
    double limit = network->rate > 0
                       ? 8 * (double)comparison->size / network->rate * run->bounds.fractional
                       : 0;
    for (int i = 0; i < comparison->count; i++) {
        const Arrangement *arrangement = &run->arrangements[i / run->methods];
        const char *communicator = TOPOLOGY_NAMES[arrangement->kind],
                   *method = METHOD_NAMES[run->first_method + i % run->methods];
        Value *row = put_object(results->rows, NULL);
        put_text(row, "mapper", arrangement->routed->mapper);
        put_size(row, "size", comparison->size);
        put_integer(row, "ranks", run->session->ranks);
        put_text(row, "communicator", communicator);
        put_text(row, "method", method);
        put_mapping(row, arrangement->routed, &run->problem, comparison->size);
        put_figure(row, "limit_us", 1e6 * limit,
                   network->rate > 0 ? NULL : "the network states no rate; give --link-rate");
        put_measured_columns(results, row, comparison, &comparison->operations[i], limit,
                             arrangement->routed->loads.traffic, 1);
    }
}

static bool measure_size(void *context, int64_t size, Results *results, Error *error) {
    Run *run = context;
    Comparison comparison;
    int count = run->arrangement_count * run->methods;
    bool ok = comparison_create(run->session, size, count, &comparison, error);
    for (int i = 0; ok && i < count; i++) {
        Arrangement *arrangement = &run->arrangements[i / run->methods];
        int method = run->first_method + i % run->methods;
        Label name = label_format("exchange (%s, %s, %s)", arrangement->routed->mapper,
                                  TOPOLOGY_NAMES[arrangement->kind], METHOD_NAMES[method]);
        ok = timed_exchange(comparison_add(&comparison, name.text), &run->pattern, size,
                            &arrangement->topology,
                            method == METHOD_P2P ? &arrangement->channel : NULL, error);
    }
    ok = agree(run->session->comm, ok, error);
    if (ok)
        ok = comparison_measure(&comparison, error);
    if (ok && run->session->rank == 0)
        add_rows(run, &comparison, results);
    ok = ok && comparison_all_valid(&comparison, error);
    comparison_free(&comparison);
    return ok;
}

static bool draw(const Run *run, Results *results, Error *error) {
    Drawing drawing = {0};
    bool ok =
        run->session->rank > 0 || mapping_open_drawing(results, &run->problem, &drawing, error);
    for (int i = 0; ok && run->session->rank == 0 && i < run->mappers.count; i++)
        ok = mapping_draw(&drawing, &run->mappings[i], &run->problem, error);
    drawing_close(&drawing);
    return agree(run->session->comm, ok, error);
}

static int64_t largest_buffer(const Run *run) {
    int64_t most = 0;
    for (int i = 0; i < run->arrangement_count; i++) {
        int64_t bytes = exchange_bytes(&run->pattern, run->session->method.largest_size,
                                       run->arrangements[i].topology.rank);
        if (bytes > most)
            most = bytes;
    }
    return most;
}

/* Each step fails on all ranks or none. */
static bool prepare(const Options *options, Run *run, Error *error) {
    const Session *session = run->session;
    if (!share_pattern(options, run, error))
        return false;
    run->mappers = option_words(options, &MAPPER_FLAG);
    run->problem = read_mapping_problem(options);
    run->problem.pattern = &run->pattern;
    run->problem.job = &session->job;
    run->problem.bounds = &run->bounds;
    bool ok = read_choices(options, run, error);
    if (ok && session->rank == 0)
        ok = bounds_compute(&run->pattern, &session->job, &run->bounds, error);
    if (!agree(session->comm, ok, error))
        return false;
    for (int i = 0; i < run->mappers.count; i++)
        if (!arrange(run, i, error))
            return false;
    return session_check_memory(session, largest_buffer(run), error);
}

static bool measure(Run *run, Results *results, Error *error) {
    results->columns = COLUMNS;
    note_pattern(results, &run->pattern);
    put_text(results->context, "pattern", run->pattern.name.text);
    Label work = label_format("Exchange of %s", run->pattern.name.text);
    if (!context_describe(run->session, work.text, results, error))
        return false;
    if (!draw(run, results, error))
        return false;
    return size_loop_run(run->session, measure_size, run, results, error);
}

static bool run_exchange(Options *options, Results *results, Error *error) {
    Session session;
    Run run = {.session = &session};
    bool ok = session_open(options, &session, results, error);
    if (ok)
        ok = prepare(options, &run, error);
    if (ok)
        ok = measure(&run, results, error);

    for (int i = 0; i < run.arrangement_count; i++) {
        channel_close(&run.arrangements[i].channel);
        topology_free(&run.arrangements[i].topology);
    }
    for (int i = 0; i < run.mappers.count; i++)
        routed_mapping_free(&run.mappings[i]);
    bounds_free(&run.bounds);
    pattern_free(&run.pattern);
    session_close(&session);
    return ok;
}

const Command EXCHANGE_COMMAND = {
    .name = "exchange",
    .usage = "--pattern PATTERN [FLAGS]",
    .summary = "Measure a neighbour exchange, with its congestion beside the bound",
    .example = "mpiexec -n 16 topocast exchange --pattern torus:4x4 --mapper identity,random",
    .flags = {&PATTERN_FLAG, &MAPPER_FLAG, &EFFORT_FLAG, &SIZES_FLAG, &COMMUNICATOR_FLAG,
              &METHOD_FLAG, &RUN_FLAGS, &OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_exchange,
    .dry_run = dry_run_exchange,
    .more_help = help_mappers,
};
