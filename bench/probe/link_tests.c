#include "bench/probe/link_tests.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "topo/tiers.h"

enum {
    MOST_FLOWS = 48 /* in a test */,
    PASSES = 5,
    CANDIDATES = 1 << 23 /* in all */,
    PARTNERS = 512
};

static int route_of(LinkTests *t, HostPair pair) {
    return router_path(&t->router, t->host[pair.from], t->host[pair.to]);
}

/* A reservoir for each direction, from all pairs or from a sample that has every host. */
static void find_candidates(LinkTests *t) {
    for (int to = 0; to < t->hosts; to++) {
        for (int i = 0; i < min_int(t->hosts, PARTNERS); i++) {
            HostPair pair = {t->hosts > PARTNERS ? random_below(&t->random, t->hosts) : i, to};
            for (int hops = route_of(t, pair); hops > 0; hops--) {
                int d = t->router.path[hops - 1];
                LinkState *link = &t->links[d];
                int place = ++link->seen <= t->room ? link->candidate_count++
                                                    : random_below(&t->random, link->seen);
                if (place < t->room)
                    t->candidates[(int64_t)d * t->room + place] = pair;
            }
        }
    }
}

/* The upper median of the figures of a tier's directions that are in use. */
static double tier_median(const LinkTests *t, int tier, bool of_proven, double *scratch) {
    int count = 0;
    for (int d = 0; d < network_directions(t->network); d++)
        if (t->tier[d] == tier && t->links[d].seen > 0)
            scratch[count++] =
                of_proven ? t->links[d].proven : direction_weight(&t->network->graph, d);
    sort_reals(scratch, count);
    return count > 0 ? scratch[count / 2] : 0;
}

/* Where the design does not give the capacities between switches, the peers' rates stand for them.
 */
static bool set_targets(LinkTests *t, Error *error) {
    const Network *network = t->network;
    Pool pool = {0};
    double *scratch = POOL_ARRAY(&pool, double, network_directions(network));
    if (!pool_ready(&pool, error))
        return false;
    for (int tier = 0; tier < 2 * TIER_LIMIT; tier++) {
        bool is_unknown = network->basis == BASIS_ASSUMED && tier > 1;
        double usual =
            is_unknown && t->pass == 0 ? INFINITY : tier_median(t, tier, is_unknown, scratch);
        for (int d = 0; d < network_directions(network); d++)
            if (t->tier[d] == tier)
                t->links[d].target =
                    is_unknown ? usual : fmax(usual, direction_weight(&network->graph, d));
    }
    pool_free(&pool);
    return true;
}

bool link_tests_create(const Network *network, const int *host, int hosts, double least,
                       uint64_t seed, LinkTests *t, Error *error) {
    const Graph *graph = &network->graph;
    int directions = network_directions(network);
    *t = (LinkTests){network,
                     host,
                     hosts,
                     least,
                     .room = max_int(16, min_int(1024, CANDIDATES / directions)),
                     .random = {seed}};
    Pool *pool = &t->pool;
    t->links = POOL_ARRAY(pool, LinkState, directions);
    t->candidates = POOL_ARRAY(pool, HostPair, (int64_t)directions * t->room);
    t->tier = POOL_ARRAY(pool, int, directions);
    t->load = POOL_ARRAY(pool, int, directions);
    t->owner = POOL_ARRAY(pool, int, directions);
    t->receives = POOL_ARRAY(pool, bool, hosts);
    int *height = POOL_ARRAY(pool, int, graph->vertices),
        *order = POOL_ARRAY(pool, int, graph->vertices);
    if (!pool_ready(pool, error) || !router_create(network, &t->router, error))
        return false;
    network_heights(network, height, order);
    for (int d = 0; d < directions; d++)
        t->tier[d] = min_int(2 * TIER_LIMIT - 1, max_int(0, height[direction_tail(graph, d)] +
                                                                height[direction_head(graph, d)]));
    find_candidates(t);
    return set_targets(t, error);
}

void link_tests_free(LinkTests *t) {
    free(t->flows.items);
    free(t->tests.items);
    router_free(&t->router);
    pool_free(&t->pool);
}

static bool is_suspect(const LinkTests *t, int d) {
    return link_share(&t->links[d]) < t->least;
}

/* How badly a pair would serve a test of `aim`: by the other suspects on its route, and the links
 * that the test would overfill. INFINITY if another test of the round is in its way. */
static double drawback(LinkTests *t, HostPair pair, int aim, const int *to) {
    double sum = to[pair.from] >= 0 || t->receives[pair.to] ? INFINITY : random_unit(&t->random);
    for (int hops = isfinite(sum) ? route_of(t, pair) : 0; hops > 0; hops--) {
        int d = t->router.path[hops - 1];
        if ((t->owner[d] >= 0 && t->owner[d] != aim) ||
            (t->owner[d ^ 1] >= 0 && t->owner[d ^ 1] != aim))
            return INFINITY;
        if (d != aim)
            sum += 0.3 + 4 * is_suspect(t, d) + 100 * (t->load[d] + 1 > ceil(t->links[d].target));
    }
    return sum;
}

static void take(LinkTests *t, HostPair pair, int aim, int change, int *to) {
    to[pair.from] = change > 0 ? pair.to : -1;
    t->receives[pair.to] = change > 0;
    for (int hops = route_of(t, pair); hops > 0; hops--) {
        int d = t->router.path[hops - 1];
        t->owner[d] = (t->load[d] += change) > 0 ? aim : -1;
    }
}

/* Only a test that has the round to itself may make do with fewer flows than its link should carry.
 */
static bool add_test(LinkTests *t, int aim, int *to, Error *error) {
    LinkState *link = &t->links[aim];
    LinkTest test = {t->flows.count, 0, 0, 0};
    bool is_first = t->tests.count == t->finished;
    int wanted = (int)fmin(MOST_FLOWS, ceil(link->target - 1e-9));
    for (; test.count < wanted; test.count++) {
        const HostPair *candidates = t->candidates + (int64_t)aim * t->room, *best = NULL;
        double least = test.count > 0 ? 100 : INFINITY;
        for (const HostPair *pair = candidates; pair < candidates + link->candidate_count; pair++) {
            double own = drawback(t, *pair, aim, to);
            best = own < least ? pair : best;
            least = fmin(least, own);
        }
        if (!best)
            break;
        if (!VECTOR_PUSH(&t->flows, error, *best))
            return false;
        take(t, *best, aim, 1, to);
    }
    if (test.count > 0 && (is_first || test.count == wanted)) {
        link->attempts = t->pass + 1;
        return VECTOR_PUSH(&t->tests, error, test);
    }
    while (t->flows.count > test.first)
        take(t, t->flows.items[--t->flows.count], aim, -1, to);
    return true;
}

/* Calls `visit` once for each direction that the test loads, and leaves the loads at 0. */
static void visit_test(LinkTests *t, LinkTest *test,
                       void (*visit)(LinkTests *, LinkTest *, int d, void *), void *context) {
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < test->count; i++) {
            for (int hops = route_of(t, t->flows.items[test->first + i]); hops > 0; hops--) {
                int d = t->router.path[hops - 1];
                if (pass == 1 && t->load[d] > 0)
                    visit(t, test, d, context);
                t->load[d] = pass == 0 ? t->load[d] + 1 : 0;
            }
        }
    }
}

static void limit_expected(LinkTests *t, LinkTest *test, int d, void *context) {
    (void)context;
    test->expected = fmin(test->expected, t->links[d].target / t->load[d]);
}

static void credit(LinkTests *t, LinkTest *test, int d, void *context) {
    (void)context;
    t->links[d].proven = fmax(t->links[d].proven, t->load[d] * test->rate);
    t->links[d].offered = fmax(t->links[d].offered, t->load[d] * test->expected);
}

static void judge(LinkTests *t, int64_t first) {
    memset(t->load, 0, (size_t)network_directions(t->network) * sizeof *t->load);
    for (LinkTest *test = t->tests.items + first; test < t->tests.items + t->finished; test++) {
        test->expected = INFINITY;
        visit_test(t, test, limit_expected, NULL);
        visit_test(t, test, credit, NULL);
    }
}

void link_tests_record(LinkTests *t, const double *rate) {
    int64_t first = t->finished;
    for (LinkTest *test = t->tests.items + first; test < t->tests.items + t->tests.count; test++) {
        test->rate = INFINITY;
        for (int i = 0; i < test->count; i++)
            test->rate = fmin(test->rate, rate[t->flows.items[test->first + i].from]);
    }
    t->finished = t->tests.count;
    judge(t, first);
}

typedef struct {
    int *votes;      /* by direction: the slow tests, not yet explained, that it could explain */
    uint64_t *print; /* by direction: a hash of those tests */
    bool is_explained;
} Tally;

/* It could be the test's bottleneck only if it was never seen to carry clearly more. */
static bool could_explain(const LinkTests *t, const LinkTest *test, int d) {
    return is_suspect(t, d) && t->links[d].proven < t->least * t->load[d] * test->expected;
}

static void find_explanation(LinkTests *t, LinkTest *test, int d, void *context) {
    ((Tally *)context)->is_explained |= t->links[d].group >= 0 && could_explain(t, test, d);
}

static void vote(LinkTests *t, LinkTest *test, int d, void *context) {
    Tally *tally = context;
    tally->votes[d] += could_explain(t, test, d);
    tally->print[d] += could_explain(t, test, d) ? random_mix((uint64_t)test->first + 1) : 0;
}

/* The suspect that explains the most slow tests is a finding, with all that explain just the same.
 */
static bool find_groups(LinkTests *t, Error *error) {
    int directions = network_directions(t->network);
    Pool pool = {0};
    Tally tally = {POOL_ARRAY(&pool, int, directions), POOL_ARRAY(&pool, uint64_t, directions),
                   false};
    if (!pool_ready(&pool, error))
        return false;
    for (int d = 0; d < directions; d++)
        t->links[d].group = -1;
    for (;; t->groups++) {
        for (LinkTest *test = t->tests.items; test < t->tests.items + t->tests.count; test++) {
            tally.is_explained = test->rate >= t->least * test->expected;
            if (!tally.is_explained)
                visit_test(t, test, find_explanation, &tally);
            if (!tally.is_explained)
                visit_test(t, test, vote, &tally);
        }
        int best = 0;
        for (int d = 0; d < directions; d++)
            best = tally.votes[d] > tally.votes[best] ? d : best;
        uint64_t print = tally.print[best];
        if (tally.votes[best] == 0)
            break;
        for (int d = 0; d < directions; d++) {
            t->links[d].group =
                tally.votes[d] > 0 && tally.print[d] == print ? t->groups : t->links[d].group;
            tally.print[d] = (uint64_t)(tally.votes[d] = 0);
        }
    }
    pool_free(&pool);
    return true;
}

static bool needs_test(const LinkTests *t, int d) {
    const LinkState *link = &t->links[d];
    return link->seen > 0 && link->attempts <= t->pass &&
           (is_suspect(t, d) || (t->pass == 0 && link->offered < link->target));
}

/* The links between switches go first, since their tests prove the hosts' links too. */
bool link_tests_plan(LinkTests *t, int *to, bool *any, Error *error) {
    int directions = network_directions(t->network);
    for (bool ok = true; t->pass < PASSES;) {
        memset(to, -1, (size_t)t->hosts * sizeof *to);
        memset(t->receives, 0, (size_t)t->hosts * sizeof *t->receives);
        memset(t->owner, -1, (size_t)directions * sizeof *t->owner);
        for (int i = 0; ok && i < 2 * directions; i++)
            ok = (t->tier[i % directions] > 1) != (i < directions) ||
                 !needs_test(t, i % directions) || add_test(t, i % directions, to, error);
        if (!ok || (*any = t->tests.count > t->finished))
            return ok;
        t->pass++;
        if (!set_targets(t, error))
            return false;
        for (int d = 0; d < directions; d++)
            t->links[d].offered = 0;
        judge(t, 0);
    }
    return find_groups(t, error);
}
