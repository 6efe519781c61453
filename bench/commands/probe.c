/* probe: measures a network that no file describes, and can hold it to limits. */
#include <math.h>
#include <string.h>

#include "base/saving.h"
#include "bench/commands/bisections.h"
#include "bench/commands/command.h"
#include "bench/measure/context.h"
#include "runtime/agree.h"
#include "topo/formats/hostlist.h"
#include "topo/formats/measured.h"

enum { DEFAULT_ROUNDS = 128, SIZE_MOST = 256 << 20, SLOW_PAIRS_SHOWN = 8 };

static const char *const COLUMNS[] = {"host",     "group",   "latency_us", "bandwidth_gbit",
                                      "relative", "verdict", NULL};

/* Zero means none. */
typedef struct {
    double min_bandwidth, min_relative, max_latency, min_bisection;
    const char *list_path; /* for the hosts that fail */
} Demands;

static Label name_of(const Survey *survey, int host) {
    return network_node_name(&survey->streams.session->network, survey->streams.host[host]);
}

static double median_latency(const Survey *survey, int host, double *scratch) {
    int count = 0;
    for (const Pair *p = survey->pairs.items; p < survey->pairs.items + survey->pairs.count; p++)
        if (p->a == host || p->b == host)
            scratch[count++] = p->latency;
    return summarise(scratch, count).median;
}

/* A pair that is slow alone, though both of its hosts can do better, has a bad link on its way. */
static void judge_pairs(const Survey *survey, const Demands *demands, bool *fails,
                        Results *results) {
    int slow = 0;
    for (const Pair *p = survey->pairs.items; p < survey->pairs.items + survey->pairs.count; p++) {
        if (!survey_is_slow_alone(survey, p))
            continue;
        if (slow++ < SLOW_PAIRS_SHOWN)
            results_note(
                results, "%s and %s reach only %s alone, though each is faster with others.",
                name_of(survey, p->a).text, name_of(survey, p->b).text, rate_label(p->alone).text);
        if (p->alone < demands->min_bandwidth &&
            survey_weaker_host(survey, p) >= demands->min_bandwidth)
            fails[p->a] = fails[p->b] = true;
    }
    put_integer(results->context, "slow_pairs", slow);
}

static bool add_rows(const Survey *survey, const Demands *demands, Names *bad, Results *results,
                     Error *error) {
    Pool pool = {0};
    bool *fails = POOL_ARRAY(&pool, bool, survey->streams.count);
    double *scratch = POOL_ARRAY(&pool, double, survey->rounds);
    bool ok = pool_ready(&pool, error);
    if (ok)
        judge_pairs(survey, demands, fails, results);
    for (int host = 0; ok && host < survey->streams.count; host++) {
        double latency = median_latency(survey, host, scratch),
               relative = survey->best[host] / survey->usual;
        const char *failure = survey->best[host] < demands->min_bandwidth ? "failed: bandwidth"
                              : demands->max_latency > 0 && latency > demands->max_latency
                                  ? "failed: latency"
                              : fails[host] ? "failed: in a slow pair"
                                            : NULL;
        Value *row = put_object(results->rows, NULL);
        put_text(row, "host", name_of(survey, host).text);
        put_text(row, "group",
                 survey->group[host] < 0 ? NULL : survey_group_name(survey->group[host]).text);
        put_real(row, "latency_us", 1e6 * latency);
        put_real(row, "bandwidth_gbit", survey->best[host] / 1e9);
        put_real(row, "relative", relative);
        put_text(row, "verdict", failure ? failure : relative < SLOW_SHARE ? "slow" : "ok");
        put_text(row, "source", source_name(survey->streams.session->source));
        ok = !failure || names_add(bad, name_of(survey, host).text, error) >= 0;
    }
    pool_free(&pool);
    return ok;
}

static void put_pairs(Value *context, const Survey *survey) {
    static const char *const headers[] = {"a", "b", "latency_ns", "loaded_kbit", "alone_kbit"};
    int64_t *cell = put_matrix(context, "pairs", headers, COUNT_OF(headers), survey->pairs.count);
    for (const Pair *p = survey->pairs.items; cell && p < survey->pairs.items + survey->pairs.count;
         p++) {
        *cell++ = p->a;
        *cell++ = p->b;
        *cell++ = llround(1e9 * p->latency);
        *cell++ = llround(p->loaded / 1e3);
        *cell++ = isnan(p->alone) ? MATRIX_NULL : llround(p->alone / 1e3);
    }
}

static void describe_survey(const Survey *survey, Results *results) {
    const Streams *streams = &survey->streams;
    int64_t all = (int64_t)streams->count * (streams->count - 1) / 2;
    put_size(results->context, "size", survey->size);
    put_integer(results->context, "rounds", survey->rounds);
    put_integer(results->context, "streams_per_host", streams->lanes);
    put_pairs(results->context, survey);
    Value *fit = put_object(results->context, "fit"),
          *groups = put_list(results->context, "groups");
    put_real(fit, "link_rate", survey->rate);
    put_real(fit, "latency_us", 1e6 * survey->latency);
    for (int group = 0; group < survey->groups; group++) {
        Value *entry = put_object(groups, NULL);
        put_text(entry, "group", survey_group_name(group).text);
        put_real(entry, "uplink_rate", survey->uplink[group]);
        results_note(results, "%s shares an uplink of %s.", survey_group_name(group).text,
                     rate_label(survey->uplink[group]).text);
    }
    results_title(results, "Fitted: %s on a host's link, and %.3g us a message",
                  rate_label(survey->rate).text, 1e6 * survey->latency);
    if (survey->groups == 0)
        results_note(results,
                     "No group of hosts was seen to share an uplink, so the measured network is "
                     "one switch.%s",
                     2 * (int64_t)survey->suspects > survey->pairs.count
                         ? " But most pairs were slowed by the others: this may be a direct "
                           "network, such as a torus, or the processors may be the limit."
                         : "");
    results_note(results,
                 "Screened %lld of %lld pairs in %s, with %s each way. %d of the %d suspects were "
                 "measured again alone.",
                 (long long)survey->pairs.count, (long long)all,
                 count_label(survey->rounds, "round").text, size_label(survey->size).text,
                 survey->remeasured, survey->suspects);
    if (streams->lanes == 1 && streams->session->source == SOURCE_HARDWARE)
        results_note(results, "One rank may not fill a fast link; start 4 or more on each host.");
}

static bool save_network(const char *path, const Network *network, Error *error) {
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    measured_write(saving.stream, network);
    return saving_finish(&saving, error);
}

static bool conclude(const Survey *survey, const Demands *demands, double effective,
                     Results *results, Error *error) {
    Names bad = {0};
    CharVector list = {0};
    bool ok = add_rows(survey, demands, &bad, results, error) &&
              hostlist_compress(&bad, &list, error) &&
              (!demands->list_path || saving_text(demands->list_path, list.items, error));
    put_text(results->context, "bad_hosts", list.items);
    Label narrow = label_format("the effective bisection bandwidth is %s, below --min-bisection",
                                rate_label(effective).text);
    bool is_narrow = effective < demands->min_bisection;
    if (ok && bad.count > 0)
        ok = FAIL_RUN(error, "%s%s%s failed: %s", is_narrow ? narrow.text : "",
                      is_narrow ? ", and " : "", count_label(bad.count, "host").text, list.items);
    else if (ok && is_narrow)
        ok = FAIL_RUN(error, "%s", narrow.text);
    put_bool(results->context, "accepted", ok);
    names_free(&bad);
    free(list.items);
    return ok;
}

static bool run_probe(Options *options, Results *results, Error *error) {
    Session session;
    Survey survey = {0};
    Network measured = {0};
    Demands demands = {.list_path = options->value[FLAG_SAVE_BAD_HOSTS]};
    int rounds = DEFAULT_ROUNDS;
    int64_t size = 0;
    double effective;
    const char *path = options->value[FLAG_SAVE_NETWORK];
    bool ok =
        session_open(options, &session, results, error) &&
        agree(session.comm,
              option_int(options, FLAG_ROUNDS, 2, 1 << 16, &rounds, error) &&
                  option_size(options, FLAG_PROBE_SIZE, 64 << 10, &size, error) &&
                  (size <= SIZE_MOST ||
                   FAIL_LIMIT(error, "--size: the limit is %s", size_label(SIZE_MOST).text)) &&
                  option_rate(options, FLAG_MIN_BANDWIDTH, &demands.min_bandwidth, error) &&
                  option_percent(options, FLAG_MIN_RELATIVE, &demands.min_relative, error) &&
                  option_duration(options, FLAG_MAX_LATENCY, &demands.max_latency, error) &&
                  option_rate(options, FLAG_MIN_BISECTION, &demands.min_bisection, error) &&
                  (session.rank > 0 ||
                   (saving_check(path, error) && saving_check(demands.list_path, error))),
              error) &&
        context_describe(&session, options, "Probe", results, error) &&
        survey_run(&session, rounds, size, &survey, error) &&
        agree(session.comm, session.rank > 0 || survey_network(&survey, &measured, error), error);
    results->columns = COLUMNS;
    if (ok && session.rank == 0)
        describe_survey(&survey, results);
    demands.min_bandwidth = fmax(demands.min_bandwidth, demands.min_relative * survey.usual);
    bool is_described = session.network.family.text[0] || session.network.format.text[0];
    ok = ok &&
         put_bisections(&survey, is_described ? &session.network : &measured, results, &effective,
                        error) &&
         agree(session.comm,
               session.rank > 0 || ((!path || save_network(path, &measured, error)) &&
                                    conclude(&survey, &demands, effective, results, error)),
               error);
    network_free(&measured);
    survey_free(&survey);
    session_close(&session);
    return ok;
}

const Command PROBE_COMMAND = {
    .name = "probe",
    .usage = "[FLAGS]",
    .summary =
        "Measure every pair of hosts, find slow links and shared uplinks, and save the network",
    .example = "srun --ntasks-per-node=4 topocast probe --save-network measured.txt",
    .flags = (const Flag[]){FLAG_SAVE_NETWORK, FLAG_MIN_BANDWIDTH, FLAG_MIN_RELATIVE,
                            FLAG_MAX_LATENCY, FLAG_MIN_BISECTION, FLAG_SAVE_BAD_HOSTS, FLAG_ROUNDS,
                            FLAG_PROBE_SIZE, SESSION_FLAGS, OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_probe,
};
