#include "bench/commands/explain.h"

enum { BUSIEST_SHOWN = 3, LINE_LIMIT = 64 /* of each list in a table; JSON has them all */ };

static bool has_room(const Results *results, int *lines) {
    return results->style != STYLE_TABLE || ++*lines <= LINE_LIMIT;
}

static void put_arc(Value *item, const Network *network, const Edge *arc, const int *placement) {
    put_integer(item, "from_rank", arc->from);
    put_integer(item, "to_rank", arc->to);
    put_text(item, "from", network_node_name(network, placement[arc->from]).text);
    put_text(item, "to", network_node_name(network, placement[arc->to]).text);
    put_real(item, "weight", arc->weight);
}

static bool leaves_cut(const Bounds *bounds, int from, int to) {
    return bounds->side[from] != bounds->side[to] && bounds->side[from] >= !bounds->is_many_way;
}

/* Returns the longer of the two lists. */
static int put_cut(const Results *results, Value *row, const int *placement,
                   const MappingProblem *problem) {
    const Network *network = problem->job->network;
    const Graph *graph = &network->graph;
    const Bounds *bounds = problem->bounds;
    Value *links = put_list(row, "cut_links"), *arcs = put_list(row, "crossing_arcs");
    int link_lines = 0, arc_lines = 0;
    for (int d = 0; d < network_directions(network); d++) {
        if (!leaves_cut(bounds, direction_tail(graph, d), direction_head(graph, d)) ||
            !has_room(results, &link_lines))
            continue;
        Value *link = put_object(links, NULL);
        put_text(link, "link", network_direction_name(network, d).text);
        put_real(link, "capacity", direction_weight(graph, d));
    }
    const EdgeVector *all = &problem->pattern->arcs;
    for (const Edge *arc = all->items; arc < all->items + all->count; arc++)
        if (leaves_cut(bounds, placement[arc->from], placement[arc->to]) &&
            has_room(results, &arc_lines))
            put_arc(put_object(arcs, NULL), network, arc, placement);
    return link_lines > arc_lines ? link_lines : arc_lines;
}

static Label route_label(const Network *network, Flow flow) {
    const Graph *graph = &network->graph;
    Label label = network_node_name(network, direction_tail(graph, flow.direction[0]));
    if (flow.links > flow.hops)
        return label_format(
            "%s > %s, split over %d links", label.text,
            network_node_name(network, direction_head(graph, flow.direction[flow.links - 1])).text,
            flow.links);
    for (int hop = 0; hop < flow.hops; hop++)
        label = label_format(
            "%s > %s", label.text,
            network_node_name(network, direction_head(graph, flow.direction[hop])).text);
    return label;
}

bool put_explanation(Results *results, Value *row, RoutedMapping *routed,
                     const MappingProblem *problem, Error *error) {
    const Network *network = problem->job->network;
    put_text(row, "argument", problem->bounds->argument.text);
    results_note(results, "The %s bound: %s", problem->bounds->best_name,
                 problem->bounds->argument.text);
    int cut_lines = put_cut(results, row, routed->mapping.placement, problem), lines = 0, busiest;

    Pool pool = {0};
    double *traffic =
        pool_copy(&pool, routed->loads.traffic, network_directions(network), sizeof *traffic);
    Router *router = &routed->loads.router;
    Value *routes = put_list(row, "busiest_routes");
    bool ok = pool_ready(&pool, error);
    for (int shown = 0; ok && shown < BUSIEST_SHOWN; shown++) {
        double load = congestion(network, traffic, &busiest);
        for (int64_t arc = 0; busiest >= 0 && arc < problem->pattern->arcs.count; arc++) {
            Flow flow = mapping_flow(problem, &routed->mapping, arc, router);
            int link = 0;
            while (link < flow.links && flow.direction[link] != busiest)
                link++;
            if (link >= flow.links || !has_room(results, &lines))
                continue;
            Value *item = put_object(routes, NULL);
            put_text(item, "link", network_direction_name(network, busiest).text);
            put_real(item, "load", load);
            put_arc(item, network, &problem->pattern->arcs.items[arc], routed->mapping.placement);
            put_text(item, "route", route_label(network, flow).text);
            if (network->multipath != MULTIPATH_NONE)
                put_real(item, "share", flow.share[link]);
        }
        if (busiest >= 0)
            traffic[busiest] = 0;
    }
    if (lines > LINE_LIMIT || cut_lines > LINE_LIMIT)
        results_note(results, "Lists stop after %d lines; --format json has them whole.",
                     LINE_LIMIT);
    pool_free(&pool);
    return ok;
}
