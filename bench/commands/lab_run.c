#include "bench/commands/lab_run.h"

#include <math.h>
#include <string.h>

#include "bench/commands/collectives.h"
#include "bench/commands/mappings.h"
#include "bench/lab/student_code.h"
#include "bench/lab/trace.h"
#include "bench/measure/collective.h"
#include "bench/measure/context.h"
#include "bench/measure/measured_columns.h"
#include "bench/measure/neighbours.h"
#include "bench/measure/setup.h"
#include "bench/networks.h"
#include "runtime/agree.h"

static const char *const COLUMNS[] = {"algo",     "shape",        "valid",   "median_us",
                                      "limit_us", "routed",       "counted", "timed",
                                      "bound",    "busiest_link", NULL};

static const Flag MESSAGE_FLAG = {
    .name = "size",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .fallback = "256K",
    .least = 1,
    .most = 64 << 20,
    .help = "of the message, or of one edge (default 256K)",
};

const Flag LAB_RUN_FLAGS =
    FLAG_GROUP_OF(&MESSAGE_FLAG, &ROOT_FLAG, &SESSION_FLAGS, &METHOD_FLAGS, &LINKS_FLAG, &SVG_FLAG);

/* The comparison holds the student's operation, and then ours. */
typedef struct {
    Session session;
    StudentCode code;
    Comparison comparison;
    int size;
    Sent *sent;  /* on rank 0, by [sender][receiver] */
    Loads loads; /* of those, in bytes */
    Drawing drawing;
    Pool pool;
} Trial;

/* The messages are noted in a run of their own, which is not timed. */
static bool measure(Trial *t, Error *error) {
    Session *session = &t->session;
    const TimedOperation *timed = &t->comparison.operations[0];
    int ranks = session->ranks;
    Sent *own = POOL_ARRAY(&t->pool, Sent, ranks);
    char *buffer = POOL_ARRAY(&t->pool, char, timed->bytes);
    t->sent = POOL_ARRAY(&t->pool, Sent, session->rank == 0 ? ranks * ranks : 0);
    if (!agree(session->comm, pool_ready(&t->pool, error), error) ||
        !comparison_measure(&t->comparison, error))
        return false;
    trace_start(session->comm, own);
    watchdog_watch(&session->watchdog, timed, t->size);
    watchdog_run(&session->watchdog, timed, buffer);
    watchdog_watch(&session->watchdog, NULL, 0);
    trace_stop();
    MPI_Gather(own, 2 * ranks, MPI_DOUBLE, t->sent, 2 * ranks, MPI_DOUBLE, 0, session->comm);
    bool ok = session->rank > 0 || loads_create(&session->network, &t->loads, error);
    for (int pair = 0; ok && session->rank == 0 && pair < ranks * ranks; pair++)
        ok = loads_add(&t->loads, session->job.identity[pair / ranks],
                       session->job.identity[pair % ranks], t->sent[pair].bytes, error);
    return agree(session->comm, ok, error);
}

static Value *add_row(const Trial *t, int index, const char *chosen, Results *results) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "algo", t->comparison.operations[index].name.text);
    put_text(row, "chosen", chosen);
    put_size(row, "size", t->size);
    put_integer(row, "ranks", t->session.ranks);
    return row;
}

static void put_limit(Value *row, double limit) {
    put_figure(row, "limit_us", 1e6 * limit,
               limit > 0 ? NULL : "the network states no rate, or has one host");
}

static Value *add_students_row(const Trial *t, double bound, double limit, Results *results) {
    const Network *network = &t->session.network;
    Value *row = add_row(t, 0, NULL, results);
    double messages = 0;
    for (int pair = 0; pair < t->session.ranks * t->session.ranks; pair++)
        messages += t->sent[pair].messages;
    put_real(row, "transfers", messages);
    if (messages > 0)
        put_routed(row, network, t->loads.traffic, t->size,
                   &(HashedLoad){.mean = congestion(network, t->loads.traffic, NULL) / t->size});
    else
        put_missing(row, "routed",
                    "no MPI_Send, MPI_Ssend, MPI_Isend, MPI_Issend or MPI_Sendrecv was seen");
    put_real(row, "bound", bound);
    put_limit(row, limit);
    put_measured_columns(results, row, &t->comparison, &t->comparison.operations[0], limit,
                         t->loads.traffic, t->size);
    return row;
}

/* It comes last, so that --svg shows it. */
static Value *draw_students(const Trial *t) {
    return drawing_add(&t->drawing, t->comparison.operations[0].name.text, "routed",
                       t->loads.traffic, t->size);
}

static bool report_broadcast(Trial *t, const Algorithm *ours, const Collective *collective,
                             Results *results, Error *error) {
    const Job *job = &t->session.job;
    CollectiveBounds bounds;
    Plan plan = {0};
    bool ok = collective_bounds_find(job, collective, &bounds, error) &&
              plan_create(ours, collective, &bounds, &plan, error) &&
              drawing_open_for(results, job, &t->drawing, error) &&
              plan_draw(&t->drawing, "auto", &plan, job, collective, error);
    if (ok) {
        double limit = limit_seconds(collective, &bounds);
        Value *row = add_students_row(t, bounds.bound, limit, results);
        Label shapes = broadcast_shapes(t->sent, job->ranks, collective->root, t->size,
                                        value_number(row, "timed"));
        put_text(row, "shape", shapes.text[0] ? shapes.text : "other");
        row = add_row(t, 1, ours->name, results);
        put_plan(row, &plan, collective, &bounds);
        put_measured_columns(results, row, &t->comparison, &t->comparison.operations[1], limit,
                             plan.analysis.loads.traffic, t->size);
        drawing_add_root(&t->drawing, draw_students(t), collective->placement[collective->root]);
    }
    plan_free(&plan);
    collective_bounds_free(&bounds);
    return ok;
}

static bool try_broadcast(const Options *options, Trial *t, const char *name, Results *results,
                          Error *error) {
    Session *session = &t->session;
    Collective collective = communicator_collective(&session->communicator, &BCAST);
    Elements elements;
    Runner ours = {0};
    collective.model = session->model;
    results->command = BCAST.name;
    return agree(session->comm,
                 read_collective(options, &session->job, &collective, &elements, error) &&
                     set_size(&collective, t->size, error),
                 error) &&
           context_describe(session, BCAST.title, results, error) &&
           timed_student_broadcast(comparison_add(&t->comparison, name), &t->code, t->size,
                                   collective.root, session->comm, error) &&
           algorithm_resolve(algorithm_find(&BCAST, "auto"), &collective, session->comm,
                             &ours.algorithm, error) &&
           timed_collective(comparison_add(&t->comparison, "auto"), &session->communicator, ours,
                            &collective, elements, error) &&
           measure(t, error) &&
           agree(session->comm,
                 session->rank > 0 ||
                     report_broadcast(t, ours.algorithm, &collective, results, error),
                 error);
}

static bool report_halo(Trial *t, const RoutedMapping *best, const MappingProblem *problem,
                        Results *results, Error *error) {
    double rate = t->session.network.rate,
           limit = rate > 0 ? 8.0 * t->size / rate * problem->bounds->fractional : 0;
    put_text(add_students_row(t, problem->bounds->best, limit, results), "shape",
             is_halo_shape(t->sent, t->session.ranks, t->size) ? "halo" : "other");
    Value *row = put_object(results->rows, NULL);
    put_text(row, "algo", best->mapper);
    put_size(row, "size", t->size);
    put_integer(row, "ranks", t->session.ranks);
    put_mapping(row, best, problem, t->size);
    put_limit(row, limit);
    put_measured_columns(results, row, &t->comparison, &t->comparison.operations[1], limit,
                         best->loads.traffic, 1);
    put_text(results->context, "pattern", problem->pattern->name.text);
    bool ok = mapping_open_drawing(results, problem, &t->drawing, error) &&
              mapping_draw(&t->drawing, best, problem, error);
    draw_students(t);
    return ok;
}

/* Ours is the same exchange, with the ranks where the mapper `best` puts them. */
static bool race_halo(Trial *t, const RoutedMapping *best, const MappingProblem *problem,
                      Results *results, Error *error) {
    Session *session = &t->session;
    Topology topology;
    MPI_Bcast(best->mapping.placement, session->ranks, MPI_INT, 0, session->comm);
    if (!topology_create(session->comm, &session->job, problem->pattern, best->mapping.placement,
                         TOPOLOGY_PLAIN, &topology, error))
        return false;
    Channel channel = channel_open(topology.comm);
    bool ok = agree(session->comm,
                    timed_exchange(comparison_add(&t->comparison, "best"), problem->pattern,
                                   t->size, &topology, &channel, error),
                    error) &&
              measure(t, error) &&
              agree(session->comm,
                    session->rank > 0 || report_halo(t, best, problem, results, error), error);
    comparison_drop_last(&t->comparison);
    channel_close(&channel);
    topology_free(&topology);
    return ok;
}

static bool try_halo(const Options *options, Trial *t, const char *name, Results *results,
                     Error *error) {
    Session *session = &t->session;
    int sides[2] = {(int)sqrt(session->ranks)};
    while (session->ranks % sides[0] != 0)
        sides[0]--;
    sides[1] = session->ranks / sides[0];
    if (sides[0] < 3)
        return FAIL_INPUT(error,
                          "a halo exchange needs a grid of at least 3 by 3, and %d ranks make "
                          "none; try 9, 12 or 16",
                          session->ranks);
    Pattern pattern;
    Bounds bounds = {0};
    RoutedMapping best = {0};
    MappingProblem problem = read_mapping_problem(options);
    problem.pattern = &pattern;
    problem.job = &session->job;
    problem.bounds = &bounds;
    results->command = "exchange";
    bool ok = pattern_load(label_format("torus:%dx%d", sides[1], sides[0]).text, &pattern, error) &&
              (session->rank > 0 ? mapping_create(&problem, &best.mapping, error)
                                 : bounds_compute(&pattern, &session->job, &bounds, error) &&
                                       mapping_solve("best", &problem, &best, error));
    ok = agree(session->comm, ok, error) &&
         context_describe(session, label_format("Exchange of %s", pattern.name.text).text, results,
                          error) &&
         timed_student_halo(comparison_add(&t->comparison, name), &t->code, t->size, sides,
                            session->comm, error) &&
         race_halo(t, &best, &problem, results, error);
    routed_mapping_free(&best);
    bounds_free(&bounds);
    pattern_free(&pattern);
    return ok;
}

bool run_student_code(const Options *options, const char *path, Results *results, Error *error) {
    Trial t = {.size = (int)option_int64(options, &MESSAGE_FLAG)};
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    results->columns = COLUMNS;
    bool ok = session_open(options, &t.session, results, error) &&
              (t.session.job.launched <= TRACED_RANK_LIMIT ||
               FAIL_LIMIT(error, "lab run takes at most %d ranks", TRACED_RANK_LIMIT)) &&
              student_code_load(path, t.session.comm, &t.code, error) &&
              agree(t.session.comm, comparison_create(&t.session, t.size, 2, &t.comparison, error),
                    error) &&
              (t.code.broadcast ? try_broadcast : try_halo)(options, &t, name, results, error) &&
              comparison_all_valid(&t.comparison, error);
    put_integer(results->context, "variant", t.code.variant);
    drawing_close(&t.drawing);
    loads_free(&t.loads);
    comparison_free(&t.comparison);
    pool_free(&t.pool);
    session_close(&t.session);
    return ok;
}
