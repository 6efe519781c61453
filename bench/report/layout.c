#include "bench/report/layout.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "topo/families/petersen.h"

/* The most spots in each shape. */
enum { ON_GRID = 1024, ON_CIRCLE = 96, ON_LINE = 24, IN_A_CLOUD = 200, LINK_LIMIT = 3000 };

static Point on_circle(double turns, double radius) {
    return (Point){radius * sin(2 * M_PI * turns), -radius * cos(2 * M_PI * turns)};
}

/* Runs of the nodes in this order, or else in their own, share a spot. */
static void lay_circle(int nodes, const int *order, int most, Layout *layout) {
    layout->spots = min_int(nodes, most);
    for (int i = 0; i < nodes; i++)
        layout->spot_of[order ? order[i] : i] = (int)((int64_t)i * layout->spots / nodes);
    for (int spot = 0; spot < layout->spots; spot++)
        layout->at[spot] = on_circle((double)spot / layout->spots, 1);
}

/* Even dimensions run across and odd ones down, each as a row of copies of those before it. A long
 * line snakes. */
static void lay_grid(const Grid *grid, int nodes, Layout *layout) {
    Grid coarse = *grid;
    while (grid_points(&coarse) >
           (grid->kind == GRID_COMPLETE ? ON_CIRCLE : ON_GRID / max_int(1, grid->dimensions - 1))) {
        int longest = 0;
        for (int d = 1; d < coarse.dimensions; d++)
            longest = coarse.side[d] >= coarse.side[longest] ? d : longest;
        coarse.side[longest] = (coarse.side[longest] + 1) / 2;
    }
    layout->spots = grid_points(&coarse);
    for (int node = 0; node < nodes; node++)
        for (int d = 0, rest = node, stride = 1; d < grid->dimensions;
             rest /= grid->side[d], stride *= coarse.side[d++])
            layout->spot_of[node] +=
                stride * (int)((int64_t)(rest % grid->side[d]) * coarse.side[d] / grid->side[d]);
    for (int spot = 0; spot < layout->spots; spot++) {
        double place[2] = {0, 0}, step[2] = {1, 1};
        for (int d = 0, rest = spot; d < grid->dimensions; rest /= coarse.side[d++]) {
            place[d % 2] += step[d % 2] * (rest % coarse.side[d]);
            step[d % 2] *= coarse.side[d] + 0.4;
        }
        if (grid->dimensions == 3 && coarse.side[2] <= 4 && layout->spots <= 128) { /* in depth */
            int area = coarse.side[0] * coarse.side[1], layer = spot / area;
            place[0] = spot % coarse.side[0] + 0.9 * layer / coarse.side[2];
            place[1] -= 0.7 * layer / coarse.side[2];
        }
        int row = spot / ON_LINE, column = row % 2 ? ON_LINE - 1 - spot % ON_LINE : spot % ON_LINE;
        layout->at[spot] =
            grid->dimensions == 1 ? (Point){column, row} : (Point){place[0], place[1]};
    }
}

/* A pentagon round a pentagram, whose points lie under the ends of their spokes. */
static void lay_petersen(const Network *network, Layout *layout) {
    int columns = max_int(1, network->layout.side[0]);
    bool is_whole = network->hosts <= 360;
    layout->spots = is_whole ? network->hosts : network->hosts / MODULE_SIZE;
    for (int node = 0; node < network->hosts; node++) {
        int module = node / MODULE_SIZE, position = node % MODULE_SIZE, row = module / columns;
        Point inside = !is_whole      ? (Point){0, 0}
                       : position < 5 ? on_circle(position / 5.0, 1)
                                      : on_circle(3 * position % 5 / 5.0, 0.5);
        layout->spot_of[node] = is_whole ? node : module;
        layout->at[layout->spot_of[node]] =
            (Point){3.9 * (module % columns) + inside.x, 2.9 * row + inside.y};
    }
}

/* Stress majorisation: each node moves to where its distances to the others fit best. */
static bool lay_cloud(const Graph *graph, int *order, Layout *layout, Error *error) {
    int n = graph->vertices;
    Pool pool = {0};
    int *distance = pool_ints(&pool, n * n, -1);
    if (!pool_ready(&pool, error))
        return false;
    for (int node = n - 1; node >= 0; node--)
        graph_search(graph, node, 0, distance + node * n, order);
    lay_circle(n, NULL, n, layout);
    for (int step = 0; step < 150 * n; step++) {
        int a = step % n;
        double total = 0;
        Point sum = {0, 0}, *at = layout->at;
        for (int b = 0; b < n; b++) {
            double wanted = distance[a * n + b] < 0 ? sqrt(n) : distance[a * n + b],
                   apart = fmax(1e-9, hypot(at[a].x - at[b].x, at[a].y - at[b].y)),
                   weight = a == b ? 0 : 1 / (wanted * wanted);
            sum.x += weight * (at[b].x + wanted * (at[a].x - at[b].x) / apart);
            sum.y += weight * (at[b].y + wanted * (at[a].y - at[b].y) / apart);
            total += weight;
        }
        if (total > 0)
            at[a] = (Point){sum.x / total, sum.y / total};
    }
    pool_free(&pool);
    return true;
}

/* How many of the first nodes make the top row, if the network has rows but no switches; or 0. */
static int top_row(const Network *network) {
    const char *family = network->family.text, *colon = strchr(network->name.text, ':');
    if (colon && (strcmp(family, "butterfly") == 0 || strcmp(family, "hypertree") == 0))
        return 1 << strtol(colon + 1, NULL, 10);
    return strcmp(family, "pyramid") == 0 || network->graph.edge_count < network->hosts;
}

/* Rows by distance from the first so many nodes. Those that they cannot reach join the last row. */
static bool lay_rows(const Network *network, int sources, int *level, int *queue, Layout *layout,
                     Error *error) {
    const Graph *graph = &network->graph;
    int count = 0, deepest = 0;
    for (; count < sources; count++)
        level[queue[count] = count] = 0;
    for (int next = 0; next < count; next++)
        for (int i = graph->first[queue[next]]; i < graph->first[queue[next] + 1]; i++)
            if (level[graph->peer[i]] < 0)
                deepest = level[queue[count++] = graph->peer[i]] = level[queue[next]] + 1;
    for (int node = 0; node < graph->vertices; node++) {
        if (level[node] < 0)
            level[node] = max_int(deepest, network->switches > 0);
        if (network->switches == 0)
            level[node] = deepest - level[node];
    }
    return layout_levels(network, level, layout, error);
}

bool layout_create(const Network *network, Layout *layout, Error *error) {
    const Graph *graph = &network->graph;
    const Grid *grid = &network->layout;
    int nodes = graph->vertices;
    *layout = (Layout){0};
    layout->spot_of = POOL_ARRAY(&layout->pool, int, nodes);
    layout->at = POOL_ARRAY(&layout->pool, Point, nodes);
    int *level = pool_ints(&layout->pool, nodes, -1),
        *order = POOL_ARRAY(&layout->pool, int, nodes);
    if (!pool_ready(&layout->pool, error))
        return false;
    int on_circle_most = graph->edge_count > LINK_LIMIT ? ON_CIRCLE / 2 : ON_CIRCLE;
    if (network->switches > 0)
        return lay_rows(network, network->hosts, level, order, layout, error);
    if (grid->kind != GRID_NONE && grid->kind != GRID_MESH && grid->dimensions == 1)
        lay_circle(nodes, NULL, on_circle_most, layout);
    else if (grid->kind != GRID_NONE)
        lay_grid(grid, nodes, layout);
    else if (strncmp(network->family.text, "petersen", 8) == 0 &&
             nodes <= ON_GRID * MODULE_SIZE / 2)
        lay_petersen(network, layout);
    else if (top_row(network) > 0 && (nodes <= IN_A_CLOUD || network->family.text[0]))
        return lay_rows(network, top_row(network), level, order, layout, error);
    else if (nodes <= IN_A_CLOUD && graph->edge_count <= LINK_LIMIT)
        return lay_cloud(graph, order, layout, error);
    else
        lay_circle(nodes, graph_search(graph, 0, 0, level, order) == nodes ? order : NULL,
                   on_circle_most, layout);
    return true;
}

void layout_free(Layout *layout) {
    pool_free(&layout->pool);
}
