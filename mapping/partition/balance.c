/* Each part with too many ranks passes one along a shortest chain of neighbouring parts to one with
 * too few. Every step takes the rank that adds the least to the cut. */
#include <math.h>

#include "mapping/partition/parts.h"

typedef struct {
    const Partitioning *problem;
    bool fenced;
    int *part, *excess;
    int *head, *next; /* each part's ranks, as a list */
    int *queue, *came_from;
} Balancer;

static bool may_join(const Balancer *b, int from, int to) {
    return !b->fenced || b->problem->parts->parent[from] == b->problem->parts->parent[to];
}

/* Returns the chain's end, from which came_from leads back. */
static int find_chain(Balancer *b, int start) {
    const Graph *graph = b->problem->graph;
    for (int i = 0; i < b->problem->parts->count; i++)
        b->came_from[i] = -1;
    b->came_from[b->queue[0] = start] = start;
    for (int turn = 0, end = 1; turn < end; turn++) {
        for (int rank = b->head[b->queue[turn]]; rank >= 0; rank = b->next[rank]) {
            for (int i = graph->first[rank]; i < graph->first[rank + 1]; i++) {
                int other = b->part[graph->peer[i]];
                if (b->came_from[other] >= 0 || !may_join(b, start, other))
                    continue;
                b->came_from[b->queue[end++] = other] = b->queue[turn];
                if (b->excess[other] < 0)
                    return other;
            }
        }
    }
    int lacking = 0;
    while (b->excess[lacking] >= 0 || !may_join(b, start, lacking))
        lacking++;
    b->came_from[lacking] = start;
    return lacking;
}

static void pass_rank(Balancer *b, int from, int to) {
    const Graph *graph = b->problem->graph;
    int *cheapest = &b->head[from];
    double least = INFINITY;
    for (int *link = &b->head[from]; *link >= 0; link = &b->next[*link]) {
        double added = 0;
        for (int i = graph->first[*link]; i < graph->first[*link + 1]; i++)
            added += direction_weight(graph, graph->direction[i]) *
                     ((b->part[graph->peer[i]] == from) - (b->part[graph->peer[i]] == to));
        if (added < least) {
            least = added;
            cheapest = link;
        }
    }
    int rank = *cheapest;
    *cheapest = b->next[rank];
    b->next[rank] = b->head[to];
    b->part[b->head[to] = rank] = to;
    b->excess[from]--;
    b->excess[to]++;
}

bool parts_balance(const Partitioning *problem, bool fenced, int *part, Error *error) {
    Pool pool = {0};
    int parts = problem->parts->count, ranks = problem->graph->vertices;
    Balancer b = {problem,
                  fenced,
                  part,
                  .excess = POOL_ARRAY(&pool, int, parts),
                  .head = pool_ints(&pool, parts, -1),
                  .next = POOL_ARRAY(&pool, int, ranks),
                  .queue = POOL_ARRAY(&pool, int, parts),
                  .came_from = POOL_ARRAY(&pool, int, parts)};
    if (!pool_ready(&pool, error))
        return false;
    for (int i = 0; i < parts; i++)
        b.excess[i] = -problem->parts->size[i];
    for (int rank = 0; rank < ranks; rank++) {
        b.excess[part[rank]]++;
        b.next[rank] = b.head[part[rank]];
        b.head[part[rank]] = rank;
    }
    for (int start = 0; start < parts; start++)
        while (b.excess[start] > 0)
            for (int to = find_chain(&b, start); to != start; to = b.came_from[to])
                pass_rank(&b, b.came_from[to], to);
    pool_free(&pool);
    return true;
}
