#include "bench/commands/listings.h"

#include <math.h>
#include <string.h>

#include "topo/bisection.h"
#include "topo/conflicts.h"
#include "topo/distance.h"
#include "topo/families/family.h"
#include "topo/families/petersen.h"
#include "topo/formats/format.h"
#include "topo/route.h"

enum { PATH_HOST_LIMIT = 1024 };

static void put_source(Results *results, const char *kind, const char *name, const char *example,
                       const char *summary) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "kind", kind);
    put_text(row, "name", name);
    put_text(row, "example", example);
    put_text(row, "summary", summary);
}

void list_sources(Results *results) {
    for (const Family *family = FAMILIES; family->name; family++)
        put_source(results, "family", family->form, family->example, family->summary);
    for (const Format *format = FORMATS; format->name; format++)
        put_source(results, "file", format->name, NULL, format->summary);
    results_note(results, "A file is recognised by its content, and - is standard input. NAME:FILE "
                          "insists on a format.");
}

/* Where several networks share the table, each row says whose it is. */
static Value *add_row(const ListingRequest *request, const Network *network, Results *results) {
    Value *row = put_object(results->rows, NULL);
    if (request->is_one_of_several)
        put_text(row, "network", network->name.text);
    return row;
}

static void put_coordinates(Value *row, const Network *network, int host) {
    const Grid *grid = &network->layout;
    int inside = strcmp(network->family.text, "petersen-torus") == 0 ? MODULE_SIZE : 1;
    if (grid->dimensions < 2 || network->hosts != inside * grid_points(grid))
        return;
    Label list = {""};
    for (int d = 0; d < grid->dimensions; d++)
        label_list(&list,
                   label_format("%d", host / inside / grid_stride(grid, d) % grid->side[d]).text);
    if (inside > 1)
        label_list(&list, label_format("%d", host % inside).text);
    put_text(row, "coordinates", label_format("(%s)", list.text).text);
}

bool list_hosts(const ListingRequest *request, const Network *network, Results *results,
                Error *error) {
    (void)error;
    for (int host = 0; host < network->hosts; host++) {
        if (!network->allocated[host])
            continue;
        Value *row = add_row(request, network, results);
        put_integer(row, "index", host);
        put_text(row, "host", network_node_name(network, host).text);
        put_integer(row, "degree", graph_degree(&network->graph, host));
        put_coordinates(row, network, host);
    }
    return true;
}

static void add_link(const ListingRequest *request, const Network *network, int direction,
                     Results *results) {
    const Graph *graph = &network->graph;
    Value *row = add_row(request, network, results);
    put_text(row, "from", network_node_name(network, direction_tail(graph, direction)).text);
    put_text(row, "to", network_node_name(network, direction_head(graph, direction)).text);
    put_real(row, "capacity", direction_weight(graph, direction));
    if (network->rate > 0)
        put_real(row, "gbit_per_s", direction_weight(graph, direction) * network->rate / 1e9);
    else
        put_missing(row, "gbit_per_s", NULL);
}

bool list_links(const ListingRequest *request, const Network *network, Results *results,
                Error *error) {
    (void)error;
    for (int link = 0; link < network->graph.edge_count; link++)
        add_link(request, network, 2 * link, results);
    return true;
}

bool list_cut(const ListingRequest *request, const Network *network, Results *results,
              Error *error) {
    const Graph *graph = &network->graph;
    Cut cut;
    if (!network_bisect(network, NULL, CUT_EFFORT, &cut, error))
        return false;
    results_title(results, "A cut of capacity %.6g that halves %s; no such cut is below %.6g.",
                  cut.weight, network->name.text, cut.lower);
    for (int direction = 0; direction < network_directions(network); direction++)
        if (cut.inside[direction_tail(graph, direction)] &&
            !cut.inside[direction_head(graph, direction)])
            add_link(request, network, direction, results);
    Value *side = !request->is_one_of_several ? put_list(results->context, "inside") : NULL;
    for (int node = 0; side && node < graph->vertices; node++)
        if (cut.inside[node])
            put_text(side, NULL, network_node_name(network, node).text);
    cut_free(&cut);
    return true;
}

static bool add_path(Value *row, Router *router, int from, int to, Error *error) {
    const Network *network = router->network;
    CharVector via = {0};
    int hops = router_path(router, from, to);
    bool ok = chars_append(&via, "", 0, error);
    for (int hop = 1; ok && hop < hops; hop++) {
        Label step = label_format(
            "%s%s", hop > 1 ? " > " : "",
            network_node_name(network, direction_tail(&network->graph, router->path[hop])).text);
        ok = chars_append(&via, step.text, (int64_t)strlen(step.text), error);
    }
    put_text(row, "from", network_node_name(network, from).text);
    put_text(row, "to", network_node_name(network, to).text);
    put_figure(row, "hops", hops, hops < 0 ? "there is no route" : NULL);
    put_text(row, "via", via.items);
    free(via.items);
    return ok;
}

bool list_paths(const ListingRequest *request, const Network *network, Results *results,
                Error *error) {
    if (network_allocated_hosts(network) > PATH_HOST_LIMIT)
        return FAIL_LIMIT(error,
                          "--paths lists the routes of at most %d hosts; choose some with --nodes",
                          PATH_HOST_LIMIT);
    Router router;
    bool ok = router_create(network, &router, error);
    for (int from = 0; from < network->hosts; from++)
        for (int to = 0; ok && network->allocated[from] && to < network->hosts; to++)
            if (network->allocated[to] && from != to)
                ok = add_path(add_row(request, network, results), &router, from, to, error);
    router_free(&router);
    return ok;
}

bool list_histogram(const ListingRequest *request, const Network *network, Results *results,
                    Error *error) {
    Distances distances;
    if (!distances_measure(network, true, &distances, error))
        return false;
    for (int distance = 0; distance <= distances.diameter; distance++) {
        Value *row = add_row(request, network, results);
        put_integer(row, "distance", distance);
        put_integer(row, "pairs", distances.histogram[distance]);
        put_real(row, "share", (double)distances.histogram[distance] / (double)distances.pairs);
    }
    distances_free(&distances);
    return true;
}

/* The formula alone, with a column for each length of path. */
static void list_conflict_table(const ListingRequest *request, const Network *network,
                                Results *results) {
    results_title(results,
                  "The chance that a path of each length is free of those before it, on %d links.",
                  network->graph.edge_count);
    for (int path = 1; path <= request->conflict_paths; path++) {
        Value *row = add_row(request, network, results);
        put_integer(row, "path", path);
        for (int length = 1; length <= request->path_lengths; length++)
            put_real(row, pool_format(&results->pool, "length_%d", length),
                     conflict_free_chance(network->graph.edge_count, length, path));
    }
}

bool list_conflicts(const ListingRequest *request, const Network *network, Results *results,
                    Error *error) {
    if (request->path_lengths > 0) {
        list_conflict_table(request, network, results);
        return true;
    }
    int paths = request->conflict_paths;
    double simulated[CONFLICT_PATH_LIMIT];
    Distances distances;
    if (!conflict_free_simulate(network, paths, request->seed, simulated, error) ||
        !distances_measure(network, false, &distances, error))
        return false;
    int64_t pairs = distances.pairs - network_allocated_hosts(network);
    double length = pairs > 0 ? (double)distances.sum / (double)pairs : 0;
    distances_free(&distances);
    if (pairs == 0)
        return FAIL_INPUT(error, "--conflicts: %s has no two hosts with a path between them",
                          network->name.text);
    results_title(
        results,
        "The chance that a path is free of those before it, on %s: %d links, %.4g to a path.",
        network->name.text, network->graph.edge_count, length);
    for (int path = 1; path <= paths; path++) {
        Value *row = add_row(request, network, results);
        put_integer(row, "path", path);
        put_real(row, "formula", conflict_free_chance(network->graph.edge_count, length, path));
        put_figure(row, "simulated", simulated[path - 1],
                   isnan(simulated[path - 1]) ? "no trial set up the paths before it" : NULL);
    }
    return true;
}

bool list_published(const ListingRequest *request, const Network *network, Results *results,
                    Error *error) {
    enum { MODULES_NAMED = 8 };
    int side = petersen_torus_side(network), missed = 0;
    if (side == 0)
        return FAIL_INPUT(error, "--seo-lee is for petersen-torus:NxN");
    bool *is_reached = POOL_ARRAY(&results->pool, bool, side *side);
    if (!is_reached)
        return FAIL_RUN(error, "out of memory");
    petersen_torus_published(side, is_reached);
    Label names = {""};
    for (int module = 0; module < side * side; module++)
        if (!is_reached[module] && missed++ < MODULES_NAMED)
            label_list(&names, label_format("(%d,%d)", module % side, module / side).text);
    Value *row = add_row(request, network, results);
    put_integer(row, "modules", (int64_t)side * side);
    put_integer(row, "missed", missed);
    put_text(row, "first_missed", missed > 0 ? names.text : NULL);
    return true;
}
