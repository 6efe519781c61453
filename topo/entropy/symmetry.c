#include "topo/entropy/symmetry.h"

#ifdef HAVE_NAUTY
#include <nauty/nausparse.h>

#include <math.h>

enum { NODE_LIMIT = 200000 };

#define STEP_LIMIT 4e9 /* nodes of nauty's search, times the size of the graph */

/* nauty's callbacks carry no context. */
static struct {
    IntVector *factors;
    Error *error;
    double steps, step;
    bool failed;
} search;

/* The group's order is the product of each stabiliser's index in the one before. */
static void note_level(int *lab, int *ptn, int level, int *orbits, statsblk *stats, int tv,
                       int index, int tcellsize, int numcells, int childcount, int n) {
    (void)lab, (void)ptn, (void)level, (void)orbits, (void)stats, (void)tv, (void)tcellsize,
        (void)numcells, (void)childcount, (void)n;
    search.failed = search.failed || !VECTOR_PUSH(search.factors, search.error, index);
}

static void note_node(graph *g, int *lab, int *ptn, int level, int numcells, int tc, int code,
                      int m, int n) {
    (void)g, (void)lab, (void)ptn, (void)level, (void)numcells, (void)tc, (void)code, (void)m,
        (void)n;
    if ((search.steps += search.step) > STEP_LIMIT)
        nauty_kill_request = 1;
}

/* A simple graph whose vertices have colours. Its first vertices are the network's nodes. */
typedef struct {
    Names colours;
    IntVector colour;
    EdgeVector edges;
    int *stand_in; /* by node: the twin that stays in the graph for it */
    int *twins;    /* by node: how many it stands for */
} Coloured;

static bool add_vertex(Coloured *coloured, Label colour, Error *error) {
    int number = names_add(&coloured->colours, colour.text, error);
    return number >= 0 && VECTOR_PUSH(&coloured->colour, error, number);
}

static int kind_of(const Network *network, int node) {
    return node >= network->hosts ? 0 : 1 + network->allocated[node];
}

/* The hosts of a switch can be permuted freely, which would cost nauty a level each. So alike nodes
 * with one link to the same node become one, and their k! permutations are counted here. */
static bool merge_twins(const Network *network, Coloured *coloured, IntVector *factors,
                        Error *error) {
    const Graph *links = &network->graph;
    Names classes = {0};
    IntVector firsts = {0};
    bool ok = true;
    for (int node = 0; ok && node < links->vertices; node++) {
        int link = links->first[node], first = node;
        if (graph_degree(links, node) == 1) {
            int twin_class =
                names_add(&classes,
                          label_format("%d %d %a", kind_of(network, node), links->peer[link],
                                       direction_weight(links, links->direction[link]))
                              .text,
                          error);
            ok =
                twin_class >= 0 && (twin_class < firsts.count || VECTOR_PUSH(&firsts, error, node));
            first = ok ? firsts.items[twin_class] : node;
        }
        coloured->stand_in[node] = first;
        ok = ok &&
             (++coloured->twins[first] == 1 || VECTOR_PUSH(factors, error, coloured->twins[first]));
    }
    names_free(&classes);
    free(firsts.items);
    return ok;
}

/* Each capacity among the ways out from `first` to `end`, rising, and how often it occurs. */
static Label describe_cables(const Graph *links, int first, int end) {
    Label text = {"cables"};
    double done = 0;
    for (;;) {
        int count = 0;
        double least = INFINITY;
        for (int i = first; i < end; i++) {
            double weight = direction_weight(links, links->direction[i]);
            if (weight > done && weight <= least) {
                count = weight < least ? 1 : count + 1;
                least = weight;
            }
        }
        if (count == 0)
            return text;
        text = label_format("%s %dx%a", text.text, count, least);
        done = least;
    }
}

/* A node that is left out gets a colour of its own. The cables between two nodes become one edge,
 * with a coloured vertex in its middle unless they are a single plain one. */
static bool colour_network(const Network *network, Coloured *coloured, Error *error) {
    const Graph *links = &network->graph;
    bool ok = true;
    for (int node = 0; ok && node < links->vertices; node++)
        ok = add_vertex(
            coloured,
            coloured->twins[node] == 0 || network_has_failed(network, node)
                ? label_format("absent %d", node)
                : label_format("node %d %d", kind_of(network, node), coloured->twins[node]),
            error);
    for (int node = 0; ok && node < links->vertices; node++) {
        for (int i = links->first[node], end; ok && i < links->first[node + 1]; i = end) {
            int peer = links->peer[i], middle = (int)coloured->colour.count;
            for (end = i; end < links->first[node + 1] && links->peer[end] == peer;)
                end++;
            if (peer < node || coloured->twins[node] == 0 || coloured->twins[peer] == 0)
                continue;
            if (end - i == 1 && direction_weight(links, links->direction[i]) == 1) {
                ok = VECTOR_PUSH(&coloured->edges, error, (Edge){node, peer, 1});
                continue;
            }
            ok = add_vertex(coloured, describe_cables(links, i, end), error) &&
                 VECTOR_PUSH(&coloured->edges, error, (Edge){node, middle, 1}) &&
                 VECTOR_PUSH(&coloured->edges, error, (Edge){middle, peer, 1});
        }
    }
    return ok;
}

static bool run_nauty(const Coloured *coloured, int *orbits, IntVector *factors, Error *error) {
    int n = (int)coloured->colour.count;
    Pool pool = {0};
    Graph simple = {0};
    int *lab = POOL_ARRAY(&pool, int, n), *ptn = POOL_ARRAY(&pool, int, n),
        *degree = POOL_ARRAY(&pool, int, n);
    size_t *start = POOL_ARRAY(&pool, size_t, n);
    double *key = POOL_ARRAY(&pool, double, n);
    bool ok = pool_ready(&pool, error) &&
              graph_create(n, coloured->edges.items, coloured->edges.count, &simple, error);
    for (int v = 0; ok && v < n; v++) {
        key[v] = coloured->colour.items[v];
        start[v] = (size_t)simple.first[v];
        degree[v] = graph_degree(&simple, v);
    }
    ok = ok && sort_by_key(key, n, lab, error);
    for (int i = 0; ok && i + 1 < n; i++)
        ptn[i] = key[lab[i]] == key[lab[i + 1]];
    if (ok) {
        size_t arcs = 2 * (size_t)simple.edge_count;
        sparsegraph sparse = {.nde = arcs,
                              .v = start,
                              .nv = n,
                              .d = degree,
                              .e = simple.peer,
                              .vlen = (size_t)n,
                              .dlen = (size_t)n,
                              .elen = arcs};
        DEFAULTOPTIONS_SPARSEGRAPH(options);
        options.defaultptn = FALSE;
        options.userlevelproc = note_level;
        options.usernodeproc = note_node;
        statsblk stats;
        search.factors = factors;
        search.error = error;
        search.steps = nauty_kill_request = 0;
        search.failed = false;
        search.step = n + (double)arcs;
        sparsenauty(&sparse, lab, ptn, orbits, &options, &stats, NULL);
        nausparse_freedyn();
        nauty_freedyn();
        nautil_freedyn();
        ok = !search.failed &&
             (stats.errstatus == 0 ||
              FAIL_LIMIT(error, "out of reach: nauty's search takes over %.0e steps", STEP_LIMIT));
    }
    graph_free(&simple);
    pool_free(&pool);
    return ok;
}

bool symmetry_find(const Network *network, Symmetry *symmetry, Error *error) {
    int nodes = network->graph.vertices;
    *symmetry = (Symmetry){0};
    if (nodes > NODE_LIMIT)
        return FAIL_LIMIT(error, "out of reach past %d hosts and switches", NODE_LIMIT);
    Pool pool = {0};
    Coloured coloured = {.stand_in = POOL_ARRAY(&pool, int, nodes),
                         .twins = POOL_ARRAY(&pool, int, nodes)};
    int *orbits = POOL_ARRAY(&pool, int, nodes + network->graph.edge_count);
    bool ok = pool_ready(&pool, error) &&
              merge_twins(network, &coloured, &symmetry->factors, error) &&
              colour_network(network, &coloured, error) &&
              run_nauty(&coloured, orbits, &symmetry->factors, error);
    for (int host = 0; ok && host < network->hosts; host++)
        symmetry->host_orbits +=
            network->allocated[host] && coloured.stand_in[host] == host && orbits[host] == host;
    names_free(&coloured.colours);
    free(coloured.colour.items);
    free(coloured.edges.items);
    pool_free(&pool);
    return ok;
}
#else
bool symmetry_find(const Network *network, Symmetry *symmetry, Error *error) {
    (void)network;
    *symmetry = (Symmetry){0};
    return FAIL_INPUT(error, "this build lacks nauty; install libnauty2-dev and run make again");
}
#endif
