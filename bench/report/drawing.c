#include "bench/report/drawing.h"

#include <math.h>

#include "base/arithmetic.h"
#include "topo/bisection.h"
#include "topo/route.h"

enum {
    ROUTE_LIMIT = 2048,
    STEP_LIMIT = 8192,
    PART_LIMIT = 1200,
    DRAWN_RANK_LIMIT = 4096,
    CUT_HOST_LIMIT = 20000
};

typedef struct {
    int first, members;
    bool sides[2];
} Spot;

static double rounded(double number) {
    return number == 0 ? 0 : strtod(label_format("%.4g", number).text, NULL);
}

static void put_spots(Value *entry, const Drawing *drawing, const int *inside, Spot *spots) {
    const Network *network = drawing->network;
    const Layout *layout = &drawing->layout;
    for (int node = network->graph.vertices - 1; node >= 0; node--) {
        Spot *spot = &spots[layout->spot_of[node]];
        spot->first = node;
        spot->members++;
        spot->sides[inside && inside[node]] = true;
    }
    Value *list = put_list(entry, "nodes");
    for (const Spot *spot = spots; spot < spots + layout->spots; spot++) {
        bool is_host = spot->first < network->hosts;
        Value *node = put_object(list, NULL);
        put_text(node, "name", network_node_name(network, spot->first).text);
        put_text(node, "kind",
                 spot->members == 1 && network_has_failed(network, spot->first) ? "failed"
                 : is_host                                                      ? "host"
                                                                                : "switch");
        put_integer(node, "count", spot->members);
        put_real(node, "x", rounded(layout->at[spot - spots].x));
        put_real(node, "y", rounded(layout->at[spot - spots].y));
        if (inside && spot->sides[0] != spot->sides[1])
            put_integer(node, "side", spot->sides[1]);
    }
}

/* The direction between spots that shows a direction of the network, or -1 if it is inside one. */
static int line_of(const Drawing *drawing, int direction) {
    const Graph *graph = &drawing->network->graph;
    int from = drawing->layout.spot_of[direction_tail(graph, direction)],
        to = drawing->layout.spot_of[direction_head(graph, direction)];
    return from == to ? -1 : graph_direction(&drawing->spots, from, to);
}

static bool put_lines(Value *entry, Drawing *drawing, const int *side, Error *error) {
    const Graph *graph = &drawing->network->graph;
    EdgeVector edges = {0};
    bool ok = true;
    for (const Edge *e = graph->edges; ok && e < graph->edges + graph->edge_count; e++) {
        Edge line = {drawing->layout.spot_of[e->from], drawing->layout.spot_of[e->to], 1};
        ok = line.from == line.to || VECTOR_PUSH(&edges, error, line);
    }
    ok = ok && graph_create_merged(drawing->layout.spots, edges.items, edges.count, &drawing->spots,
                                   error);
    free(edges.items);
    int *cut = ok ? POOL_ARRAY(&drawing->layout.pool, int, drawing->spots.edge_count) : NULL;
    if (!ok || !pool_ready(&drawing->layout.pool, error))
        return false;
    for (int e = 0; side && e < graph->edge_count; e++)
        if (side[graph->edges[e].from] != side[graph->edges[e].to] && line_of(drawing, 2 * e) >= 0)
            cut[line_of(drawing, 2 * e) / 2]++;
    Value *list = put_list(entry, "links");
    for (int e = 0; e < drawing->spots.edge_count; e++) {
        Value *line = put_list(list, NULL);
        put_integer(line, NULL, drawing->spots.edges[e].from);
        put_integer(line, NULL, drawing->spots.edges[e].to);
        put_integer(line, NULL, llround(drawing->spots.edges[e].weight));
        put_integer(line, NULL, cut[e]);
    }
    return true;
}

static bool is_wanted(const Results *results) {
    return results->is_writer && (results->style == STYLE_JSON || results->svg_path);
}

bool drawing_open_cut(Results *results, const Network *network, const DrawnCut *cut,
                      Drawing *drawing, Error *error) {
    *drawing = (Drawing){.network = network};
    if (!is_wanted(results))
        return true;
    if (!layout_create(network, &drawing->layout, error))
        return false;
    Spot *spots = POOL_ARRAY(&drawing->layout.pool, Spot, drawing->layout.spots);
    if (!pool_ready(&drawing->layout.pool, error))
        return false;
    if (!results->drawings)
        results->drawings = put_list(results->context, "drawings");
    Value *entry = put_object(results->drawings, NULL);
    put_text(entry, "network", network->name.text);
    put_bool(entry, "by_level", drawing->layout.by_level);
    put_text(entry, "cut", cut->side ? cut->name.text : NULL);
    put_spots(entry, drawing, cut->is_many_way ? NULL : cut->side, spots);
    bool ok = put_lines(entry, drawing, cut->side, error);
    drawing->pictures = put_list(entry, "pictures");
    return ok;
}

bool drawing_open(Results *results, const Network *network, const bool *inside, Drawing *drawing,
                  Error *error) {
    Pool pool = {0};
    int *side = inside ? POOL_ARRAY(&pool, int, network->graph.vertices) : NULL;
    for (int node = 0; side && node < network->graph.vertices; node++)
        side[node] = inside[node];
    *drawing = (Drawing){0};
    bool ok = pool_ready(&pool, error) &&
              drawing_open_cut(results, network, &(DrawnCut){side, .name = {BISECTION_NAME}},
                               drawing, error);
    pool_free(&pool);
    return ok;
}

bool drawing_open_for(Results *results, const Job *job, Drawing *drawing, Error *error) {
    Cut cut = {.weight = INFINITY};
    *drawing = (Drawing){0};
    bool ok = (!is_wanted(results) || job->network->hosts > CUT_HOST_LIMIT ||
               network_bisect(job->network, job->slots, 0, &cut, error)) &&
              drawing_open(results, job->network, isfinite(cut.weight) ? cut.inside : NULL, drawing,
                           error);
    cut_free(&cut);
    return ok;
}

void drawing_close(Drawing *drawing) {
    graph_free(&drawing->spots);
    layout_free(&drawing->layout);
}

typedef struct {
    int direction;
    double load;
} Part;

static int compare_parts(const void *a, const void *b) {
    const Part *p = a, *q = b;
    return p->load != q->load ? COMPARE(q->load, p->load) : COMPARE(p->direction, q->direction);
}

/* Of the links that share a line with others, the busiest are listed one by one. */
static void put_parts(const Drawing *drawing, Part *parts, int count, Value *picture) {
    sort_items(parts, count, sizeof *parts, compare_parts);
    Value *list = put_list(picture, "parts");
    for (const Part *part = parts; part < parts + min_int(count, PART_LIMIT); part++) {
        Value *entry = put_list(list, NULL);
        put_integer(entry, NULL, line_of(drawing, part->direction));
        put_text(entry, NULL, network_cable_name(drawing->network, part->direction).text);
        put_real(entry, NULL, rounded(part->load));
    }
    put_integer(picture, "parts_left_out", max_int(0, count - PART_LIMIT));
}

Value *drawing_add(const Drawing *drawing, const char *label, const char *source,
                   const double *traffic, double unit) {
    Value *picture = put_object(drawing->pictures, NULL);
    int lines = 2 * drawing->spots.edge_count, count = 0;
    Pool pool = {0};
    if (!picture)
        return NULL;
    double *most = POOL_ARRAY(&pool, double, lines), *sum = POOL_ARRAY(&pool, double, lines);
    Part *parts = POOL_ARRAY(&pool, Part, network_directions(drawing->network));
    if (!pool_ready(&pool, &(Error){0})) {
        picture->pool->failed = true;
        return NULL;
    }
    for (int d = 0; d < network_directions(drawing->network); d++) {
        int line = traffic[d] > 0 ? line_of(drawing, d) : -1;
        if (line < 0)
            continue;
        double load = traffic[d] / unit / direction_weight(&drawing->network->graph, d);
        most[line] = fmax(most[line], load);
        sum[line] += load;
        if (drawing->spots.edges[line / 2].weight > 1)
            parts[count++] = (Part){d, load};
    }
    put_text(picture, "label", label);
    put_text(picture, "source", source);
    Value *loads = put_list(picture, "loads"),
          *totals = count > 0 ? put_list(picture, "totals") : NULL;
    for (int line = 0; line < lines; line++) {
        put_real(loads, NULL, rounded(most[line]));
        put_real(totals, NULL, rounded(sum[line]));
    }
    if (count > 0)
        put_parts(drawing, parts, count, picture);
    pool_free(&pool);
    return picture;
}

void drawing_add_root(const Drawing *drawing, Value *picture, int host) {
    if (picture)
        put_integer(picture, "root", drawing->layout.spot_of[host]);
}

/* `pairs` are of ranks, sorted and without repeats. */
static bool put_routes(const Drawing *drawing, Value *picture, const Job *job, const int *placement,
                       const EdgeVector *pairs, Error *error) {
    Router router;
    if (!router_create(drawing->network, &router, error))
        return false;
    Value *routes = put_list(picture, "routes"),
          *shares =
              drawing->network->multipath != MULTIPATH_NONE ? put_list(picture, "shares") : NULL;
    for (const Edge *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        Value *route = put_list(routes, NULL);
        put_integer(route, NULL, job->launched_as[pair->from]);
        put_integer(route, NULL, job->launched_as[pair->to]);
        put_integer(route, NULL, drawing->layout.spot_of[placement[pair->from]]);
        put_integer(route, NULL, drawing->layout.spot_of[placement[pair->to]]);
        Flow flow = router_flow(&router, placement[pair->from], placement[pair->to]);
        Value *route_shares = shares ? put_list(shares, NULL) : NULL;
        for (int i = 0; i < flow.links; i++) {
            int line = line_of(drawing, flow.direction[i]);
            if (line >= 0)
                put_integer(route, NULL, line);
            if (line >= 0 && route_shares)
                put_real(route_shares, NULL, flow.share[i]);
        }
    }
    router_free(&router);
    return true;
}

bool drawing_add_schedule(const Drawing *drawing, Value *picture, const Job *job,
                          const int *placement, const Schedule *schedule, Error *error) {
    const Transfer *transfers = schedule->transfers.items;
    if (!picture || schedule->transfers.count > STEP_LIMIT)
        return true;
    EdgeVector pairs = {0};
    bool ok = true;
    for (int i = 0; ok && i < schedule->transfers.count; i++)
        ok = !is_message(&transfers[i]) ||
             VECTOR_PUSH(&pairs, error, (Edge){transfers[i].from, transfers[i].to, 1});
    edges_simplify(&pairs, true, MERGE_SUM);
    if (ok && pairs.count <= ROUTE_LIMIT) {
        ok = put_routes(drawing, picture, job, placement, &pairs, error);
        Value *rounds = put_list(picture, "rounds"), *round = NULL;
        for (int i = 0, last = -1; i < schedule->transfers.count; i++) {
            if (!is_message(&transfers[i]))
                continue;
            if (transfers[i].round != last)
                round = put_list(rounds, NULL);
            last = transfers[i].round;
            put_integer(round, NULL,
                        edges_find(&pairs, transfers[i].from, transfers[i].to) - pairs.items);
        }
    }
    free(pairs.items);
    return ok;
}

bool drawing_add_pattern(const Drawing *drawing, Value *picture, const Job *job,
                         const int *placement, const Pattern *pattern, Error *error) {
    Value *ranks = pattern->ranks <= DRAWN_RANK_LIMIT ? put_list(picture, "ranks") : NULL;
    for (int rank = 0; ranks && rank < pattern->ranks; rank++)
        put_integer(ranks, NULL, drawing->layout.spot_of[placement[rank]]);
    return !picture || pattern->arcs.count > ROUTE_LIMIT ||
           put_routes(drawing, picture, job, placement, &pattern->arcs, error);
}
