#include "bench/measure/survey.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "runtime/agree.h"
#include "topo/sharing.h"

enum {
    SMALLEST = 256 << 10,
    LARGEST = 32 << 20,
    PARTNERS_TRIED = 3,
    FIT_REPETITIONS = 5,
    QUIET_SECONDS = 5
};

#define LONG_ENOUGH 0.03   /* seconds for one transfer */
#define SHARED 0.7         /* a pair that keeps less of its rate under load shares a link */
#define SLOW_WEIGHT 0x1p-6 /* of a slow host's evidence, which must not sway the others */

static int hosts_of(const Survey *survey) {
    return survey->streams.count;
}

/* An idle link of the emulator lets its first packet go at once. */
static double rate_of(const Survey *survey, double seconds) {
    return 8 * fmax(1, (double)(survey->size - survey->streams.session->model.burst)) / seconds;
}

static void send_only(const Survey *survey, int from, int to, bool both_ways) {
    memset(survey->to, -1, (size_t)hosts_of(survey) * sizeof *survey->to);
    survey->to[from] = to;
    if (both_ways)
        survey->to[to] = from;
}

static bool send_all(const Survey *survey, int64_t size, Error *error) {
    return streams_send(&survey->streams, survey->to, size, survey->seconds, error);
}

static bool choose_size(Survey *survey, Error *error) {
    int64_t largest = survey->streams.session->source == SOURCE_SIMULATED ? 4 * SMALLEST : LARGEST;
    send_only(survey, 0, 1, true);
    streams_ping(&survey->streams, survey->to, survey->seconds);
    for (survey->size = SMALLEST; survey->size < largest; survey->size *= 2) {
        double least = INFINITY;
        for (int attempt = 0; attempt < 2; attempt++) {
            if (!send_all(survey, survey->size, error))
                return false;
            least = fmin(least, survey->seconds[0]);
        }
        if (least >= LONG_ENOUGH)
            break;
    }
    return true;
}

/* A round-robin tournament: seats i and j meet in round (i + j) mod n, for odd n. The seat left
 * over meets the last host, if their count is even. */
static void pair_up(const Survey *survey, const int *seated, int round) {
    int hosts = hosts_of(survey), n = hosts - 1 + hosts % 2;
    for (int seat = 0; seat < n; seat++) {
        int other = wrap(round - seat, n);
        survey->to[seated[seat]] = other != seat ? seated[other] : n < hosts ? seated[n] : -1;
        if (other == seat && n < hosts)
            survey->to[seated[n]] = seated[seat];
    }
}

static void note_rate(Survey *survey, const Pair *pair, double rate) {
    survey->best[pair->a] = fmax(survey->best[pair->a], rate);
    survey->best[pair->b] = fmax(survey->best[pair->b], rate);
}

/* The seats are drawn by lot, so each round is also a random pairing of the hosts. */
static bool screen(Survey *survey, int *seated, double *latency, Error *error) {
    const Session *session = survey->streams.session;
    for (int host = 0; host < hosts_of(survey); host++)
        seated[host] = host;
    random_shuffle(&(Random){session->method.seed}, seated, hosts_of(survey));
    time_t began = time(NULL), reported = began;
    bool ok = true;
    for (int round = 0; ok && round < survey->rounds; round++) {
        pair_up(survey, seated, round);
        streams_ping(&survey->streams, survey->to, latency);
        if (!send_all(survey, survey->size, error))
            return false;
        for (int a = 0; ok && a < hosts_of(survey); a++) {
            int b = survey->to[a];
            if (b < a)
                continue;
            Pair pair = {a, b, latency[a],
                         rate_of(survey, fmax(survey->seconds[a], survey->seconds[b])), NAN};
            note_rate(survey, &pair, pair.loaded);
            ok = VECTOR_PUSH(&survey->pairs, error, pair);
        }
        ok = agree(session->comm, ok, error);
        if (session->rank == 0 && time(NULL) - reported >= QUIET_SECONDS) {
            reported = time(NULL);
            fprintf(stderr, "topocast: %d of %d pairings screened, about %s left\n", round + 1,
                    survey->rounds,
                    duration_label(difftime(reported, began) / (round + 1) *
                                   (survey->rounds - round - 1))
                        .text);
        }
    }
    return ok;
}

static bool improve(Survey *survey, int from, int to, bool both_ways, double *rate, Error *error) {
    send_only(survey, from, to, both_ways);
    if (!send_all(survey, survey->size, error))
        return false;
    *rate = fmax(*rate, rate_of(survey, fmax(survey->seconds[from], survey->seconds[to])));
    return true;
}

/* Noise only ever slows, and so can acknowledgements that queue behind the other direction's data.
 * So a pair that seems slower than `expected` gets two more chances in each direction on its own.
 */
static bool measure_alone(Survey *survey, Pair *pair, double expected, Error *error) {
    double both = 0, there = 0, back = 0;
    bool ok = improve(survey, pair->a, pair->b, true, &both, error);
    for (int attempt = 0;
         ok && attempt < 2 && fmax(both, fmin(there, back)) < SLOW_SHARE * expected; attempt++)
        ok = improve(survey, pair->a, pair->b, false, &there, error) &&
             improve(survey, pair->b, pair->a, false, &back, error);
    pair->alone = fmax(pair->alone, fmax(both, fmin(there, back)));
    note_rate(survey, pair, pair->alone);
    return ok;
}

double survey_weaker_host(const Survey *survey, const Pair *pair) {
    return fmin(survey->best[pair->a], survey->best[pair->b]);
}

bool survey_is_slow_alone(const Survey *survey, const Pair *pair) {
    return pair->alone < SLOW_SHARE * survey_weaker_host(survey, pair);
}

/* `order` has the pairs from the slowest. A host with no good pair goes first, against its best
 * partners, and then as many of the other suspects as a bounded time allows. */
static bool measure_suspects(Survey *survey, const int *order, int *tried, Error *error) {
    Pair *pairs = survey->pairs.items;
    int count = (int)survey->pairs.count;
    if (!measure_alone(survey, &pairs[order[count - 1]], pairs[order[count - 1]].loaded, error))
        return false;
    double fastest = survey_weaker_host(survey, &pairs[order[count - 1]]),
           good = SLOW_SHARE * fastest;
    for (int i = count - 2; i >= 0; i--) {
        Pair *pair = &pairs[order[i]];
        int weak = survey->best[pair->a] < survey->best[pair->b] ? pair->a : pair->b;
        if (survey->best[weak] < good && tried[weak]++ < PARTNERS_TRIED &&
            !measure_alone(survey, pair, fastest, error))
            return false;
    }
    for (int i = 0, left = 128 + 2 * hosts_of(survey); i < count; i++) {
        Pair *pair = &pairs[order[i]];
        if (pair->loaded >= SLOW_SHARE * survey_weaker_host(survey, pair))
            continue;
        if (isnan(pair->alone) && left-- > 0 &&
            !measure_alone(survey, pair, survey_weaker_host(survey, pair), error))
            return false;
        survey->suspects++;
        survey->remeasured += !isnan(pair->alone);
    }
    return true;
}

/* The rate is the slope between two sizes, one way, on the best pair of two usual hosts. */
static bool fit_model(Survey *survey, double *scratch, Error *error) {
    memcpy(scratch, survey->best, (size_t)hosts_of(survey) * sizeof *scratch);
    survey->usual = summarise(scratch, hosts_of(survey)).median;
    const Pair *chosen = survey->pairs.items;
    for (int64_t i = 0; i < survey->pairs.count; i++) {
        const Pair *pair = &survey->pairs.items[i];
        scratch[i] = pair->latency;
        if (fabs(fmax(pair->loaded, pair->alone) - survey->usual) <
            fabs(fmax(chosen->loaded, chosen->alone) - survey->usual))
            chosen = pair;
    }
    survey->latency = summarise(scratch, (int)survey->pairs.count).median;

    send_only(survey, chosen->a, chosen->b, false);
    int64_t sizes[2] = {survey->size / 2, 2 * survey->size};
    double least[2] = {INFINITY, INFINITY};
    for (int i = 0; i < 2 * FIT_REPETITIONS; i++) {
        if (!send_all(survey, sizes[i % 2], error))
            return false;
        least[i % 2] = fmin(least[i % 2], survey->seconds[chosen->a]);
    }
    survey->rate = least[1] > least[0] ? 8 * (double)(sizes[1] - sizes[0]) / (least[1] - least[0])
                                       : survey->usual;
    return true;
}

Label survey_group_name(int group) {
    return label_format("group%d", group + 1);
}

bool survey_together(const Survey *survey, double *rate, Error *error) {
    *rate = 0;
    for (int attempt = 0; attempt < 3; attempt++) {
        if (!send_all(survey, survey->size, error))
            return false;
        double flows = 0, last = 0;
        for (int host = 0; host < hosts_of(survey); host++) {
            flows += survey->to[host] >= 0;
            last = fmax(last, survey->seconds[host]);
        }
        *rate = fmax(*rate, 8 * flows * (double)survey->size / last);
    }
    return true;
}

static bool is_slow(const Survey *survey, int host) {
    return survey->best[host] < SLOW_SHARE * survey->usual;
}

static bool has_slow_host(const Survey *survey, const Pair *pair) {
    return is_slow(survey, pair->a) || is_slow(survey, pair->b);
}

/* All members send out at once, to hosts spread over the other groups. Hosts that are slow, or
 * whose group is in doubt, stay out of it. Returns the rate that they would have with no link in
 * common, or 0 if they are too few to tell.
 */
static double send_out_of(const Survey *survey, const int *found, const bool *is_out, int group,
                          const int *spread) {
    int flows = 0, hosts = hosts_of(survey);
    for (int host = 0, next = 0; host < hosts; host++) {
        while (next < hosts && (found[spread[next]] == group || is_out[spread[next]]))
            next++;
        survey->to[host] =
            found[host] == group && !is_out[host] && next < hosts ? spread[next++] : -1;
        flows += survey->to[host] >= 0;
    }
    return flows > 1 ? flows * survey->usual : 0;
}

/* One lucky pair is too little to go by. And a host's own link may be as slow as its share of an
 * uplink, so that no pair shows where it is. */
static bool is_told_apart(const Survey *survey, const Graph *evidence, const int *found,
                          int members, int host) {
    double inside = 0, outside = 0;
    for (int i = evidence->first[host]; i < evidence->first[host + 1]; i++)
        *(found[evidence->peer[i]] == found[host] ? &inside : &outside) +=
            direction_weight(evidence, evidence->direction[i]) > 0 ? 1 : -1;
    return inside >= min_int(2, members / 2) && (!is_slow(survey, host) || outside < 0);
}

/* The share of its rate below which a pair has shared a link. Noise slows all pairs, so this is
 * halfway between the two kinds of pair, as two means find them, if that is less than SHARED. */
static double sharing_threshold(const Survey *survey, bool of_slow_hosts) {
    double middle = log(SHARED);
    for (int pass = 0; pass < 20; pass++) {
        double sum[2] = {0, 0}, count[2] = {0, 0};
        for (const Pair *p = survey->pairs.items; p < survey->pairs.items + survey->pairs.count;
             p++) {
            if (has_slow_host(survey, p) != of_slow_hosts)
                continue;
            double kept = log(p->loaded / survey_weaker_host(survey, p));
            sum[kept < middle] += kept;
            count[kept < middle]++;
        }
        if (count[0] > 0 && count[1] > 0)
            middle = (sum[0] / count[0] + sum[1] / count[1]) / 2;
    }
    return fmin(SHARED, exp(middle));
}

/* A group is believed only if its members then slow one another in a test of their own. */
static bool find_groups(Survey *survey, Pool *pool, Error *error) {
    int hosts = hosts_of(survey), count = -1;
    Edge *edges = POOL_ARRAY(pool, Edge, survey->pairs.count);
    int *found = POOL_ARRAY(pool, int, hosts), *members = POOL_ARRAY(pool, int, hosts),
        *spread = POOL_ARRAY(pool, int, hosts);
    double *place = POOL_ARRAY(pool, double, hosts);
    bool *is_out = POOL_ARRAY(pool, bool, hosts);
    double thresholds[] = {sharing_threshold(survey, false), sharing_threshold(survey, true)};
    for (int64_t i = 0; !pool->failed && i < survey->pairs.count; i++) {
        const Pair *pair = &survey->pairs.items[i];
        double weight = has_slow_host(survey, pair) ? SLOW_WEIGHT : 1,
               threshold = thresholds[has_slow_host(survey, pair)];
        edges[i] =
            (Edge){pair->a, pair->b,
                   pair->loaded < threshold * survey_weaker_host(survey, pair) ? -weight : weight};
    }
    Graph evidence = {0};
    bool ok = (!pool->failed || FAIL_RUN(error, "out of memory")) &&
              graph_create(hosts, edges, survey->pairs.count, &evidence, error) &&
              (count = sharing_groups(&evidence, found, error)) >= 0;
    for (int host = 0; ok && host < hosts; host++)
        place[host] = members[found[host]]++;
    for (int host = 0; ok && host < hosts; host++)
        is_out[host] = is_slow(survey, host) || members[found[host]] == 1 ||
                       !is_told_apart(survey, &evidence, found, members[found[host]], host);
    ok =
        agree(survey->streams.session->comm, ok && sort_by_key(place, hosts, spread, error), error);
    for (int group = 0; ok && group < count; group++) {
        double unshared = send_out_of(survey, found, is_out, group, spread), rate;
        if (unshared == 0 || !(ok = survey_together(survey, &rate, error)) ||
            rate >= SLOW_SHARE * unshared)
            continue;
        for (int host = 0; host < hosts; host++)
            if (found[host] == group &&
                is_told_apart(survey, &evidence, found, members[group], host))
                survey->group[host] = survey->groups;
        survey->uplink[survey->groups++] = rate;
    }
    graph_free(&evidence);
    return ok;
}

/* Noise comes in bursts, so the first pairs that still seem slow are tried once more, later. */
static bool confirm_slow_pairs(Survey *survey, Error *error) {
    int left = hosts_of(survey);
    for (Pair *p = survey->pairs.items; left > 0 && p < survey->pairs.items + survey->pairs.count;
         p++)
        if (survey_is_slow_alone(survey, p) && left-- &&
            !measure_alone(survey, p, survey_weaker_host(survey, p), error))
            return false;
    return true;
}

bool survey_run(Session *session, int most_rounds, int64_t size, Survey *survey, Error *error) {
    *survey = (Survey){.size = size};
    if (!streams_open(session, &survey->streams, error))
        return false;
    int hosts = hosts_of(survey);
    survey->rounds = min_int(most_rounds, hosts - 1 + hosts % 2);
    Pool *pool = &survey->pool, scratch = {0};
    survey->best = POOL_ARRAY(pool, double, hosts);
    survey->uplink = POOL_ARRAY(pool, double, hosts);
    survey->seconds = POOL_ARRAY(pool, double, hosts);
    survey->group = pool_ints(pool, hosts, -1);
    survey->to = POOL_ARRAY(pool, int, hosts);
    int64_t room = (int64_t)hosts * survey->rounds;
    int *order = POOL_ARRAY(&scratch, int, room), *tried = POOL_ARRAY(&scratch, int, hosts);
    double *key = POOL_ARRAY(&scratch, double, room);
    bool ok = agree(session->comm, pool_ready(pool, error) && pool_ready(&scratch, error), error) &&
              (size > 0 || choose_size(survey, error)) && screen(survey, order, key, error);
    for (int64_t i = 0; ok && i < survey->pairs.count; i++)
        key[i] = survey->pairs.items[i].loaded;
    ok = ok &&
         agree(session->comm, sort_by_key(key, (int)survey->pairs.count, order, error), error) &&
         measure_suspects(survey, order, tried, error) && fit_model(survey, key, error) &&
         find_groups(survey, &scratch, error) && confirm_slow_pairs(survey, error);
    pool_free(&scratch);
    return ok;
}

void survey_free(Survey *survey) {
    free(survey->pairs.items);
    streams_close(&survey->streams);
    pool_free(&survey->pool);
}

bool survey_network(const Survey *survey, Network *network, Error *error) {
    const Network *launched = &survey->streams.session->network;
    Draft draft = {.basis = BASIS_MEASURED,
                   .edge_kind = EDGES_CABLES,
                   .rate = survey->rate,
                   .latency = survey->latency};
    int top, end;
    bool ok = draft_switch(&draft, "top", &top, error);
    for (int group = 0; ok && group < survey->groups; group++)
        ok = draft_switch(&draft, survey_group_name(group).text, &end, error) &&
             draft_edge(&draft, end, top, survey->uplink[group] / survey->rate, error);
    for (int host = 0; ok && host < hosts_of(survey); host++) {
        double share = survey->best[host] / survey->usual;
        ok = draft_host(&draft, network_node_name(launched, survey->streams.host[host]).text, &end,
                        error) &&
             draft_edge(&draft, end, draft_switch_end(survey->group[host] + 1),
                        share < SLOW_SHARE || share > 1 / SLOW_SHARE ? share : 1, error);
    }
    if (ok)
        return network_from_draft(&draft, "the measured network", NULL, network, error);
    draft_free(&draft);
    return false;
}
