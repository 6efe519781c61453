/* congest: times canaries alone and beside congestors, and holds that against fair sharing. */
#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "base/units.h"
#include "bench/commands/dry_run.h"
#include "bench/commands/table.h"
#include "bench/congest/canaries.h"
#include "bench/congest/congestors.h"
#include "bench/congest/sharing.h"
#include "bench/measure/context.h"
#include "bench/measure/setup.h"
#include "bench/networks.h"
#include "collectives/cost.h"
#include "runtime/agree.h"

#define UNAFFECTED 1.15
#define UNFAIR 1.5   /* times the predicted impact */
#define SETTLING 0.1 /* of --time, for the queues to fill */
enum { LINKS_NAMED = 16 };

static const char *const COLUMNS[] = {"canary",  "congestor",  "isolated_us",      "loaded_us",
                                      "impact",  "impact_p99", "predicted_impact", "shared",
                                      "verdict", NULL};

static const Flag CANARY_FLAG = {
    .name = "canary",
    .argument = "A,B",
    .type = FLAG_WORDS,
    .fallback = CANARY_NAMES,
    .help = "latency, bandwidth, allreduce, OPERATION:ALGORITHM or exchange:PATTERN",
};

static const Flag CONGESTOR_FLAG = {
    .name = "congestor",
    .argument = "A,B",
    .type = FLAG_WORDS,
    .fallback = CONGESTOR_NAMES,
    .help = "alltoall, incast, broadcast, or a pattern",
};

static const Flag CANARY_NODES_FLAG = {
    .name = "canary-nodes",
    .argument = "HOSTS",
    .type = FLAG_TEXT,
    .help = "the canaries' hosts (default: a fifth, drawn by --seed)",
};

static const Flag CANARY_SIZE_FLAG = {
    .name = "size",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .fallback = "128K",
    .least = 1,
    .most = 256 << 20,
    .help = "of a canary's message, but for latency and allreduce (default 128K)",
};

static const Flag CONGESTOR_SIZE_FLAG = {
    .name = "congestor-size",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .fallback = "128K",
    .least = 1,
    .most = 16 << 20,
    .help = "of a congestor's (default 128K)",
};

static const Flag CANARY_TIME_FLAG = {
    .name = "time",
    .argument = "TIME",
    .type = FLAG_DURATION,
    .fallback = "1s",
    .help = "for each timing of a canary (default 1s)",
};

static const Flag LIMIT_FLAG = {
    .name = "limit",
    .argument = "TIME",
    .type = FLAG_DURATION,
    .fallback = "30s",
    .help = "after which a row's congestors stop, come what may (default 30s)",
};

/* What needs no MPI. All ranks read the patterns, so their files must be on every host. */
typedef struct {
    const Job *job;
    Model model;
    Teams teams;
    WordList canary_names, congestor_names;
    Canary canaries[WORD_LIST_LIMIT];
    EdgeVector flows[WORD_LIST_LIMIT]; /* of each congestor, between ranks */
    double seconds, limit;
    int congestor_size;
} Experiment;

static bool experiment_read(const Options *options, const Job *job, Model model, Experiment *e,
                            Error *error) {
    *e = (Experiment){job,
                      model,
                      .canary_names = option_words(options, &CANARY_FLAG),
                      .congestor_names = option_words(options, &CONGESTOR_FLAG),
                      .seconds = option_real(options, &CANARY_TIME_FLAG),
                      .limit = option_real(options, &LIMIT_FLAG),
                      .congestor_size = (int)option_int64(options, &CONGESTOR_SIZE_FLAG)};
    bool ok = (e->seconds > 0 || FAIL_INPUT(error, "--time must be above 0")) &&
              teams_create(job, option_text(options, &CANARY_NODES_FLAG),
                           (uint64_t)option_int64(options, &SEED_FLAG), &e->teams, error);
    for (int i = 0; ok && i < e->canary_names.count; i++)
        ok = canary_read(e->canary_names.word[i], option_int64(options, &CANARY_SIZE_FLAG),
                         &e->teams.canaries, &e->canaries[i], error);
    for (int i = 0; ok && i < e->congestor_names.count; i++) {
        const char *name = e->congestor_names.word[i];
        Pattern pattern = {0};
        ok = (is_congestor_kind(name) || pattern_load(name, &pattern, error) ||
              (strpbrk(name, ":./")
                   ? FAIL_IN(error, "--congestor")
                   : FAIL_INPUT(
                         error,
                         "--congestor: '%.60s' is neither a pattern nor one of " CONGESTOR_NAMES
                         "%s",
                         name, spelling_hint(name, CONGESTOR_NAMES).text))) &&
             congestor_flows(name, &pattern, &e->teams.congestors, &e->flows[i], error);
        pattern_free(&pattern);
    }
    return ok;
}

static void experiment_free(Experiment *e) {
    for (int i = 0; i < WORD_LIST_LIMIT; i++) {
        pattern_free(&e->canaries[i].pattern);
        free(e->flows[i].items);
    }
    pool_free(&e->teams.pool);
}

/* A canary that does not fill the links when alone has that much time to spare. */
static double predicted_impact(const Experiment *e, const Sharing *sharing, const Value *row) {
    double isolated = 1e-6 * value_number(row, "isolated_us") * e->job->network->rate / 8;
    return sharing->alone > 0 ? fmax(1, sharing->loaded / fmax(sharing->alone, isolated)) : 1;
}

static bool put_prediction(const Experiment *e, const Canary *canary, const EdgeVector *congestor,
                           Value *row, Error *error) {
    const Network *network = e->job->network;
    Offer own = {.message = (double)canary->size}, others = {.message = e->congestor_size};
    Sharing sharing = {0};
    bool ok = canary_flows(canary, &e->teams.canaries, e->job, e->model, &own.flows, error);
    for (const Edge *flow = congestor->items; ok && flow < congestor->items + congestor->count;
         flow++)
        ok = VECTOR_PUSH(&others.flows, error,
                         (Edge){e->job->identity[flow->from], e->job->identity[flow->to], 1});
    ok = ok && sharing_predict(network, &own, &others, &sharing, error);
    bool is_small = !model_is_long(&e->model, canary->size) && canary->size < 64 << 10;
    put_figure(row, "predicted_impact", predicted_impact(e, &sharing, row),
               is_small && sharing.count > 0
                   ? "a small message waits in queues, whose depth is not known"
                   : NULL);
    put_integer(row, "shared", sharing.count);
    Value *names = put_list(row, "shared_links");
    for (int i = 0; ok && i < min_int(sharing.count, LINKS_NAMED); i++)
        put_text(names, NULL, network_direction_name(network, sharing.shared[i]).text);
    pool_free(&sharing.pool);
    free(own.flows.items);
    free(others.flows.items);
    return ok;
}

static Value *add_row(const Experiment *e, const Canary *canary, int congestor, Results *results) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "canary", canary->name);
    put_text(row, "congestor", e->congestor_names.word[congestor]);
    put_size(row, "size", canary->size);
    return row;
}

static void put_verdict(Results *results, Value *row) {
    double impact = value_number(row, "impact"), predicted = value_number(row, "predicted_impact");
    const Value *first = value_first(value_find(row, "shared_links"));
    put_text(row, "verdict",
             isnan(impact)                 ? NULL
             : impact < UNAFFECTED         ? "unaffected"
             : isnan(predicted)            ? "queued"
             : impact < UNFAIR * predicted ? "full"
                                           : "unfair");
    if (first)
        results_note(results, "%s and %s share %s, above all %s.", value_text(row, "canary"),
                     value_text(row, "congestor"),
                     count_label((int64_t)value_number(row, "shared"), "link").text, first->text);
}

typedef struct {
    Session *session;
    Experiment experiment;
    MPI_Comm noise;            /* the congestors' messages */
    MPI_Comm team;             /* MPI_COMM_NULL but on the canaries */
    Communicator communicator; /* likewise */
} Run;

/* Rank 0 need not be a canary. */
static bool time_canary(Run *run, const TimedOperation *timed, Congestor *congestor,
                        CanaryTimes *times, bool *was_loaded, Error *error) {
    Session *session = run->session;
    const Experiment *e = &run->experiment;
    MPI_Request stop;
    bool ok = true, kept_up = true;
    MPI_Barrier(session->comm);
    double start = clock_now(&session->clock);
    if (run->team != MPI_COMM_NULL) {
        clock_wait_until(&session->clock, start + SETTLING * e->seconds, true);
        ok = canary_time(timed, session, run->team, e->seconds, times, error);
    }
    MPI_Ibarrier(session->comm, &stop);
    if (congestor)
        kept_up = congestor_run(congestor, &stop, &session->clock, start + e->limit);
    MPI_Wait(&stop, MPI_STATUS_IGNORE);
    *was_loaded = !anywhere(session->comm, !kept_up);
    MPI_Bcast(times, sizeof *times, MPI_BYTE, e->teams.canaries.rank[0], session->comm);
    return agree(session->comm,
                 ok && (!watchdog_was_signalled() || FAIL_RUN(error, "stopped by a signal")),
                 error);
}

static bool measure_row(Run *run, const Canary *canary, const TimedOperation *timed,
                        CanaryTimes alone, int index, Results *results, Error *error) {
    const Session *session = run->session;
    const Experiment *e = &run->experiment;
    Congestor congestor;
    CanaryTimes loaded = {0};
    bool was_loaded, ok = agree(session->comm,
                                congestor_create(&e->flows[index], e->congestor_size, run->noise,
                                                 &congestor, error),
                                error) &&
                          time_canary(run, timed, &congestor, &loaded, &was_loaded, error);
    pool_free(&congestor.pool);
    if (ok && session->rank == 0) {
        const char *none =
            was_loaded ? NULL : "the congestors reached --limit before the canary was done";
        Value *row = add_row(e, canary, index, results);
        put_real(row, "isolated_us", 1e6 * alone.mean);
        put_figure(row, "loaded_us", 1e6 * loaded.mean, none);
        put_figure(row, "impact", loaded.mean / alone.mean, none);
        put_real(row, "isolated_p99_us", 1e6 * alone.p99);
        put_figure(row, "loaded_p99_us", 1e6 * loaded.p99, none);
        put_figure(row, "impact_p99", loaded.p99 / alone.p99, none);
        put_integer(row, "repetitions", loaded.runs);
        put_text(row, "source", session->platform->name);
        ok = put_prediction(e, canary, &e->flows[index], row, error);
        put_verdict(results, row);
        ok = ok && results_checkpoint(results, error);
    }
    return agree(session->comm, ok, error);
}

static bool measure_canary(Run *run, const Canary *canary, Results *results, Error *error) {
    TimedOperation timed = {0};
    CanaryTimes alone = {0};
    bool ok = agree(run->session->comm,
                    run->team == MPI_COMM_NULL ||
                        canary_prepare(canary, run->session, &run->communicator, &timed, error),
                    error) &&
              time_canary(run, &timed, NULL, &alone, &(bool){0}, error);
    for (int i = 0; ok && i < run->experiment.congestor_names.count; i++)
        ok = measure_row(run, canary, &timed, alone, i, results, error);
    timed_free(&timed);
    return ok;
}

static void describe_teams(const Experiment *e, Results *results) {
    const Team *canaries = &e->teams.canaries;
    Value *hosts = put_list(results->context, "canary_hosts");
    for (int place = 0; place < canaries->hosts; place++)
        put_text(hosts, NULL,
                 network_node_name(e->job->network, e->job->identity[canaries->rank[place]]).text);
    put_size(results->context, "congestor_size", e->congestor_size);
    results->columns = COLUMNS;
    results_title(results, "%d hosts are canaries, and %d congest with messages of %s.",
                  canaries->hosts, e->teams.congestors.hosts, size_label(e->congestor_size).text);
    results_note(results,
                 "impact is the loaded time over the isolated one, and predicted_impact is what "
                 "fair sharing of the links would give. A fabric is full if it is near that, and "
                 "unfair if it is %g times worse.",
                 UNFAIR);
}

static bool measure(const Options *options, Run *run, Results *results, Error *error) {
    Session *session = run->session;
    Experiment *e = &run->experiment;
    if (!agree(session->comm, experiment_read(options, &session->job, session->model, e, error),
               error) ||
        !context_describe(session, "Congestion", results, error))
        return false;
    describe_teams(e, results);
    int place = team_place(&e->teams.canaries, session->rank);
    MPI_Comm_dup(session->comm, &run->noise);
    MPI_Comm_split(session->comm, place < 0 ? MPI_UNDEFINED : 0, place, &run->team);
    bool ok =
        place < 0 ||
        communicator_open(run->team, &session->network, session->job.identity[session->rank],
                          session->communicator.numa[session->rank], &run->communicator, error);
    run->communicator.has_tried_sharing = !session->platform->has_processors;
    put_bool(results->context, "complete", false);
    Value *complete = results->context->last;
    ok = agree(session->comm, ok, error);
    for (int i = 0; ok && i < e->canary_names.count; i++)
        ok = measure_canary(run, &e->canaries[i], results, error);
    if (!results->pool.failed)
        complete->integer = ok;
    communicator_close(&run->communicator);
    if (place >= 0)
        MPI_Comm_free(&run->team);
    MPI_Comm_free(&run->noise);
    return ok;
}

static bool run_congest(Options *options, Results *results, Error *error) {
    Session session;
    Run run = {.session = &session};
    bool ok =
        session_open(options, &session, results, error) && measure(options, &run, results, error);
    experiment_free(&run.experiment);
    session_close(&session);
    return ok;
}

static bool dry_run_congest(Options *options, Results *results, Error *error) {
    DryRun run;
    Experiment e = {0};
    bool ok = dry_run_open(options, 0, "Congestion", &run, results, error) &&
              experiment_read(options, &run.job, run.model, &e, error);
    for (int i = 0; ok && i < e.canary_names.count * e.congestor_names.count; i++) {
        const Canary *canary = &e.canaries[i / e.congestor_names.count];
        int congestor = i % e.congestor_names.count;
        ok = put_prediction(&e, canary, &e.flows[congestor],
                            add_row(&e, canary, congestor, results), error);
        run.seconds += (1 + (congestor == 0)) * (1 + 2 * SETTLING) * e.seconds;
        run.bytes =
            max_int64(run.bytes, 4 * canary->size + (int64_t)e.congestor_size *
                                                        min_int(e.teams.congestors.hosts, 32));
    }
    if (ok)
        describe_teams(&e, results);
    experiment_free(&e);
    dry_run_close(&run, results);
    return ok;
}

static void warn_of_others(FILE *stream) {
    fputs("\nThe congestors fill links on purpose. On a shared fabric they slow other users' jobs, "
          "so ask the\noperators first.\n",
          stream);
}

const Command CONGEST_COMMAND = {
    .name = "congest",
    .usage = "[FLAGS]",
    .summary = "Time canaries alone and beside congestors. It slows other users of a shared fabric",
    .example = "topocast emulate --network leafspine:4x4x1 -- congest --canary bandwidth",
    .flags = {&CANARY_FLAG, &CONGESTOR_FLAG, &CANARY_NODES_FLAG, &CANARY_SIZE_FLAG,
              &CONGESTOR_SIZE_FLAG, &CANARY_TIME_FLAG, &LIMIT_FLAG, &SESSION_FLAGS, &DRY_RUN_FLAGS,
              &OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_congest,
    .dry_run = dry_run_congest,
    .more_help = warn_of_others,
};
