/* A local search. Shares take turns to move to the way that adds least to the sum of load^p over
 * the links. As p rises that sum comes to stand for the busiest link, and the pieces that move get
 * smaller, so that most blocks go one way. */
#include "collectives/alltoall/relays.h"

#include <math.h>

#include "base/random.h"
#include "topo/route.h"

enum {
    HOP_LIMIT = 1 << 22, /* on all routes together, past which there is no search */
    STEPS = 1 << 26,     /* links priced in the whole search, at most */
    VISITS = 1 << 19,    /* of pieces; a large job makes only the first passes */
};

/* A relay costs a message and two copies, so it has to earn them. */
#define TOLL 1.02
#define LEAST_GAIN 1.02

/* Only what crosses a link with this much of the most load looks for a relay. */
#define BUSY 0.9

/* A pass moves each pair's data in so many pieces, and has p = 2^squarings. */
static const struct {
    int pieces, squarings;
} PASSES[] = {{1, 3}, {1, 4}, {1, 4}, {2, 4}, {2, 5}, {2, 5}, {4, 5}, {4, 6}, {4, 6}};

typedef struct {
    int direction;
    float weight; /* its share of the flow, over its capacity */
} Hop;

typedef struct {
    const HostGroups *groups;
    int hosts, shares, directions;
    int *first; /* the route from a to b starts at hops[first[a hosts + b]] */
    VECTOR(Hop) hops;
    int *pairs; /* as a hosts + b, the longest routes first */
    int16_t *via;
    double *load; /* by direction, in blocks over capacity */
    double goal;  /* a load that is not worth lowering */
    double scale; /* 1 / the most load, when the pass began */
    int squarings, candidates;
    Random random;
} Search;

/* Some shares of one pair, which all go the same way. */
typedef struct {
    int from, to;
    double blocks;
} Piece;

typedef struct {
    const Hop *first, *end;
} Route;

static Route route_of(const Search *s, int from, int to) {
    const int *first = s->first + from * s->hosts + to;
    return (Route){s->hops.items + first[0], s->hops.items + first[1]};
}

static Piece piece_of(const Search *s, int pair, int shares) {
    int from = pair / s->hosts, to = pair % s->hosts;
    double blocks = (double)group_size(s->groups, from) * group_size(s->groups, to);
    return (Piece){from, to, blocks * shares / s->shares};
}

static void load_route(Search *s, Route route, double blocks) {
    for (const Hop *hop = route.first; hop < route.end; hop++)
        s->load[hop->direction] += blocks * hop->weight;
}

static void load_way(Search *s, Piece piece, int via, int sign) {
    load_route(s, route_of(s, piece.from, via == NO_RELAY ? piece.to : via), sign * piece.blocks);
    if (via != NO_RELAY)
        load_route(s, route_of(s, via, piece.to), sign * piece.blocks);
}

/* Adds the route's price to `price`, but stops once that reaches `enough`. */
static double add_price(const Search *s, Route route, double blocks, double price, double enough) {
    for (const Hop *hop = route.first; hop < route.end && price < enough; hop++) {
        double before = s->load[hop->direction] * s->scale,
               after = (s->load[hop->direction] + blocks * hop->weight) * s->scale;
        for (int i = 0; i < s->squarings; i++) {
            before *= before;
            after *= after;
        }
        price += after - before;
    }
    return price;
}

static double direct_peak(const Search *s, Piece piece) {
    Route route = route_of(s, piece.from, piece.to);
    double peak = 0;
    for (const Hop *hop = route.first; hop < route.end; hop++)
        peak = max_real(peak, s->load[hop->direction]);
    return peak;
}

static double most_load(const Search *s) {
    double most = 0;
    for (int d = 0; d < s->directions; d++)
        most = max_real(most, s->load[d]);
    return most;
}

/* Where there is no time for all, half are drawn from near the two ends, in the groups' order. */
static int candidate(Search *s, Piece piece, int turn) {
    enum { NEAR = 16 };
    if (s->candidates == s->hosts)
        return (piece.from + turn) % s->hosts;
    if (turn % 2)
        return random_below(&s->random, s->hosts);
    int end = turn % 4 ? piece.from : piece.to;
    return wrap(end + random_below(&s->random, 2 * NEAR + 1) - NEAR, s->hosts);
}

/* The piece is on no link. It keeps its present relay unless another way is cheaper. */
static int cheapest_way(Search *s, Piece piece, int present) {
    int best = NO_RELAY,
        fewest = min_int(group_size(s->groups, piece.from), group_size(s->groups, piece.to));
    double least =
        add_price(s, route_of(s, piece.from, piece.to), piece.blocks, 0, INFINITY) / TOLL;
    for (int turn = -1; turn < s->candidates; turn++) {
        int via = turn < 0 ? present : candidate(s, piece, turn);
        if (via == NO_RELAY || via == piece.from || via == piece.to ||
            group_size(s->groups, via) < fewest)
            continue;
        double price = add_price(s, route_of(s, piece.from, via), piece.blocks, 0, least);
        price = add_price(s, route_of(s, via, piece.to), piece.blocks, price, least);
        if (price < least) {
            least = price;
            best = via;
        }
    }
    return best;
}

static void run_pass(Search *s, int shares) {
    double most = most_load(s), busy = max_real(BUSY * most, s->goal);
    s->scale = 1 / most;
    for (int share = 0; share < s->shares; share += shares) {
        for (const int *pair = s->pairs; pair < s->pairs + s->hosts * s->hosts; pair++) {
            int16_t *via = s->via + *pair * s->shares + share;
            Piece piece = piece_of(s, *pair, shares);
            if (*via == NO_RELAY && direct_peak(s, piece) <= busy)
                continue;
            load_way(s, piece, *via, -1);
            int way = cheapest_way(s, piece, *via);
            load_way(s, piece, way, 1);
            for (int i = 0; i < shares; i++)
                via[i] = (int16_t)way;
        }
    }
}

/* Sends directly again whatever can be without passing the most load. */
static void spare_relays(Search *s) {
    double most = most_load(s);
    for (int i = 0; i < s->hosts * s->hosts * s->shares; i++) {
        if (s->via[i] == NO_RELAY)
            continue;
        Piece piece = piece_of(s, i / s->shares, 1);
        load_way(s, piece, s->via[i], -1);
        load_way(s, piece, NO_RELAY, 1);
        if (direct_peak(s, piece) <= most) {
            s->via[i] = NO_RELAY;
        } else {
            load_way(s, piece, NO_RELAY, -1);
            load_way(s, piece, s->via[i], 1);
        }
    }
}

/* Whether the relays that it finds are worth having. */
static bool search(Search *s) {
    int pieces = 0, passes = 0;
    while (passes < COUNT_OF(PASSES) &&
           (passes == 0 || (pieces + 1) * (int64_t)s->hosts * s->hosts <= VISITS))
        pieces += min_int(PASSES[passes++].pieces, s->shares);
    int64_t steps = passes < COUNT_OF(PASSES) ? STEPS / 8 : STEPS;
    s->candidates =
        (int)min_int64(s->hosts, max_int64(2, steps / max_int64(1, pieces * s->hops.count)));
    for (int i = 0; i < s->hosts * s->hosts * s->shares; i++)
        s->via[i] = NO_RELAY;

    double direct = most_load(s);
    for (int pass = 0; pass < passes && most_load(s) > s->goal; pass++) {
        s->squarings = PASSES[pass].squarings;
        run_pass(s, max_int(1, s->shares / PASSES[pass].pieces));
    }
    spare_relays(s);
    return LEAST_GAIN * most_load(s) < direct;
}

/* Lays the direct routes over the background. It stops early at the limit. */
static bool list_routes(const Collective *collective, Search *s, Error *error) {
    const Network *network = collective->network;
    Router router;
    if (!router_create(network, &router, error))
        return false;
    for (int d = 0; d < s->directions; d++)
        s->load[d] = network_background(network, d) / direction_weight(&network->graph, d);
    bool ok = true;
    for (int pair = 0; ok && pair < s->hosts * s->hosts && s->hops.count <= HOP_LIMIT; pair++) {
        Piece all = piece_of(s, pair, s->shares);
        int from = collective->placement[s->groups->leaders[all.from]],
            to = collective->placement[s->groups->leaders[all.to]];
        Flow flow = router_flow(&router, from, to);
        ok = flow.links >= 0 || fail_without_route(network, from, to, error);
        for (int i = 0; ok && i < flow.links; i++) {
            double weight = flow.share[i] / direction_weight(&network->graph, flow.direction[i]);
            ok = VECTOR_PUSH(&s->hops, error, (Hop){flow.direction[i], (float)weight});
        }
        s->first[pair + 1] = (int)s->hops.count;
        if (ok && flow.links > 0)
            load_way(s, all, NO_RELAY, 1);
    }
    router_free(&router);
    return ok;
}

/* No relay lightens a host's own links, or the mean of all. */
static double least_load(const Collective *collective, const Search *s) {
    const Graph *graph = &collective->network->graph;
    double traffic = 0, capacity = 0;
    for (int d = 0; d < s->directions; d++) {
        traffic += s->load[d] * direction_weight(graph, d);
        capacity += direction_weight(graph, d);
    }
    double least = traffic / capacity;
    for (int group = 0; group < s->hosts; group++) {
        double ranks = group_size(s->groups, group),
               links = graph_strength(graph, collective->placement[s->groups->leaders[group]]);
        least = max_real(least, ranks * (collective->ranks - ranks) / links);
    }
    return least;
}

static bool order_pairs(Search *s, Pool *pool, Error *error) {
    int pairs = s->hosts * s->hosts;
    double *shortness = POOL_ARRAY(pool, double, pairs);
    s->pairs = POOL_ARRAY(pool, int, pairs);
    if (!pool_ready(pool, error))
        return false;
    for (int pair = 0; pair < pairs; pair++)
        shortness[pair] = s->first[pair] - s->first[pair + 1];
    return sort_by_key(shortness, pairs, s->pairs, error);
}

bool relays_choose(const Collective *collective, HostGroups *groups, int shares, Relays *relays,
                   Error *error) {
    int64_t pairs = (int64_t)groups->count * groups->count;
    *relays = (Relays){groups->count, shares, NULL};
    if (groups->count < 3 || pairs > HOP_LIMIT / 4)
        return true;
    Pool pool = {0};
    Search s = {groups, groups->count, shares, network_directions(collective->network),
                .random = {collective->seed}};
    s.first = POOL_ARRAY(&pool, int, pairs + 1);
    s.load = POOL_ARRAY(&pool, double, s.directions);
    s.via = POOL_ARRAY(&groups->pool, int16_t, pairs * shares);
    bool ok = pool_ready(&pool, error) && pool_ready(&groups->pool, error) &&
              list_routes(collective, &s, error);
    if (ok && s.hops.count <= HOP_LIMIT) {
        s.goal = least_load(collective, &s);
        if (LEAST_GAIN * s.goal < most_load(&s)) {
            ok = order_pairs(&s, &pool, error);
            relays->via = ok && search(&s) ? s.via : NULL;
        }
    }
    free(s.hops.items);
    pool_free(&pool);
    return ok;
}
