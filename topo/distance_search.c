/* All-pairs distances by bit-parallel breadth-first search (Then and others, "The More the
 * Merrier", VLDB 2014): each node holds one bit for each source of a batch, so one pass over a
 * link serves them all. Memory is linear in the network. */
#include <stdatomic.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "topo/distance.h"

enum { WORDS = 4, BATCH = 64 * WORDS, THREAD_LIMIT = 16 };

#define WORK_LIMIT 4e12 /* hosts times links */

typedef struct {
    uint64_t word[WORDS];
} Sources;

typedef struct {
    const Network *network;
    const int *sources;
    int source_count;
    atomic_int *next_batch;
    Sources *seen, *fresh, *arriving; /* by node: ever reached by, in the last step, in this step */
    int *frontier, *touched;
    bool *is_touched;
    int64_t *histogram;
} Searcher;

/* Without a popcount instruction in the target, this beats the compiler's library call. */
static int count_bits(Sources set) {
    uint64_t bytes = 0;
    for (int w = 0; w < WORDS; w++) {
        uint64_t x = set.word[w] - ((set.word[w] >> 1) & 0x5555555555555555U);
        x = (x & 0x3333333333333333U) + ((x >> 2) & 0x3333333333333333U);
        bytes += (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fU;
    }
    uint64_t halves = (bytes & 0x00ff00ff00ff00ffU) + ((bytes >> 8) & 0x00ff00ff00ff00ffU);
    return (int)((halves * 0x0001000100010001U) >> 48);
}

/* Hands the frontier's fresh sources to its neighbours, and lists those. */
static int spread(Searcher *s, int frontier_count) {
    const Graph *graph = &s->network->graph;
    int touched = 0;
    for (int f = 0; f < frontier_count; f++) {
        int node = s->frontier[f];
        Sources fresh = s->fresh[node];
        for (int i = graph->first[node], end = graph->first[node + 1]; i < end; i++) {
            int peer = graph->peer[i];
            for (int w = 0; w < WORDS; w++)
                s->arriving[peer].word[w] |= fresh.word[w];
            s->touched[touched] = peer;
            touched += !s->is_touched[peer];
            s->is_touched[peer] = true;
        }
    }
    return touched;
}

/* Keeps the arrivals that are new, counts those at hosts, and lists the next frontier. */
static int absorb(Searcher *s, int touched, int distance) {
    const Network *network = s->network;
    int first_relay = network_first_relay(network), frontier_count = 0;
    int64_t pairs = 0;
    for (int t = 0; t < touched; t++) {
        int node = s->touched[t];
        Sources fresh;
        uint64_t any = 0;
        for (int w = 0; w < WORDS; w++) {
            fresh.word[w] = s->arriving[node].word[w] & ~s->seen[node].word[w];
            s->seen[node].word[w] |= fresh.word[w];
            any |= fresh.word[w];
        }
        s->fresh[node] = fresh;
        s->arriving[node] = (Sources){0};
        s->is_touched[node] = false;
        if (node < network->hosts && network->allocated[node])
            pairs += count_bits(fresh);
        s->frontier[frontier_count] = node;
        frontier_count += any != 0 && node >= first_relay;
    }
    s->histogram[distance] += pairs;
    return frontier_count;
}

static bool search_batches(void *searchers, int index, Error *error) {
    (void)error;
    Searcher *s = (Searcher *)searchers + index;
    for (int first; (first = atomic_fetch_add(s->next_batch, BATCH)) < s->source_count;) {
        int count = min_int(BATCH, s->source_count - first);
        memset(s->seen, 0, (size_t)s->network->graph.vertices * sizeof *s->seen);
        for (int i = 0; i < count; i++) {
            int source = s->frontier[i] = s->sources[first + i];
            s->seen[source].word[i / 64] = (uint64_t)1 << i % 64;
            s->fresh[source] = s->seen[source];
        }
        s->histogram[0] += count;
        for (int distance = 1; count > 0; distance++)
            count = absorb(s, spread(s, count), distance);
    }
    return true;
}

/* Lists the allocated hosts so that each batch is a compact ball. Sources that are close together
 * reach a node within a few steps of one another, which keeps the sharing high on networks of
 * large diameter. */
static void order_sources(const Network *network, int *sources, int total, int *queue, int *ball,
                          bool *listed) {
    const Graph *graph = &network->graph;
    for (int seed = 0, count = 0; count < total; seed++) {
        if (listed[seed] || !network->allocated[seed])
            continue;
        int goal = min_int(total, (count / BATCH + 1) * BATCH), end = 1;
        queue[0] = seed;
        ball[seed] = seed;
        for (int next = 0; next < end && count < goal; next++) {
            int node = queue[next];
            if (node < network->hosts && network->allocated[node]) {
                listed[node] = true;
                sources[count++] = node;
            }
            for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
                int peer = graph->peer[i];
                if (ball[peer] != seed && !listed[peer]) {
                    ball[peer] = seed;
                    queue[end++] = peer;
                }
            }
        }
    }
}

bool distances_by_search(const Network *network, Distances *distances, Error *error) {
    *distances = (Distances){.method = "search"};
    int nodes = network->graph.vertices, total = network_allocated_hosts(network);
    if ((double)total * network->graph.edge_count > WORK_LIMIT)
        return FAIL_LIMIT(error,
                          "%s: hosts times links is past the limit of %.0e for exact "
                          "distances; take a part with --nodes",
                          network->name.text, WORK_LIMIT);
    int threads = min_int(parallel_cores(), (int)divide_up(total, BATCH));
    threads = max_int(1, min_int(threads, THREAD_LIMIT));

    Pool pool = {0};
    int *sources = POOL_ARRAY(&pool, int, total), *ball = pool_ints(&pool, nodes, -1);
    bool *listed = POOL_ARRAY(&pool, bool, nodes);
    atomic_int next_batch = 0;
    Searcher searchers[THREAD_LIMIT];
    for (int t = 0; t < threads; t++)
        searchers[t] = (Searcher){network,
                                  sources,
                                  total,
                                  &next_batch,
                                  .seen = POOL_ARRAY(&pool, Sources, nodes),
                                  .fresh = POOL_ARRAY(&pool, Sources, nodes),
                                  .arriving = POOL_ARRAY(&pool, Sources, nodes),
                                  .frontier = POOL_ARRAY(&pool, int, nodes + 1),
                                  .touched = POOL_ARRAY(&pool, int, nodes + 1),
                                  .is_touched = POOL_ARRAY(&pool, bool, nodes),
                                  .histogram = POOL_ARRAY(&pool, int64_t, nodes + 1)};
    distances->histogram = POOL_ARRAY(&distances->pool, int64_t, nodes + 1);
    if (!pool_ready(&pool, error) || !pool_ready(&distances->pool, error)) {
        pool_free(&pool);
        distances_free(distances);
        return false;
    }
    order_sources(network, sources, total, searchers[0].frontier, ball, listed);

    bool ok = parallel_run(threads, search_batches, searchers, error);
    for (int t = 0; t < threads; t++)
        for (int d = 0; d <= nodes; d++)
            distances->histogram[d] += searchers[t].histogram[d];
    distances_summarise(distances, nodes + 1);
    pool_free(&pool);
    return ok;
}
