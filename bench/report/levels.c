/* A tree or fabric, row by row. A row that is too long is gathered by what its nodes hang from:
 * hosts by their switch, and switches by theirs. */
#include <math.h>

#include "base/arithmetic.h"
#include "bench/report/layout.h"

enum { ROW_LIMIT = 48 };

typedef struct {
    const Graph *graph;
    const int *level;
    int *order; /* the nodes, by level and then from left to right */
    double *key;
    int *weight;
} Rows;

/* A search from the top down meets the nodes under one switch together. */
static void number_depth_first(const Rows *rows, int top_level, int *stack) {
    const Graph *graph = rows->graph;
    int next = 0;
    for (int node = 0; node < graph->vertices; node++)
        rows->key[node] = -1;
    for (int level = top_level; level >= 0; level--) {
        for (int start = 0; start < graph->vertices; start++) {
            int height = 0;
            if (rows->level[start] == level && rows->key[start] < 0)
                rows->key[stack[height++] = start] = 0;
            while (height > 0) {
                int node = stack[--height];
                rows->key[node] = (double)rows->level[node] * graph->vertices + next++;
                for (int i = graph->first[node + 1] - 1; i >= graph->first[node]; i--)
                    if (rows->level[graph->peer[i]] < rows->level[node] &&
                        rows->key[graph->peer[i]] < 0)
                        rows->key[stack[height++] = graph->peer[i]] = 0;
            }
        }
    }
}

static int upper_spot(const Rows *rows, const Layout *layout, int node) {
    for (int i = rows->graph->first[node]; i < rows->graph->first[node + 1]; i++)
        if (rows->level[rows->graph->peer[i]] > rows->level[node])
            return layout->spot_of[rows->graph->peer[i]];
    return -1;
}

/* The row above has its spots already. Returns how many this one got. */
static int gather_row(const Rows *rows, int first, int end, Layout *layout) {
    int runs = 1, count = end - first;
    for (int i = first + 1; i < end; i++)
        runs += upper_spot(rows, layout, rows->order[i]) !=
                upper_spot(rows, layout, rows->order[i - 1]);
    bool by_parent = count > ROW_LIMIT && runs <= 2 * ROW_LIMIT &&
                     (runs > 1 || rows->level[rows->order[first]] == 0);
    int spots = by_parent ? runs : min_int(count, ROW_LIMIT);
    for (int i = first, run = 0; i < end; i++) {
        run += i > first && upper_spot(rows, layout, rows->order[i]) !=
                                upper_spot(rows, layout, rows->order[i - 1]);
        layout->spot_of[rows->order[i]] =
            layout->spots + (by_parent ? run : (int)((int64_t)(i - first) * spots / count));
    }
    layout->spots += spots;
    return spots;
}

/* Each spot goes over the middle of what hangs from it, if that leaves them all room. */
static void centre_row(const Rows *rows, int first, int end, Layout *layout) {
    const Graph *graph = rows->graph;
    int low = layout->spot_of[rows->order[first]], high = layout->spot_of[rows->order[end - 1]];
    for (int spot = low; spot <= high; spot++)
        rows->key[spot] = rows->weight[spot] = 0;
    for (const int *node = rows->order + first; node < rows->order + end; node++) {
        for (int i = graph->first[*node]; i < graph->first[*node + 1]; i++) {
            if (rows->level[graph->peer[i]] < rows->level[*node]) {
                rows->key[layout->spot_of[*node]] += layout->at[layout->spot_of[graph->peer[i]]].x;
                rows->weight[layout->spot_of[*node]]++;
            }
        }
    }
    for (int spot = low; spot <= high; spot++) {
        rows->key[spot] /= rows->weight[spot];
        if (rows->weight[spot] == 0 ||
            (spot > low && rows->key[spot] - rows->key[spot - 1] < 0.45 / (high - low + 1)))
            return;
    }
    for (int spot = low; spot <= high; spot++)
        layout->at[spot].x = rows->key[spot];
}

bool layout_levels(const Network *network, const int *level, Layout *layout, Error *error) {
    int nodes = network->graph.vertices, top = 0;
    Pool pool = {0};
    Rows rows = {&network->graph, level, POOL_ARRAY(&pool, int, nodes),
                 POOL_ARRAY(&pool, double, nodes), POOL_ARRAY(&pool, int, nodes)};
    if (!pool_ready(&pool, error))
        return false;
    for (int node = 0; node < nodes; node++)
        top = max_int(top, level[node]);
    for (int node = 0; node < nodes; node++)
        rows.key[node] = level[node];
    if (!network->family.text[0]) /* a family is numbered from left to right already */
        number_depth_first(&rows, top, rows.order);
    bool ok = sort_by_key(rows.key, nodes, rows.order, error);
    for (int end = nodes, first; ok && end > 0; end = first) {
        for (first = end - 1;
             first > 0 && level[rows.order[first - 1]] == level[rows.order[first]];)
            first--;
        int count = gather_row(&rows, first, end, layout);
        for (int i = 0; i < count; i++)
            layout->at[layout->spots - count + i] = (Point){
                (i + 0.5) / count, -fmin(0.17, 0.7 / max_int(top, 1)) * level[rows.order[first]]};
    }
    for (int first = 0, end; ok && first < nodes; first = end) {
        for (end = first + 1; end < nodes && level[rows.order[end]] == level[rows.order[first]];)
            end++;
        centre_row(&rows, first, end, layout);
    }
    layout->by_level = true;
    pool_free(&pool);
    return ok;
}
