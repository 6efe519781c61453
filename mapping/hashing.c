#include "mapping/hashing.h"

#include <math.h>

#include "base/random.h"
#include "mapping/load.h"

#define SAMPLING_EFFORT 1e7 /* links, summed over the samples */
#define EXACT_EFFORT 3e8    /* products */
enum { FEWEST_SAMPLES = 20, MOST_SAMPLES = 100000, BUNDLE_LIMIT = 256 /* flows */ };

/* Flows of one weight that choose among the same equal, disjoint paths, which nothing else uses.
 * They are balls thrown into bins. */
typedef struct {
    int flows, paths, links;
    double load;                      /* of one flow on one path */
    double at_most[BUNDLE_LIMIT + 1]; /* [k]: the chance that no path has more than k */
} Bundle;

typedef struct {
    const Network *network;
    const EdgeVector *arcs;
    const int *placement;
    double message;
    Loads loads;
    VECTOR(Bundle) bundles;
    int *bundle_of; /* by direction, or -1 */
    Pool pool;
} Hashing;

/* False if the flow fits no bundle. Its links that are certain go to the loads. */
static bool add_to_bundle(Hashing *h, Flow flow, double weight, Error *error) {
    Bundle own = {0};
    int joined = -1;
    for (int i = 0; i < flow.links; i++) {
        int d = flow.direction[i], paths = (int)lround(1 / flow.share[i]);
        double load = weight / direction_weight(&h->network->graph, d);
        if (flow.share[i] > 1 - 1e-9) {
            h->loads.traffic[d] += weight;
            continue;
        }
        if (own.links++ == 0) {
            own = (Bundle){.paths = paths, .links = 1, .load = load};
            joined = h->bundle_of[d];
        }
        /* Paths that meet and part again are no longer one choice. */
        bool parts_again =
            own.links > paths && direction_tail(&h->network->graph, d) ==
                                     direction_tail(&h->network->graph, flow.direction[i - 1]);
        if (fabs(flow.share[i] * own.paths - 1) > 1e-9 || load != own.load ||
            h->bundle_of[d] != joined || parts_again)
            return false;
        h->bundle_of[d] = joined < 0 ? (int)h->bundles.count : joined;
    }
    if (own.links == 0)
        return true;
    if (joined < 0 && !VECTOR_PUSH(&h->bundles, error, own))
        return false;
    Bundle *bundle = &h->bundles.items[joined < 0 ? h->bundles.count - 1 : joined];
    return bundle->links == own.links && bundle->paths == own.paths && bundle->load == own.load &&
           ++bundle->flows <= BUNDLE_LIMIT;
}

static bool find_bundles(Hashing *h, Error *error) {
    bool fits = true;
    for (const Edge *arc = h->arcs->items; fits && arc < h->arcs->items + h->arcs->count; arc++)
        fits = add_to_bundle(
            h, router_flow(&h->loads.router, h->placement[arc->from], h->placement[arc->to]),
            arc->weight / h->message, error);
    for (int d = 0; fits && d < network_directions(h->network); d++)
        fits = h->bundle_of[d] < 0 || h->loads.traffic[d] == 0;
    double products = 0;
    for (const Bundle *b = h->bundles.items; b < h->bundles.items + h->bundles.count; b++)
        products += pow(b->flows, 3) * b->paths / 4;
    return fits && products <= EXACT_EFFORT;
}

/* Fills the paths one by one. chance[n] is that n flows on the paths so far put at most `most` on
 * each. */
static double chance_of_at_most(const Bundle *b, int most) {
    double chance[BUNDLE_LIMIT + 1];
    for (int n = 0; n <= b->flows; n++)
        chance[n] = n <= most;
    for (int paths = 2; paths <= b->paths; paths++) {
        for (int n = b->flows; n >= 0; n--) {
            double binomial = pow(1 - 1.0 / paths, n), sum = 0;
            for (int here = 0; here <= min_int(n, most); here++) {
                sum += binomial * chance[n - here];
                binomial *= (double)(n - here) / (here + 1) / (paths - 1);
            }
            chance[n] = sum;
        }
    }
    return chance[b->flows];
}

/* Steps through the values that the busiest link can take. */
static void solve_bundles(Hashing *h, HashedLoad *load) {
    Bundle *first = h->bundles.items, *end = first + h->bundles.count;
    for (Bundle *b = first; b < end; b++)
        for (int most = 0; most <= b->flows; most++)
            b->at_most[most] = chance_of_at_most(b, most);
    double value = congestion(h->network, h->loads.traffic, NULL), below = 0;
    for (load->mean = load->error = 0; isfinite(value);) {
        double within = 1, next = INFINITY;
        for (const Bundle *b = first; b < end; b++) {
            int most = (int)fmin(b->flows, value / b->load + 1e-9);
            within *= b->at_most[most];
            next = most < b->flows ? fmin(next, (most + 1) * b->load) : next;
        }
        load->mean += value * (within - below);
        load->low = below < 0.05 ? value : load->low;
        load->high = below < 0.95 ? value : load->high;
        below = within;
        value = next;
    }
}

/* Returns the congestion of one outcome, and adds its mean share. */
static double draw(Hashing *h, uint64_t key, double *shares) {
    Router *router = &h->loads.router;
    double sum = 0, flows = 0;
    loads_restart(&h->loads, 1);
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t i = 0; i < h->arcs->count; i++) {
            const Edge *arc = &h->arcs->items[i];
            int hops = router_hashed_path(router, h->placement[arc->from], h->placement[arc->to],
                                          key + (uint64_t)i);
            double weight = arc->weight / h->message, worst = 0;
            if (pass == 0)
                loads_add_flow(&h->loads, flow_along(router, router->path, hops), weight);
            for (int hop = 0; pass == 1 && hop < hops; hop++)
                worst =
                    max_real(worst, h->loads.traffic[router->path[hop]] /
                                        direction_weight(&h->network->graph, router->path[hop]));
            sum += worst > 0 ? weight / worst : 0;
            flows += worst > 0;
        }
    }
    *shares += flows > 0 ? sum / flows : 1;
    return congestion(h->network, h->loads.traffic, NULL);
}

static void sample(Hashing *h, double *values, HashedLoad *load) {
    Random random = {h->network->seed};
    double shares = 0, sum = 0, squares = 0, spent = 0;
    int count = 0;
    for (; count < FEWEST_SAMPLES || (count < MOST_SAMPLES && spent < SAMPLING_EFFORT); count++) {
        sum += values[count] = draw(h, random_next(&random), &shares);
        spent +=
            2 * (double)(h->loads.crossed + h->arcs->count) + network_directions(h->network) / 8.0;
    }
    for (int i = 0; i < count; i++)
        squares += pow(values[i] - sum / count, 2);
    sort_reals(values, count);
    *load = (HashedLoad){sum / count, sqrt(squares / count / (count - 1)), values[count / 20],
                         values[count - 1 - count / 20], shares / count};
}

bool hashed_load_find(const Network *network, const EdgeVector *arcs, const int *placement,
                      double message, HashedLoad *load, Error *error) {
    Hashing h = {network, arcs, placement, message, .bundle_of = NULL};
    h.bundle_of = pool_ints(&h.pool, network_directions(network), -1);
    double *values = POOL_ARRAY(&h.pool, double, MOST_SAMPLES);
    bool ok = pool_ready(&h.pool, error) && loads_create(network, &h.loads, error);
    if (ok) {
        sample(&h, values, load);
        loads_restart(&h.loads, 1);
        if (find_bundles(&h, &(Error){0}))
            solve_bundles(&h, load);
    }
    free(h.bundles.items);
    loads_free(&h.loads);
    pool_free(&h.pool);
    return ok;
}
