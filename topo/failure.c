#include "topo/failure.h"

#include <string.h>
#include <unistd.h>

#include "base/units.h"
#include "topo/formats/hostlist.h"
#include "topo/pack.h"

bool failure_create(const Network *network, Failure *failure, Error *error) {
    *failure = (Failure){0};
    failure->node = POOL_ARRAY(&failure->pool, bool, network->graph.vertices);
    failure->link = POOL_ARRAY(&failure->pool, bool, network->graph.edge_count);
    return pool_ready(&failure->pool, error);
}

void failure_clear(const Network *network, Failure *failure) {
    memset(failure->node, 0, (size_t)network->graph.vertices * sizeof(bool));
    memset(failure->link, 0, (size_t)network->graph.edge_count * sizeof(bool));
}

void failure_free(Failure *failure) {
    pool_free(&failure->pool);
}

typedef struct {
    const Network *network;
    Failure *failure;
} Reader;

static bool fail_cable(const Reader *reader, const char *name, int a, int b, Error *error) {
    const Graph *graph = &reader->network->graph;
    for (int i = graph->first[a]; i < graph->first[a + 1]; i++) {
        if (graph->peer[i] == b && !reader->failure->link[graph->direction[i] / 2]) {
            reader->failure->link[graph->direction[i] / 2] = true;
            return true;
        }
    }
    return graph_direction(graph, a, b) >= 0 ||
           FAIL_INPUT(error, "%s has no link %s; a range of hosts is written in brackets",
                      reader->network->name.text, name);
}

static bool fail_part(void *context, const char *name, Error *error) {
    const Reader *reader = context;
    const Network *network = reader->network;
    int node = network_find_node(network, name);
    if (node >= 0) {
        reader->failure->node[node] = true;
        return true;
    }
    int ends[2];
    if (network_find_ends(network, name, ends))
        return fail_cable(reader, name, ends[0], ends[1], error);
    return FAIL_INPUT(
        error, "'%.60s' is no host, switch or link A:B of %s; 'topocast topo --links' lists them%s",
        name, network->name.text, network_hint(network, name, network->graph.vertices).text);
}

/* A node's own name comes before its reading as a hostlist. */
static bool fail_parts(Reader *reader, const char *parts, Error *error) {
    return network_find_node(reader->network, parts) >= 0
               ? fail_part(reader, parts, error)
               : hostlist_expand(parts, fail_part, reader, error);
}

bool failure_read(const char *list, const Network *network, Failure *failure, Error *error) {
    Reader reader = {network, failure};
    if (network_find_node(network, list) >= 0 || access(list, F_OK) != 0)
        return fail_parts(&reader, list, error);
    Text text;
    bool ok = text_read(list, &text, error);
    for (int line = 0; ok && line < text.count; line++) {
        const char *parts = strip_comment(text.lines[line], "#");
        ok = !*parts || fail_parts(&reader, parts, error) || FAIL_IN_LINE(error, &text, line);
    }
    text_free(&text);
    return ok;
}

Label failure_name(const Network *network, const Failure *failure) {
    Label list = {""};
    for (int node = 0; node < network->graph.vertices; node++)
        if (failure->node[node])
            list = label_format("%s%s%s", list.text, list.text[0] ? "," : "",
                                network_node_name(network, node).text);
    for (int link = 0; link < network->graph.edge_count; link++)
        if (failure->link[link])
            list = label_format("%s%s%s:%s", list.text, list.text[0] ? "," : "",
                                network_node_name(network, network->graph.edges[link].from).text,
                                network_node_name(network, network->graph.edges[link].to).text);
    return list;
}

bool network_without(const Network *network, const Failure *failure, Network *rest, Error *error) {
    if (!network_copy(network, rest, error))
        return false;
    const Graph *graph = &network->graph;
    Pool scratch = {0};
    Edge *edges = POOL_ARRAY(&scratch, Edge, graph->edge_count);
    int count = 0;
    if (!rest->health)
        rest->health = POOL_ARRAY(&rest->pool, char, graph->vertices);
    bool ok = pool_ready(&scratch, error) && pool_ready(&rest->pool, error);
    for (int e = 0; ok && e < graph->edge_count; e++) {
        if (failure->link[e] || failure->node[graph->edges[e].from] ||
            failure->node[graph->edges[e].to])
            continue;
        for (int way = 0; rest->background && way < 2; way++)
            rest->background[2 * count + way] = network->background[2 * e + way];
        edges[count++] = graph->edges[e];
    }
    for (int node = 0; ok && node < graph->vertices; node++) {
        if (!failure->node[node] || rest->health[node] != NODE_SOUND)
            continue;
        bool was_allocated = node < network->hosts && network->allocated[node];
        rest->health[node] = was_allocated ? NODE_FAILED_IN_USE : NODE_FAILED;
        if (was_allocated)
            rest->allocated[node] = false;
    }
    graph_free(&rest->graph);
    rest->grid = (Grid){0};
    rest->node_symmetric = false;
    rest->forwarding = NULL;
    ok = ok && graph_create(graph->vertices, edges, count, &rest->graph, error) &&
         (!network->forwarding || chars_print(&rest->notes, error,
                                              "The forwarding tables are from before the failures, "
                                              "so shortest paths stand in for them.\n"));
    pool_free(&scratch);
    if (!ok)
        network_free(rest);
    return ok;
}

static bool counts(const Network *network, const int *slots, int node) {
    return node < network->hosts && (slots ? slots[node] > 0 : network->allocated[node]);
}

bool network_list_cut_off(const Network *network, const int *slots, CharVector *hostlist,
                          Error *error) {
    const Graph *graph = &network->graph;
    Pool pool = {0};
    int *distance = pool_ints(&pool, graph->vertices, -1),
        *order = POOL_ARRAY(&pool, int, graph->vertices);
    if (!pool_ready(&pool, error))
        return false;
    int main_host = -1, first_relay = network_first_relay(network);
    for (int host = 0, most = 0; host < network->hosts; host++) {
        if (distance[host] >= 0 || !counts(network, slots, host))
            continue;
        int reached = graph_search(graph, host, first_relay, distance, order), size = 0;
        for (int i = 0; i < reached; i++)
            size += counts(network, slots, order[i]);
        if (size > most) {
            most = size;
            main_host = host;
        }
    }
    memset(distance, -1, (size_t)graph->vertices * sizeof *distance);
    if (main_host >= 0)
        graph_search(graph, main_host, first_relay, distance, order);
    Names names = {0};
    bool ok = true;
    for (int host = 0; ok && host < network->hosts; host++)
        ok = distance[host] >= 0 || !counts(network, slots, host) ||
             names_add(&names, network_node_name(network, host).text, error) >= 0;
    ok = ok && hostlist_compress(&names, hostlist, error);
    names_free(&names);
    pool_free(&pool);
    return ok;
}
