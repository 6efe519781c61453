#include "topo/cores.h"

#include <string.h>

#include "topo/loading.h"

/* Where a node of the inside goes, under this host. The inside's top is the host itself. */
static int place(const Network *outer, const Network *inside, int host, int node) {
    int cores = outer->hosts * inside->hosts, below_top = node - inside->hosts - 1;
    if (node < inside->hosts)
        return host * inside->hosts + node;
    if (node == inside->hosts)
        return cores + host;
    return cores + outer->graph.vertices + host * (inside->switches - 1) + below_top;
}

static bool name_nodes(const Network *outer, const Network *inside, Network *whole, Error *error) {
    bool ok = true;
    for (int node = 0; ok && node < outer->graph.vertices; node++)
        ok = names_add(&whole->switch_names, network_node_name(outer, node).text, error) >= 0;
    for (int host = 0; host < outer->hosts; host++) {
        for (int node = 0; ok && node < inside->graph.vertices; node++) {
            Label name = label_format("%s/%s", network_node_name(outer, host).text,
                                      network_node_name(inside, node).text);
            if (node < inside->hosts)
                whole->allocated[place(outer, inside, host, node)] = outer->allocated[host];
            ok = node == inside->hosts ||
                 names_add(node < inside->hosts ? &whole->host_names : &whole->switch_names,
                           name.text, error) >= 0;
        }
    }
    return ok && ((whole->host_names.count == whole->hosts &&
                   whole->switch_names.count == whole->switches) ||
                  FAIL_INPUT(error, "two nodes of %s would have the same name", outer->name.text));
}

static bool link_nodes(const Network *outer, const Network *inside, Network *whole, Error *error) {
    EdgeVector edges = {0};
    bool ok = true;
    for (int e = 0; ok && e < outer->graph.edge_count; e++) {
        Edge edge = outer->graph.edges[e];
        ok = VECTOR_PUSH(&edges, error,
                         (Edge){whole->hosts + edge.from, whole->hosts + edge.to, edge.weight});
    }
    for (int host = 0; host < outer->hosts; host++) {
        for (int e = 0; ok && e < inside->graph.edge_count; e++) {
            Edge edge = inside->graph.edges[e];
            ok = VECTOR_PUSH(&edges, error,
                             (Edge){place(outer, inside, host, edge.from),
                                    place(outer, inside, host, edge.to), edge.weight});
        }
    }
    ok = ok && graph_create(whole->hosts + whole->switches, edges.items, edges.count, &whole->graph,
                            error);
    free(edges.items);
    return ok;
}

static bool attach(const Network *outer, const Network *inside, Network *whole, Error *error) {
    if (strcmp(inside->format.text, "hwloc") != 0)
        return FAIL_INPUT(error,
                          "%s is not a machine; give hwloc, an XML file from lstopo, or "
                          "'hwloc:package:2 core:4 pu:1'",
                          inside->name.text);
    double copies = outer->hosts;
    if (!draft_check_size(copies * inside->graph.vertices + outer->switches,
                          copies * inside->graph.edge_count + outer->graph.edge_count, error))
        return false;
    *whole = (Network){.name = label_format("the cores of %s", outer->name.text),
                       .format = inside->format,
                       .hosts = outer->hosts * inside->hosts,
                       .switches = outer->switches + outer->hosts * inside->switches,
                       .basis = BASIS_ASSUMED,
                       .rate = outer->rate,
                       .multipath = outer->multipath,
                       .seed = outer->seed};
    whole->allocated = POOL_ARRAY(&whole->pool, bool, whole->hosts);
    Network *kept = pool_copy(&whole->pool, outer, 1, sizeof *outer);
    if (!pool_ready(&whole->pool, error) || !name_nodes(outer, inside, whole, error) ||
        !link_nodes(outer, inside, whole, error) ||
        !chars_append(&whole->notes, outer->notes.items, outer->notes.count, error) ||
        !chars_append(&whole->notes, inside->notes.items, inside->notes.count, error))
        return false;
    if (outer->background) {
        whole->background = POOL_ARRAY(&whole->pool, double, network_directions(whole));
        if (!pool_ready(&whole->pool, error))
            return false;
        for (int direction = 0; direction < network_directions(outer); direction++)
            whole->background[direction] = outer->background[direction];
    }
    whole->outer = kept;
    return true;
}

bool network_attach_cores(Network *network, const char *source, Error *error) {
    Network inside, whole = {0};
    bool ok = network_load(source, NULL, &inside, error) && attach(network, &inside, &whole, error);
    if (ok)
        *network = whole;
    else
        network_free(&whole);
    network_free(&inside);
    return ok;
}
