#include "bench/commands/hot_collectives.h"

#include <math.h>

#include "bench/commands/collectives.h"
#include "bench/commands/dry_run.h"
#include "bench/measure/collective.h"
#include "bench/measure/context.h"
#include "bench/measure/measured_columns.h"
#include "bench/measure/setup.h"
#include "collectives/choice.h"
#include "collectives/operations/operation.h"
#include "runtime/agree.h"

enum { CANDIDATES = 3 /* of the cost model's best, beside the library's own */ };

/* One kind of call. The groups that made it are timed at once, as far as they are disjoint. */
typedef struct {
    int operation; /* in OPERATIONS, or -1 after the last */
    int ranks, root, leader;
    int64_t size;
} Hot;

typedef struct {
    int group, position; /* the group is -1 for a rank in none */
} Seat;

static bool seat_group(const Value *members, int number, int ranks, const Hot *hot, Seat *seats) {
    int count = 0;
    for (const Value *member = value_first(members); member; member = member->next, count++) {
        double rank = value_as_number(member);
        if (!(rank >= 0 && rank < ranks) || seats[(int)rank].group >= 0)
            return false;
    }
    int position = 0;
    for (const Value *member = value_first(members); member && count == hot->ranks;
         member = member->next)
        seats[(int)value_as_number(member)] = (Seat){number, position++};
    return count == hot->ranks;
}

static bool read_hot(const Value *entry, int ranks, Hot *hot, Seat *seats, Error *error) {
    *hot = (Hot){.operation = -1, .leader = -1};
    if (!entry)
        return true;
    const Operation *operation = operation_find(value_text(entry, "operation"));
    double size = value_number(entry, "size"), count = value_number(entry, "ranks"),
           root = value_number(entry, "root");
    if (!operation || !(size >= 1 && size <= 0x1p40 && count <= ranks && root >= 0 && root < count))
        return FAIL_INPUT(error, "one of its collectives is damaged");
    *hot = (Hot){operation_number(operation), (int)count, (int)root, -1, (int64_t)size};
    for (int rank = 0; rank < ranks; rank++)
        seats[rank] = (Seat){-1, 0};
    int number = 0;
    for (const Value *group = value_first(value_find(entry, "groups")); group; group = group->next)
        if (seat_group(group, number++, ranks, hot, seats) && hot->leader < 0)
            hot->leader = (int)value_as_number(value_first(group));
    return hot->leader >= 0 || FAIL_INPUT(error, "one of its collectives has no communicator");
}

static void do_nothing(const TimedOperation *timed, char *buffer) {
    (void)timed, (void)buffer;
}

typedef struct {
    Session *session;
    const Hot *hot;
    Communicator communicator; /* not open on a rank in no group */
    Collective collective;
    Elements elements;
} Trial;

/* An algorithm that does not apply to some group is left out. */
static bool add_candidate(Trial *t, const Algorithm *algorithm, Comparison *comparison,
                          Error *error) {
    TimedOperation *timed = comparison_add(comparison, algorithm->name);
    timed->run = do_nothing;
    bool ok = !t->communicator.is_open ||
              timed_collective(timed, &t->communicator, (Runner){algorithm, NULL}, &t->collective,
                               t->elements, error);
    if (agree(t->session->comm, ok, error))
        return true;
    comparison_drop_last(comparison);
    return error->kind != ERROR_RUN;
}

static bool add_run(const Trial *t, const Comparison *comparison, Results *results, Runs *runs,
                    Error *error) {
    Results run = *results;
    run.context = value_root(&results->pool, VALUE_OBJECT);
    run.rows = value_root(&results->pool, VALUE_LIST);
    run.notes = run.warnings = NULL;
    for (const Value *fact = results->context->first; fact; fact = fact->next)
        put_value(run.context, fact->key, fact);
    describe_collective(&run, &t->session->job, &t->collective, t->elements);
    for (const TimedOperation *timed = comparison->operations;
         timed < comparison->operations + comparison->count; timed++) {
        Value *row = put_object(run.rows, NULL);
        put_text(row, "algo", timed->name.text);
        put_text(row, "mapper", "identity");
        put_size(row, "size", comparison->size);
        put_integer(row, "ranks", t->hot->ranks);
        put_measured_columns(&run, row, comparison, timed, 0, NULL, 0);
    }
    return (!results->pool.failed || FAIL_RUN(error, "out of memory")) &&
           VECTOR_PUSH(
               runs, error,
               (SavedRun){"the profile", t->collective.operation->name, run.context, run.rows});
}

static bool compare_candidates(Trial *t, Results *results, Runs *runs, Error *error) {
    Session *session = t->session;
    const Operation *operation = t->collective.operation;
    Ranking ranking = {0};
    if (!agree(session->comm,
               session->rank != t->hot->leader || rank_algorithms(&t->collective, &ranking, error),
               error))
        return false;
    MPI_Bcast(&ranking, sizeof ranking, MPI_BYTE, t->hot->leader, session->comm);
    Comparison comparison;
    bool ok = agree(session->comm,
                    comparison_create(session, collective_size(&t->collective), CANDIDATES + 1,
                                      &comparison, error),
                    error) &&
              add_candidate(t, algorithm_find(operation, "mpi"), &comparison, error);
    for (int i = 0; ok && i < min_int(ranking.count, CANDIDATES); i++)
        ok = add_candidate(t, &operation->algorithms[ranking.fastest[i].algorithm], &comparison,
                           error);
    ok = ok && comparison_measure(&comparison, error) && comparison_all_valid(&comparison, error) &&
         agree(session->comm, session->rank > 0 || add_run(t, &comparison, results, runs, error),
               error);
    comparison_free(&comparison);
    return ok;
}

/* A reduction is timed as a sum of floats, or of bytes where its size is no multiple of four. */
static bool measure_hot(Session *session, const Hot *hot, Seat seat, Results *results, Runs *runs,
                        Error *error) {
    const Operation *operation = OPERATIONS[hot->operation];
    Trial t = {session, hot,
               .collective = communicator_collective(&session->communicator, operation)};
    MPI_Comm comm;
    MPI_Comm_split(session->comm, seat.group < 0 ? MPI_UNDEFINED : seat.group, seat.position,
                   &comm);
    bool ok = comm == MPI_COMM_NULL ||
              communicator_open(comm, &session->network, session->job.identity[session->rank],
                                session->communicator.numa[session->rank], &t.communicator, error);
    if (ok && comm != MPI_COMM_NULL) {
        t.communicator.has_tried_sharing = !session->platform->has_processors;
        t.collective = communicator_collective(&t.communicator, operation);
    }
    ok = ok && (!operation->combines ||
                elements_find(hot->size % 4 ? "uint8" : "float", "sum", &t.elements, error));
    t.collective.element = t.elements.type ? t.elements.type->bytes : 1;
    t.collective.root = hot->root;
    t.collective.model = session->model;
    ok = agree(session->comm, ok && set_size(&t.collective, hot->size, error), error) &&
         session_check_memory(session, comm == MPI_COMM_NULL ? 0 : collective_bytes(&t.collective),
                              error) &&
         compare_candidates(&t, results, runs, error);
    communicator_close(&t.communicator);
    if (comm != MPI_COMM_NULL)
        MPI_Comm_free(&comm);
    return ok;
}

static bool read_profile(const char *path, int ranks, Pool *pool, const Value **first,
                         Error *error) {
    SavedRun profile;
    return saved_run_read(path, pool, &profile, error) &&
           (value_number(profile.context, "ranks") == ranks ||
            FAIL_INPUT(
                error,
                "%s is of %.0f ranks, and this job has %d; launch tune as the program was launched",
                path, value_number(profile.context, "ranks"), ranks)) &&
           ((*first = value_first(value_find(profile.context, "collectives"))) ||
            FAIL_INPUT(error, "%s: the program calls none of the collectives that can be tuned",
                       path));
}

bool hot_collectives_measure(const Options *options, const char *profile, Results *results,
                             Runs *runs, Error *error) {
    Session session;
    Pool pool = {0};
    const Value *entry = NULL;
    bool ok = session_open(options, &session, results, error), is_first = session.rank == 0;
    Seat *seats = POOL_ARRAY(&pool, Seat, session.ranks), seat;
    ok = ok &&
         agree(session.comm,
               pool_ready(&pool, error) &&
                   (!is_first || read_profile(profile, session.ranks, &pool, &entry, error)),
               error) &&
         context_describe(&session, "Tuning for a profile", results, error);
    for (Hot hot = {0}; ok; entry = entry ? entry->next : NULL) {
        ok = agree(session.comm,
                   !is_first || read_hot(entry, session.ranks, &hot, seats, error) ||
                       FAIL_IN(error, "%s", profile),
                   error);
        MPI_Bcast(&hot, sizeof hot, MPI_BYTE, 0, session.comm);
        if (!ok || hot.operation < 0)
            break;
        MPI_Scatter(seats, sizeof seat, MPI_BYTE, &seat, sizeof seat, MPI_BYTE, 0, session.comm);
        ok = measure_hot(&session, &hot, seat, results, runs, error);
    }
    pool_free(&pool);
    session_close(&session);
    return ok;
}

bool hot_collectives_predict(const Options *options, const char *path, Results *results,
                             Error *error) {
    SavedRun profile;
    DryRun run = {0};
    bool ok = saved_run_read(path, &results->pool, &profile, error) &&
              dry_run_open(options,
                           value_number(profile.context, "ranks") <= RANK_LIMIT
                               ? (int)value_number(profile.context, "ranks")
                               : 0,
                           "Tuning for a profile", &run, results, error);
    for (const Value *hot = ok ? value_first(value_find(profile.context, "collectives")) : NULL;
         hot; hot = hot->next) {
        double size = value_number(hot, "size"), ranks = value_number(hot, "ranks"),
               bytes = size *
                       (is_among(value_text(hot, "operation"), "allgather alltoall") ? ranks : 1);
        for (int candidate = 0; candidate <= CANDIDATES && bytes >= 0 && bytes < 0x1p50;
             candidate++) {
            Value *row = put_object(results->rows, NULL);
            put_text(row, "operation", value_text(hot, "operation"));
            put_size(row, "size", (int64_t)size);
            put_integer(row, "candidate", candidate);
            dry_run_row(&run, row,
                        log2(ranks) * run.model.latency + 2 * bytes / run.model.bandwidth,
                        (int64_t)(3 * bytes));
        }
    }
    dry_run_close(&run, results);
    return ok;
}
