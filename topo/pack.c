#include "topo/pack.h"

#include <string.h>

static int64_t table_entries(const Network *network) {
    return network->forwarding ? (int64_t)network->switches * network->hosts : 0;
}

static int64_t background_entries(const Network *network) {
    return network->background ? network_directions(network) : 0;
}

/* The struct goes first, for its counts and plain fields, and its arrays follow. */
bool network_pack(const Network *network, CharVector *bytes, Error *error) {
    const Graph *graph = &network->graph;
    const CharVector *hosts = &network->host_names.text, *switches = &network->switch_names.text;
    return chars_append(bytes, network, sizeof *network, error) &&
           chars_append(bytes, graph->edges, graph->edge_count * (int64_t)sizeof(Edge), error) &&
           chars_append(bytes, network->allocated, network->hosts * (int64_t)sizeof(bool), error) &&
           chars_append(bytes, network->forwarding, table_entries(network) * (int64_t)sizeof(int),
                        error) &&
           chars_append(bytes, network->background,
                        background_entries(network) * (int64_t)sizeof(double), error) &&
           chars_append(bytes, network->steps, network->step_count * (int64_t)sizeof(RouteStep),
                        error) &&
           chars_append(bytes, network->health, network->health ? graph->vertices : 0, error) &&
           chars_append(bytes, hosts->items, hosts->count, error) &&
           chars_append(bytes, switches->items, switches->count, error) &&
           chars_append(bytes, network->notes.items, network->notes.count, error);
}

static void *unpack_array(const char **cursor, Pool *pool, int64_t count, size_t item_size) {
    void *items = pool_copy(pool, *cursor, count, item_size);
    *cursor += (size_t)count * item_size;
    return items;
}

static bool unpack_names(const char **cursor, int count, Names *names, Error *error) {
    for (int i = 0; i < count; i++, *cursor += strlen(*cursor) + 1)
        if (names_add(names, *cursor, error) < 0)
            return false;
    return true;
}

bool network_unpack(const char *bytes, Network *network, Error *error) {
    Network sent;
    memcpy(&sent, bytes, sizeof sent);
    *network = (Network){.name = sent.name,
                         .family = sent.family,
                         .format = sent.format,
                         .hosts = sent.hosts,
                         .switches = sent.switches,
                         .grid = sent.grid,
                         .layout = sent.layout,
                         .node_symmetric = sent.node_symmetric,
                         .basis = sent.basis,
                         .multipath = sent.multipath,
                         .group_size = sent.group_size,
                         .is_drawn = sent.is_drawn,
                         .seed = sent.seed,
                         .step_count = sent.step_count,
                         .rate = sent.rate,
                         .latency = sent.latency,
                         .costs = sent.costs};
    const char *cursor = bytes + sizeof sent;
    Pool scratch = {0};
    Edge *edges = unpack_array(&cursor, &scratch, sent.graph.edge_count, sizeof *edges);
    network->allocated = unpack_array(&cursor, &network->pool, sent.hosts, sizeof(bool));
    if (sent.forwarding)
        network->forwarding =
            unpack_array(&cursor, &network->pool, table_entries(&sent), sizeof(int));
    if (sent.background)
        network->background =
            unpack_array(&cursor, &network->pool, background_entries(&sent), sizeof(double));
    if (sent.steps)
        network->steps = unpack_array(&cursor, &network->pool, sent.step_count, sizeof(RouteStep));
    if (sent.health)
        network->health = unpack_array(&cursor, &network->pool, sent.graph.vertices, 1);
    bool ok =
        pool_ready(&scratch, error) && pool_ready(&network->pool, error) &&
        graph_create(sent.graph.vertices, edges, sent.graph.edge_count, &network->graph, error) &&
        unpack_names(&cursor, sent.host_names.count, &network->host_names, error) &&
        unpack_names(&cursor, sent.switch_names.count, &network->switch_names, error) &&
        chars_append(&network->notes, cursor, sent.notes.count, error);
    pool_free(&scratch);
    if (!ok)
        network_free(network);
    return ok;
}

bool network_copy(const Network *network, Network *copy, Error *error) {
    CharVector bytes = {0};
    bool ok = network_pack(network, &bytes, error) && network_unpack(bytes.items, copy, error);
    free(bytes.items);
    return ok;
}
