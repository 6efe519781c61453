/* probe: measures a network that no file describes, and can hold it to limits. */
#include <math.h>
#include <string.h>

#include "base/saving.h"
#include "bench/commands/collectives.h"
#include "bench/commands/dry_run.h"
#include "bench/commands/table.h"
#include "bench/measure/context.h"
#include "bench/measure/setup.h"
#include "bench/probe/acceptance.h"
#include "bench/probe/behaviour.h"
#include "bench/probe/bisections.h"
#include "runtime/agree.h"
#include "topo/formats/measured.h"

static const char *const COLUMNS[] = {"host",     "group",     "latency_us", "bandwidth_gbit",
                                      "relative", "slow_side", "verdict",    NULL};

static const Flag SAVE_NETWORK_FLAG = {
    .name = "save-network",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "save the measured network, for --network",
};
static const Flag MIN_BANDWIDTH_FLAG = {
    .name = "min-bandwidth",
    .argument = "RATE",
    .type = FLAG_RATE,
    .help = "fail the hosts and pairs that are slower",
};
static const Flag MIN_RELATIVE_FLAG = {
    .name = "min-relative",
    .argument = "PERCENT",
    .type = FLAG_PERCENT,
    .help = "fail a host or link below this share of its peers, or of its design",
};
static const Flag MAX_LATENCY_FLAG = {
    .name = "max-latency",
    .argument = "TIME",
    .type = FLAG_DURATION,
    .help = "fail the hosts whose median latency is longer",
};
static const Flag MIN_BISECTION_FLAG = {
    .name = "min-bisection",
    .argument = "RATE",
    .type = FLAG_RATE,
    .help = "fail if the effective bisection bandwidth is less",
};
static const Flag SAVE_BAD_HOSTS_FLAG = {
    .name = "save-bad-hosts",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "save the hosts that failed, as a hostlist",
};
static const Flag ROUNDS_FLAG = {
    .name = "rounds",
    .argument = "N",
    .type = FLAG_INTEGER,
    .fallback = "128",
    .least = 2,
    .most = 1 << 16,
    .help = "the most pairings to screen (default 128); P - 1 cover all pairs",
};
static const Flag PROBE_SIZE_FLAG = {
    .name = "size",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .least = 64 << 10,
    .most = 256 << 20,
    .help = "of a transfer (default: enough for 30 ms, up to 32M)",
};

static void put_pairs(Value *context, const Probe *probe) {
    static const char *const headers[] = {"a", "b", "latency_ns", "loaded_kbit", "alone_kbit"};
    int64_t *cell = put_matrix(context, "pairs", headers, COUNT_OF(headers), probe->pairs.count);
    for (const Pair *p = probe->pairs.items; cell && p < probe->pairs.items + probe->pairs.count;
         p++) {
        *cell++ = p->a;
        *cell++ = p->b;
        *cell++ = llround(1e9 * p->latency);
        *cell++ = llround(p->loaded / 1e3);
        *cell++ = isnan(p->alone) ? MATRIX_NULL : llround(p->alone / 1e3);
    }
}

static void describe_probe(const Probe *probe, Results *results) {
    const Streams *streams = &probe->streams;
    int64_t all = (int64_t)streams->count * (streams->count - 1) / 2;
    put_size(results->context, "size", probe->size);
    put_integer(results->context, "rounds", probe->rounds);
    put_integer(results->context, "streams_per_host", streams->lanes);
    put_pairs(results->context, probe);
    Value *fit = put_object(results->context, "fit"),
          *groups = put_list(results->context, "groups");
    put_real(fit, "link_rate", probe->rate);
    put_real(fit, "latency_us", 1e6 * probe->latency);
    put_host_costs(fit, &probe->costs);
    for (int group = 0; group < probe->groups; group++) {
        Value *entry = put_object(groups, NULL);
        put_text(entry, "group", probe_group_name(group).text);
        put_real(entry, "uplink_rate", probe->uplink[group]);
        results_note(results, "%s shares an uplink of %s.", probe_group_name(group).text,
                     rate_label(probe->uplink[group]).text);
    }
    results_title(results, "Fitted: %s on a host's link, and %.3g us a message",
                  rate_label(probe->rate).text, 1e6 * probe->latency);
    if (probe->groups == 0)
        results_note(results,
                     "No group of hosts was seen to share an uplink, so the measured network is "
                     "one switch.%s",
                     2 * (int64_t)probe->suspects > probe->pairs.count
                         ? " But most pairs were slowed by the others: this may be a direct "
                           "network, such as a torus, or the processors may be the limit."
                         : "");
    results_note(results,
                 "Screened %lld of %lld pairs in %s, with %s each way. %d of the %d suspects were "
                 "measured again alone.",
                 (long long)probe->pairs.count, (long long)all,
                 count_label(probe->rounds, "round").text, size_label(probe->size).text,
                 probe->remeasured, probe->suspects);
    if (streams->lanes == 1 && streams->session->platform->has_real_links)
        results_note(results, "One rank may not fill a fast link; start 4 or more on each host.");
}

static bool save_network(const char *path, const Network *network, Error *error) {
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    measured_write(saving.stream, network);
    return saving_finish(&saving, error);
}

/* Each step fails on all ranks or none. */
static bool measure(const Options *options, Session *session, Probe *probe, Results *results,
                    Error *error) {
    bool ok = true;
    if (session->rank == 0)
        ok = saving_check(option_text(options, &SAVE_NETWORK_FLAG), error) &&
             saving_check(option_text(options, &SAVE_BAD_HOSTS_FLAG), error);
    if (!agree(session->comm, ok, error))
        return false;
    if (!context_describe(session, "Probe", results, error))
        return false;
    return probe_run(session, option_int(options, &ROUNDS_FLAG),
                     option_int64(options, &PROBE_SIZE_FLAG), probe, error);
}

static Demands read_demands(const Options *options) {
    return (Demands){
        option_real(options, &MIN_BANDWIDTH_FLAG), option_real(options, &MIN_RELATIVE_FLAG),
        option_real(options, &MAX_LATENCY_FLAG), option_real(options, &MIN_BISECTION_FLAG),
        option_text(options, &SAVE_BAD_HOSTS_FLAG)};
}

static Adapters read_adapters(const Session *session) {
    return session->platform->is_one_machine ? (Adapters){0} : adapters_read();
}

/* Collective. The first rank of each host speaks for it. */
static bool gather_adapters(const Streams *streams, const Adapters *before, Pool *pool,
                            const AdapterHistory **all, Error *error) {
    const Session *session = streams->session;
    AdapterHistory own = {*before, streams->lane == 0 ? read_adapters(session) : *before},
                   *gathered =
                       POOL_ARRAY(pool, AdapterHistory, session->rank == 0 ? streams->count : 0);
    if (!agree(session->comm, pool_ready(pool, error), error))
        return false;
    MPI_Request request;
    MPI_Isend(&own, sizeof own, MPI_BYTE, streams->lane == 0 ? 0 : MPI_PROC_NULL, 0, session->comm,
              &request);
    for (int host = 0; session->rank == 0 && host < streams->count; host++)
        MPI_Recv(&gathered[host], sizeof own, MPI_BYTE, streams->rank[host * streams->lanes], 0,
                 session->comm, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    *all = gathered;
    return true;
}

/* With no design to go by, groups that hold a minority of the hosts should be as free as the
 * others. */
static bool infer_design(const Probe *probe, Network *design, Error *error) {
    int grouped = 0;
    for (int host = 0; host < probe->streams.count; host++)
        grouped += probe->group[host] >= 0;
    if (!probe_network(probe, design, error))
        return false;
    for (Edge *e = design->graph.edges; e < design->graph.edges + design->graph.edge_count; e++)
        if (min_int(e->from, e->to) >= design->hosts && 2 * grouped < probe->streams.count)
            e->weight = fmax(e->weight, graph_degree(&design->graph, max_int(e->from, e->to)) - 1);
    return true;
}

/* Collective. Only rank 0 has the networks. */
static bool judge(const Options *options, const Probe *probe, const Adapters *before,
                  Results *results, Error *error) {
    const Session *session = probe->streams.session;
    const Network *given = &session->network;
    bool is_first = session->rank == 0,
         is_described = (given->family.text[0] || given->format.text[0]) &&
                        session->platform != &PLATFORMS[PLATFORM_HYPOTHETICAL];
    const char *path = option_text(options, &SAVE_NETWORK_FLAG);
    Demands demands = read_demands(options);
    Network measured = {0}, design = {0};
    LinkCheck links = {0};
    Evidence evidence = {probe, &links, NULL, 0};
    Pool pool = {0};
    results->columns = COLUMNS;
    if (is_first)
        describe_probe(probe, results);
    bool ok =
        agree(session->comm,
              !is_first ||
                  (probe_network(probe, &measured, error) && infer_design(probe, &design, error) &&
                   (!path || save_network(path, &measured, error))),
              error) &&
        put_bisections(probe, given->family.text[0] || given->format.text[0] ? given : &measured,
                       results, &evidence.effective, error) &&
        link_check_run(probe, is_described ? given : &design,
                       fmax(SLOW_SHARE, demands.min_relative), &links, error) &&
        put_behaviour(probe, results, error) &&
        gather_adapters(&probe->streams, before, &pool, &evidence.adapters, error) &&
        agree(session->comm, !is_first || acceptance_judge(&evidence, &demands, results, error),
              error);
    link_check_free(&links);
    network_free(&measured);
    network_free(&design);
    pool_free(&pool);
    return ok;
}

static bool run_probe(Options *options, Results *results, Error *error) {
    Session session;
    Probe probe = {0};
    bool ok = session_open(options, &session, results, error);
    Adapters before = ok ? read_adapters(&session) : (Adapters){0};
    ok = ok && measure(options, &session, &probe, results, error) &&
         judge(options, &probe, &before, results, error);
    probe_free(&probe);
    session_close(&session);
    return ok;
}

/* Every step is counted at the most transfers that a sound fabric needs. */
static bool dry_run_probe(Options *options, Results *results, Error *error) {
    DryRun run;
    bool ok =
        dry_run_open(options, 0, "Probe", &run, results, error) &&
        (job_hosts(&run.job) > 1 || FAIL_INPUT(error, "probe needs ranks on at least 2 hosts")) &&
        saving_check(option_text(options, &SAVE_NETWORK_FLAG), error) &&
        saving_check(option_text(options, &SAVE_BAD_HOSTS_FLAG), error);
    if (ok) {
        int hosts = job_hosts(&run.job), rounds = min_int(hosts, option_int(options, &ROUNDS_FLAG));
        int64_t size = option_is_given(options, &PROBE_SIZE_FLAG)
                           ? option_int64(options, &PROBE_SIZE_FLAG)
                           : (int64_t)fmin(32 << 20, fmax(256 << 10, 0.045 * run.model.bandwidth));
        const struct {
            const char *name;
            double transfers;
        } steps[] = {{"screening", 16 + 2 * rounds},
                     {"suspects", fmin(128 + 2 * hosts, hosts * rounds / 2.0)},
                     {"links", 80 + hosts / 2.0}};
        for (int i = 0; i < COUNT_OF(steps); i++) {
            Value *row = put_object(results->rows, NULL);
            double seconds = steps[i].transfers *
                             dry_run_repetition(&run, (double)size / run.model.bandwidth, 2 * size);
            put_text(row, "step", steps[i].name);
            put_size(row, "size", size);
            put_real(row, "predicted_seconds", seconds);
            run.seconds += seconds;
        }
        run.bytes = 2 * size * hosts / run.job.ranks;
    }
    dry_run_close(&run, results);
    return ok;
}

const Command PROBE_COMMAND = {
    .name = "probe",
    .usage = "[FLAGS]",
    .summary =
        "Measure every pair of hosts, find slow links and shared uplinks, and save the network",
    .example = "srun --ntasks-per-node=4 topocast probe --save-network measured.txt",
    .flags = {&SAVE_NETWORK_FLAG, &MIN_BANDWIDTH_FLAG, &MIN_RELATIVE_FLAG, &MAX_LATENCY_FLAG,
              &MIN_BISECTION_FLAG, &SAVE_BAD_HOSTS_FLAG, &ROUNDS_FLAG, &PROBE_SIZE_FLAG,
              &SESSION_FLAGS, &DRY_RUN_FLAGS, &OUTPUT_FLAGS},
    .uses_mpi = true,
    .run = run_probe,
    .dry_run = dry_run_probe,
};
