#include "topo/entropy/counts.h"

#include <math.h>

#ifdef HAVE_GMP
#include <gmp.h>

#define STEP_LIMIT 3e8 /* of the search for longer paths: a few seconds */

static bool keep(const mpz_t number, Pool *pool, Count *count, Error *error) {
    long exponent;
    double fraction = mpz_get_d_2exp(&exponent, number);
    char *digits = POOL_ARRAY(pool, char, (int64_t)mpz_sizeinbase(number, 10) + 2);
    if (!digits)
        return FAIL_RUN(error, "out of memory");
    *count = (Count){mpz_get_str(digits, 10, number), log2(fraction) + (double)exponent};
    return true;
}

/* By halves, so that large numbers meet large ones. */
static void multiply(mpz_t product, const int *factors, int64_t count) {
    mpz_set_si(product, count == 1 ? factors[0] : 1);
    if (count < 2)
        return;
    mpz_t second;
    mpz_init(second);
    multiply(product, factors, count / 2);
    multiply(second, factors + count / 2, count - count / 2);
    mpz_mul(product, product, second);
    mpz_clear(second);
}

bool count_product(const IntVector *factors, Pool *pool, Count *count, Error *error) {
    mpz_t product;
    mpz_init(product);
    multiply(product, factors->items, factors->count);
    bool ok = keep(product, pool, count, error);
    mpz_clear(product);
    return ok;
}

/* By node; or NULL. */
static mpz_t *shortest_paths(const Levels *levels, Error *error) {
    int nodes = levels->network->graph.vertices;
    mpz_t *paths = calloc((size_t)nodes, sizeof *paths);
    if (!paths) {
        error_set(error, ERROR_RUN, "out of memory");
        return NULL;
    }
    for (int node = 0; node < nodes; node++)
        mpz_init_set_si(paths[node], node == levels->root);
    for (const int *node = levels->order; node < levels->order + levels->count; node++)
        for (int i = levels->first[*node]; i < levels->first[*node + 1]; i++)
            mpz_add(paths[*node], paths[*node], paths[levels->parent[i]]);
    return paths;
}

static void free_paths(const Levels *levels, mpz_t *paths) {
    for (int node = 0; paths && node < levels->network->graph.vertices; node++)
        mpz_clear(paths[node]);
    free(paths);
}

/* Walks back from `to`, and never further from the root than the links that are left allow. */
static bool walk_paths(const Levels *levels, int to, int length, mpz_t found, Error *error) {
    const Graph *graph = &levels->network->graph;
    Pool pool = {0};
    int *path = POOL_ARRAY(&pool, int, length + 1), *next = POOL_ARRAY(&pool, int, length + 1);
    bool *is_used = POOL_ARRAY(&pool, bool, graph->vertices);
    if (!pool_ready(&pool, error))
        return false;
    int depth = 0, first_relay = network_first_relay(levels->network);
    is_used[path[0] = to] = true;
    next[0] = graph->first[to];
    for (int64_t steps = 0; depth >= 0 && (double)steps < STEP_LIMIT; steps++) {
        if (next[depth] == graph->first[path[depth] + 1]) {
            is_used[path[depth--]] = false;
            continue;
        }
        int peer = graph->peer[next[depth]++], left = length - depth - 1;
        if (peer == levels->root && left == 0)
            mpz_add_ui(found, found, 1);
        if (peer != levels->root && !is_used[peer] && peer >= first_relay &&
            levels->distance[peer] >= 0 && levels->distance[peer] <= left) {
            is_used[path[++depth] = peer] = true;
            next[depth] = graph->first[peer];
        }
    }
    pool_free(&pool);
    return depth < 0 ||
           FAIL_LIMIT(error, "out of reach: listing them takes over %.0e steps", STEP_LIMIT);
}

bool count_paths(const Levels *levels, int to, int length, Pool *pool, Count *count, Error *error) {
    mpz_t found, *paths = NULL;
    mpz_init(found);
    bool ok = true;
    if (length == levels->distance[to]) {
        paths = shortest_paths(levels, error);
        ok = paths;
        if (ok)
            mpz_set(found, paths[to]);
    } else if (length > levels->distance[to] && length < levels->count && to != levels->root) {
        ok = walk_paths(levels, to, length, found, error);
    }
    ok = ok && keep(found, pool, count, error);
    free_paths(levels, paths);
    mpz_clear(found);
    return ok;
}

typedef struct {
    int distance;
    mpz_ptr paths;
} Reached;

static int compare_reached(const void *first, const void *second) {
    const Reached *a = first, *b = second;
    return a->distance != b->distance ? COMPARE(a->distance, b->distance)
                                      : mpz_cmp(a->paths, b->paths);
}

bool count_spectrum(const Levels *levels, Pool *pool, SpectrumLine **lines, int *count,
                    Error *error) {
    mpz_t *paths = shortest_paths(levels, error);
    Reached *hosts = POOL_ARRAY(pool, Reached, levels->count);
    *lines = POOL_ARRAY(pool, SpectrumLine, levels->count);
    bool ok = paths && (!pool->failed || FAIL_RUN(error, "out of memory"));
    int host_count = *count = 0;
    for (const int *node = levels->order + 1; ok && node < levels->order + levels->count; node++)
        if (network_is_allocated_host(levels->network, *node))
            hosts[host_count++] = (Reached){levels->distance[*node], paths[*node]};
    sort_items(hosts, host_count, sizeof *hosts, compare_reached);
    for (int i = 0; ok && i < host_count; i++) {
        if (i == 0 || compare_reached(&hosts[i - 1], &hosts[i]) != 0)
            ok = keep(hosts[i].paths, pool, &(*lines)[(*count)++].paths, error);
        (*lines)[*count - 1].distance = hosts[i].distance;
        (*lines)[*count - 1].hosts++;
    }
    free_paths(levels, paths);
    return ok;
}
#else
static bool refuse(Error *error) {
    return FAIL_INPUT(
        error,
        "exact counts need GMP, which this build lacks; install libgmp-dev and run make again");
}

bool count_product(const IntVector *factors, Pool *pool, Count *count, Error *error) {
    (void)factors, (void)pool, (void)count;
    return refuse(error);
}

bool count_paths(const Levels *levels, int to, int length, Pool *pool, Count *count, Error *error) {
    (void)levels, (void)to, (void)length, (void)pool, (void)count;
    return refuse(error);
}

bool count_spectrum(const Levels *levels, Pool *pool, SpectrumLine **lines, int *count,
                    Error *error) {
    (void)levels, (void)pool, (void)lines, (void)count;
    return refuse(error);
}
#endif

/* Each node chooses its parent independently. */
bool count_trees(const Levels *levels, Pool *pool, Count *count, Error *error) {
    IntVector factors = {0};
    bool ok = true;
    for (int i = 1; ok && i < levels->count; i++)
        ok = VECTOR_PUSH(&factors, error, levels_choices(levels, levels->order[i]));
    ok = ok && count_product(&factors, pool, count, error);
    free(factors.items);
    return ok;
}
