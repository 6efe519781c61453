#include "bench/probe/pairs.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "bench/probe/processors.h"
#include "runtime/agree.h"
#include "topo/loading.h"
#include "topo/switch_groups.h"

enum {
    SMALLEST = 256 << 10,

    PARTNERS_TRIED = 3,
    FIT_REPETITIONS = 5,
    QUIET_SECONDS = 5
};

#define LONG_ENOUGH 0.03   /* seconds for one transfer */
#define SHARED 0.7         /* a pair that keeps less of its rate under load shares a link */
#define SLOW_WEIGHT 0x1p-6 /* of a slow host's evidence, which must not sway the others */

static int hosts_of(const Probe *probe) {
    return probe->streams.count;
}

/* An idle link of the emulator lets its first packet go at once. */
double probe_rate_of(const Probe *probe, double seconds) {
    return 8 * fmax(1, (double)(probe->size - probe->streams.session->model.burst)) / seconds;
}

static void send_only(const Probe *probe, int from, int to, bool both_ways) {
    memset(probe->to, -1, (size_t)hosts_of(probe) * sizeof *probe->to);
    probe->to[from] = to;
    if (both_ways)
        probe->to[to] = from;
}

static bool send_all(const Probe *probe, int64_t size, Error *error) {
    return streams_send(&probe->streams, probe->to, size, probe->seconds, error);
}

static bool choose_size(Probe *probe, Error *error) {
    int64_t largest = probe->streams.session->platform->largest_probe;
    send_only(probe, 0, 1, true);
    streams_ping(&probe->streams, probe->to, probe->seconds);
    for (probe->size = SMALLEST; probe->size < largest; probe->size *= 2) {
        double least = INFINITY;
        for (int attempt = 0; attempt < 2; attempt++) {
            if (!send_all(probe, probe->size, error))
                return false;
            least = fmin(least, probe->seconds[0]);
        }
        if (least >= LONG_ENOUGH)
            break;
    }
    return true;
}

/* A round-robin tournament: seats i and j meet in round (i + j) mod n, for odd n. The seat left
 * over meets the last host, if their count is even. */
static void pair_up(const Probe *probe, const int *seated, int round) {
    int hosts = hosts_of(probe), n = hosts - 1 + hosts % 2;
    for (int seat = 0; seat < n; seat++) {
        int other = wrap(round - seat, n);
        probe->to[seated[seat]] = other != seat ? seated[other] : n < hosts ? seated[n] : -1;
        if (other == seat && n < hosts)
            probe->to[seated[n]] = seated[seat];
    }
}

static void note_rate(Probe *probe, const Pair *pair, double rate) {
    probe->best[pair->a] = fmax(probe->best[pair->a], rate);
    probe->best[pair->b] = fmax(probe->best[pair->b], rate);
}

/* The seats are drawn by lot, so each round is also a random pairing of the hosts. */
static bool screen(Probe *probe, int *seated, double *latency, Error *error) {
    const Session *session = probe->streams.session;
    for (int host = 0; host < hosts_of(probe); host++)
        seated[host] = host;
    random_shuffle(&(Random){session->method.seed}, seated, hosts_of(probe));
    time_t began = time(NULL), reported = began;
    bool ok = true;
    for (int round = 0; ok && round < probe->rounds; round++) {
        pair_up(probe, seated, round);
        streams_ping(&probe->streams, probe->to, latency);
        if (!send_all(probe, probe->size, error))
            return false;
        for (int a = 0; ok && a < hosts_of(probe); a++) {
            int b = probe->to[a];
            if (b < a)
                continue;
            Pair pair = {a, b, latency[a],
                         probe_rate_of(probe, fmax(probe->seconds[a], probe->seconds[b])), NAN};
            note_rate(probe, &pair, pair.loaded);
            ok = VECTOR_PUSH(&probe->pairs, error, pair);
        }
        ok = agree(session->comm, ok, error);
        if (session->rank == 0 && time(NULL) - reported >= QUIET_SECONDS) {
            reported = time(NULL);
            fprintf(stderr, "topocast: %d of %d pairings screened, about %s left\n", round + 1,
                    probe->rounds,
                    duration_label(difftime(reported, began) / (round + 1) *
                                   (probe->rounds - round - 1))
                        .text);
        }
    }
    return ok;
}

static bool improve(Probe *probe, int from, int to, bool both_ways, double *rate, Error *error) {
    send_only(probe, from, to, both_ways);
    if (!send_all(probe, probe->size, error))
        return false;
    *rate = fmax(*rate, probe_rate_of(probe, fmax(probe->seconds[from], probe->seconds[to])));
    return true;
}

/* Noise only ever slows, and so can acknowledgements that queue behind the other direction's data.
 * So a pair that seems slower than `expected` gets two more chances in each direction on its own.
 */
static bool measure_alone(Probe *probe, Pair *pair, double expected, Error *error) {
    double both = 0, there = 0, back = 0;
    bool ok = improve(probe, pair->a, pair->b, true, &both, error);
    for (int attempt = 0;
         ok && attempt < 2 && fmax(both, fmin(there, back)) < SLOW_SHARE * expected; attempt++)
        ok = improve(probe, pair->a, pair->b, false, &there, error) &&
             improve(probe, pair->b, pair->a, false, &back, error);
    pair->alone = fmax(pair->alone, fmax(both, fmin(there, back)));
    note_rate(probe, pair, pair->alone);
    return ok;
}

double probe_weaker_host(const Probe *probe, const Pair *pair) {
    return fmin(probe->best[pair->a], probe->best[pair->b]);
}

bool probe_is_slow_alone(const Probe *probe, const Pair *pair) {
    return pair->alone < SLOW_SHARE * probe_weaker_host(probe, pair);
}

/* `order` has the pairs from the slowest. A host with no good pair goes first, against its best
 * partners, and then as many of the other suspects as a bounded time allows. */
static bool measure_suspects(Probe *probe, const int *order, int *tried, Error *error) {
    Pair *pairs = probe->pairs.items;
    int count = (int)probe->pairs.count;
    if (!measure_alone(probe, &pairs[order[count - 1]], pairs[order[count - 1]].loaded, error))
        return false;
    double fastest = probe_weaker_host(probe, &pairs[order[count - 1]]),
           good = SLOW_SHARE * fastest;
    for (int i = count - 2; i >= 0; i--) {
        Pair *pair = &pairs[order[i]];
        int weak = probe->best[pair->a] < probe->best[pair->b] ? pair->a : pair->b;
        if (probe->best[weak] < good && tried[weak]++ < PARTNERS_TRIED &&
            !measure_alone(probe, pair, fastest, error))
            return false;
    }
    for (int i = 0, left = 128 + 2 * hosts_of(probe); i < count; i++) {
        Pair *pair = &pairs[order[i]];
        if (pair->loaded >= SLOW_SHARE * probe_weaker_host(probe, pair))
            continue;
        if (isnan(pair->alone) && left-- > 0 &&
            !measure_alone(probe, pair, probe_weaker_host(probe, pair), error))
            return false;
        probe->suspects++;
        probe->remeasured += !isnan(pair->alone);
    }
    return true;
}

/* The rate is the slope between two sizes, one way, on the best pair of two usual hosts. */
static bool fit_model(Probe *probe, double *scratch, Error *error) {
    memcpy(scratch, probe->best, (size_t)hosts_of(probe) * sizeof *scratch);
    probe->usual = summarise(scratch, hosts_of(probe)).median;
    const Pair *chosen = probe->pairs.items;
    for (int64_t i = 0; i < probe->pairs.count; i++) {
        const Pair *pair = &probe->pairs.items[i];
        scratch[i] = pair->latency;
        if (fabs(fmax(pair->loaded, pair->alone) - probe->usual) <
            fabs(fmax(chosen->loaded, chosen->alone) - probe->usual))
            chosen = pair;
    }
    probe->latency = summarise(scratch, (int)probe->pairs.count).median;

    send_only(probe, chosen->a, chosen->b, false);
    int64_t sizes[2] = {probe->size / 2, 2 * probe->size};
    double least[2] = {INFINITY, INFINITY};
    for (int i = 0; i < 2 * FIT_REPETITIONS; i++) {
        if (!send_all(probe, sizes[i % 2], error))
            return false;
        least[i % 2] = fmin(least[i % 2], probe->seconds[chosen->a]);
    }
    probe->rate = least[1] > least[0] ? 8 * (double)(sizes[1] - sizes[0]) / (least[1] - least[0])
                                      : probe->usual;
    return true;
}

Label probe_group_name(int group) {
    return label_format("group%d", group + 1);
}

bool probe_together(const Probe *probe, double *rate, Error *error) {
    *rate = 0;
    for (int attempt = 0; attempt < 3; attempt++) {
        if (!send_all(probe, probe->size, error))
            return false;
        double flows = 0, last = 0;
        for (int host = 0; host < hosts_of(probe); host++) {
            flows += probe->to[host] >= 0;
            last = fmax(last, probe->seconds[host]);
        }
        *rate = fmax(*rate, 8 * flows * (double)probe->size / last);
    }
    return true;
}

static bool is_slow(const Probe *probe, int host) {
    return probe->best[host] < SLOW_SHARE * probe->usual;
}

static bool has_slow_host(const Probe *probe, const Pair *pair) {
    return is_slow(probe, pair->a) || is_slow(probe, pair->b);
}

/* All members send out at once, to hosts spread over the other groups. Hosts that are slow, or
 * whose group is in doubt, stay out of it. Returns the rate that they would have with no link in
 * common, or 0 if they are too few to tell.
 */
static double send_out_of(const Probe *probe, const int *found, const bool *is_out, int group,
                          const int *spread) {
    int flows = 0, hosts = hosts_of(probe);
    for (int host = 0, next = 0; host < hosts; host++) {
        while (next < hosts && (found[spread[next]] == group || is_out[spread[next]]))
            next++;
        probe->to[host] =
            found[host] == group && !is_out[host] && next < hosts ? spread[next++] : -1;
        flows += probe->to[host] >= 0;
    }
    return flows > 1 ? flows * probe->usual : 0;
}

/* One lucky pair is too little to go by. And a host's own link may be as slow as its share of an
 * uplink, so that no pair shows where it is. */
static bool is_told_apart(const Probe *probe, const Graph *evidence, const int *found, int members,
                          int host) {
    double inside = 0, outside = 0;
    for (int i = evidence->first[host]; i < evidence->first[host + 1]; i++)
        *(found[evidence->peer[i]] == found[host] ? &inside : &outside) +=
            direction_weight(evidence, evidence->direction[i]) > 0 ? 1 : -1;
    return inside >= min_int(2, members / 2) && (!is_slow(probe, host) || outside < 0);
}

/* The share of its rate below which a pair has shared a link. Noise slows all pairs, so this is
 * halfway between the two kinds of pair, as two means find them, if that is less than SHARED. */
static double sharing_threshold(const Probe *probe, bool of_slow_hosts) {
    double middle = log(SHARED);
    for (int pass = 0; pass < 20; pass++) {
        double sum[2] = {0, 0}, count[2] = {0, 0};
        for (const Pair *p = probe->pairs.items; p < probe->pairs.items + probe->pairs.count; p++) {
            if (has_slow_host(probe, p) != of_slow_hosts)
                continue;
            double kept = log(p->loaded / probe_weaker_host(probe, p));
            sum[kept < middle] += kept;
            count[kept < middle]++;
        }
        if (count[0] > 0 && count[1] > 0)
            middle = (sum[0] / count[0] + sum[1] / count[1]) / 2;
    }
    return fmin(SHARED, exp(middle));
}

/* A group is believed only if its members then slow one another in a test of their own. */
static bool find_groups(Probe *probe, Pool *pool, Error *error) {
    int hosts = hosts_of(probe), count = -1;
    Edge *edges = POOL_ARRAY(pool, Edge, probe->pairs.count);
    int *found = POOL_ARRAY(pool, int, hosts), *members = POOL_ARRAY(pool, int, hosts),
        *spread = POOL_ARRAY(pool, int, hosts);
    double *place = POOL_ARRAY(pool, double, hosts);
    bool *is_out = POOL_ARRAY(pool, bool, hosts);
    double thresholds[] = {sharing_threshold(probe, false), sharing_threshold(probe, true)};
    for (int64_t i = 0; !pool->failed && i < probe->pairs.count; i++) {
        const Pair *pair = &probe->pairs.items[i];
        double weight = has_slow_host(probe, pair) ? SLOW_WEIGHT : 1,
               threshold = thresholds[has_slow_host(probe, pair)];
        edges[i] =
            (Edge){pair->a, pair->b,
                   pair->loaded < threshold * probe_weaker_host(probe, pair) ? -weight : weight};
    }
    Graph evidence = {0};
    bool ok = (!pool->failed || FAIL_RUN(error, "out of memory")) &&
              graph_create(hosts, edges, probe->pairs.count, &evidence, error) &&
              (count = switch_groups_find(&evidence, found, error)) >= 0;
    for (int host = 0; ok && host < hosts; host++)
        place[host] = members[found[host]]++;
    for (int host = 0; ok && host < hosts; host++)
        is_out[host] = is_slow(probe, host) || members[found[host]] == 1 ||
                       !is_told_apart(probe, &evidence, found, members[found[host]], host);
    ok = ok && sort_by_key(place, hosts, spread, error);
    ok = agree(probe->streams.session->comm, ok, error);
    int largest = 0;
    for (int group = 0; ok && group < count; group++)
        largest = members[group] > members[largest] ? group : largest;
    for (int group = 0; ok && group < count; group++) {
        /* All that the larger of two groups sends must enter the smaller, so its test shows only
         * that link. */
        if (group == largest && 3 * members[group] >= 2 * hosts)
            continue;
        double unshared = send_out_of(probe, found, is_out, group, spread), rate;
        if (unshared == 0)
            continue;
        ok = probe_together(probe, &rate, error);
        if (!ok || rate >= SLOW_SHARE * unshared)
            continue;
        for (int host = 0; host < hosts; host++)
            if (found[host] == group &&
                is_told_apart(probe, &evidence, found, members[group], host))
                probe->group[host] = probe->groups;
        probe->uplink[probe->groups++] = rate;
    }
    graph_free(&evidence);
    return ok;
}

/* Noise comes in bursts, so the first pairs that still seem slow are tried once more, later. */
static bool confirm_slow_pairs(Probe *probe, Error *error) {
    int left = hosts_of(probe);
    for (Pair *p = probe->pairs.items; left > 0 && p < probe->pairs.items + probe->pairs.count; p++)
        if (probe_is_slow_alone(probe, p) && left-- &&
            !measure_alone(probe, p, probe_weaker_host(probe, p), error))
            return false;
    return true;
}

/* Each step fails on all ranks or none. */
static bool take_measurements(Probe *probe, Pool *scratch, Error *error) {
    MPI_Comm comm = probe->streams.session->comm;
    int64_t room = (int64_t)hosts_of(probe) * probe->rounds;
    int *order = POOL_ARRAY(scratch, int, room), *tried = POOL_ARRAY(scratch, int, hosts_of(probe));
    double *key = POOL_ARRAY(scratch, double, room);
    bool ok = pool_ready(&probe->pool, error) && pool_ready(scratch, error);
    if (!agree(comm, ok, error))
        return false;
    if (probe->size == 0 && !choose_size(probe, error))
        return false;
    if (!screen(probe, order, key, error))
        return false;

    for (int64_t i = 0; i < probe->pairs.count; i++)
        key[i] = probe->pairs.items[i].loaded;
    ok = sort_by_key(key, (int)probe->pairs.count, order, error);
    if (!agree(comm, ok, error))
        return false;
    if (!measure_suspects(probe, order, tried, error))
        return false;
    if (!fit_model(probe, key, error))
        return false;
    if (!processors_measure(&probe->streams, &probe->costs, error))
        return false;
    if (!find_groups(probe, scratch, error))
        return false;
    return confirm_slow_pairs(probe, error);
}

bool probe_run(Session *session, int most_rounds, int64_t size, Probe *probe, Error *error) {
    *probe = (Probe){.size = size};
    if (!streams_open(session, &probe->streams, error))
        return false;
    int hosts = hosts_of(probe);
    probe->rounds = min_int(most_rounds, hosts - 1 + hosts % 2);
    Pool *pool = &probe->pool, scratch = {0};
    probe->best = POOL_ARRAY(pool, double, hosts);
    probe->uplink = POOL_ARRAY(pool, double, hosts);
    probe->seconds = POOL_ARRAY(pool, double, hosts);
    probe->group = pool_ints(pool, hosts, -1);
    probe->to = POOL_ARRAY(pool, int, hosts);
    bool ok = take_measurements(probe, &scratch, error);
    pool_free(&scratch);
    return ok;
}

void probe_free(Probe *probe) {
    free(probe->pairs.items);
    streams_close(&probe->streams);
    pool_free(&probe->pool);
}

bool probe_network(const Probe *probe, Network *network, Error *error) {
    const Network *launched = &probe->streams.session->network;
    Draft draft = {.basis = BASIS_MEASURED,
                   .edge_kind = EDGES_CABLES,
                   .rate = probe->rate,
                   .latency = probe->latency,
                   .costs = probe->costs};
    int top, end;
    bool ok = draft_switch(&draft, "top", &top, error);
    for (int group = 0; ok && group < probe->groups; group++)
        ok = draft_switch(&draft, probe_group_name(group).text, &end, error) &&
             draft_edge(&draft, end, top, probe->uplink[group] / probe->rate, error);
    for (int host = 0; ok && host < hosts_of(probe); host++) {
        double share = probe->best[host] / probe->usual;
        ok = draft_host(&draft, network_node_name(launched, probe->streams.host[host]).text, &end,
                        error) &&
             draft_edge(&draft, end, draft_switch_end(probe->group[host] + 1),
                        share < SLOW_SHARE || share > 1 / SLOW_SHARE ? share : 1, error);
    }
    if (ok)
        return network_from_draft(&draft, "the measured network", NULL, network, error);
    draft_free(&draft);
    return false;
}
