#include "topo/graph.h"

#include <math.h>
#include <string.h>

bool graph_create(int vertices, const Edge *edges, int64_t edge_count, Graph *graph, Error *error) {
    *graph = (Graph){.vertices = vertices, .edge_count = (int)edge_count};
    graph->edges = pool_copy(&graph->pool, edges, edge_count, sizeof *edges);
    graph->first = POOL_ARRAY(&graph->pool, int, vertices + 1);
    graph->peer = POOL_ARRAY(&graph->pool, int, 2 * edge_count);
    graph->direction = POOL_ARRAY(&graph->pool, int, 2 * edge_count);
    Pool scratch = {0};
    int *next = POOL_ARRAY(&scratch, int, vertices);
    int *by_head = POOL_ARRAY(&scratch, int, 2 * edge_count);
    if (!pool_ready(&scratch, error) || !pool_ready(&graph->pool, error)) {
        pool_free(&scratch);
        graph_free(graph);
        return false;
    }

    int directions = 2 * graph->edge_count;
    for (int d = 0; d < directions; d++)
        graph->first[direction_tail(graph, d) + 1]++;
    for (int v = 0; v < vertices; v++)
        graph->first[v + 1] += graph->first[v];

    /* Two stable counting sorts: by head, then by tail. */
    memcpy(next, graph->first, (size_t)vertices * sizeof *next);
    for (int d = 0; d < directions; d++)
        by_head[next[direction_head(graph, d)]++] = d;
    memcpy(next, graph->first, (size_t)vertices * sizeof *next);
    for (int i = 0; i < directions; i++) {
        int at = next[direction_tail(graph, by_head[i])]++;
        graph->direction[at] = by_head[i];
        graph->peer[at] = direction_head(graph, by_head[i]);
    }
    pool_free(&scratch);
    return true;
}

bool graph_create_merged(int vertices, const Edge *edges, int64_t edge_count, Graph *graph,
                         Error *error) {
    Pool pool = {0};
    EdgeVector merged = {.items = pool_copy(&pool, edges, edge_count, sizeof *edges),
                         .count = edge_count};
    *graph = (Graph){0};
    if (!pool_ready(&pool, error))
        return false;
    edges_simplify(&merged, false, MERGE_SUM);
    bool ok = graph_create(vertices, merged.items, merged.count, graph, error);
    pool_free(&pool);
    return ok;
}

bool graph_extract(const Graph *graph, const int *vertices, int count, int *local, Graph *part,
                   Error *error) {
    EdgeVector edges = {0};
    bool ok = true;
    for (int i = 0; i < count; i++)
        local[vertices[i]] = i;
    for (int i = 0; i < count; i++)
        for (int k = graph->first[vertices[i]]; ok && k < graph->first[vertices[i] + 1]; k++)
            if (local[graph->peer[k]] > i)
                ok = VECTOR_PUSH(
                    &edges, error,
                    (Edge){i, local[graph->peer[k]], direction_weight(graph, graph->direction[k])});
    for (int i = 0; i < count; i++)
        local[vertices[i]] = -1;
    ok = ok && graph_create(count, edges.items, edges.count, part, error);
    free(edges.items);
    return ok;
}

void graph_free(Graph *graph) {
    pool_free(&graph->pool);
    *graph = (Graph){0};
}

double graph_strength(const Graph *graph, int vertex) {
    double strength = 0;
    for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++)
        strength += direction_weight(graph, graph->direction[i]);
    return strength;
}

int graph_direction(const Graph *graph, int from, int to) {
    int low = graph->first[from], end = graph->first[from + 1];
    for (int high = end; low < high;) {
        int middle = low + (high - low) / 2;
        if (graph->peer[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && graph->peer[low] == to ? graph->direction[low] : -1;
}

int graph_search(const Graph *graph, int source, int first_relay, int *distance, int *order) {
    int reached = 1;
    order[0] = source;
    distance[source] = 0;
    for (int next = 0; next < reached; next++) {
        int vertex = order[next];
        if (vertex < first_relay && vertex != source)
            continue;
        for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++) {
            if (distance[graph->peer[i]] < 0) {
                distance[graph->peer[i]] = distance[vertex] + 1;
                order[reached++] = graph->peer[i];
            }
        }
    }
    return reached;
}

int graph_components(const Graph *graph, Error *error) {
    Pool pool = {0};
    int *distance = pool_ints(&pool, graph->vertices, -1);
    int *order = POOL_ARRAY(&pool, int, graph->vertices);
    if (!pool_ready(&pool, error))
        return -1;
    int components = 0;
    for (int v = 0; v < graph->vertices; v++) {
        if (distance[v] < 0) {
            graph_search(graph, v, 0, distance, order);
            components++;
        }
    }
    pool_free(&pool);
    return components;
}

static int compare_ends(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

void edges_simplify(EdgeVector *edges, bool directed, Merge merge) {
    Edge *items = edges->items;
    for (int64_t i = 0; !directed && i < edges->count; i++)
        if (items[i].from > items[i].to)
            items[i] = (Edge){items[i].to, items[i].from, items[i].weight};
    sort_items(items, edges->count, sizeof *items, compare_ends);

    int64_t kept = 0;
    for (int64_t i = 0; i < edges->count; i++) {
        if (items[i].from == items[i].to)
            continue;
        if (kept > 0 && compare_ends(&items[kept - 1], &items[i]) == 0) {
            double *weight = &items[kept - 1].weight;
            *weight =
                merge == MERGE_SUM ? *weight + items[i].weight : fmax(*weight, items[i].weight);
        } else {
            items[kept++] = items[i];
        }
    }
    edges->count = kept;
}

const Edge *edges_find(const EdgeVector *edges, int from, int to) {
    if (edges->count == 0)
        return NULL;
    return bsearch(&(Edge){from, to, 0}, edges->items, (size_t)edges->count, sizeof(Edge),
                   compare_ends);
}
