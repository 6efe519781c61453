#include "topo/network.h"

#include <string.h>

#include "base/spelling.h"
#include "base/units.h"

void network_free(Network *network) {
    if (network->outer)
        network_free(network->outer);
    graph_free(&network->graph);
    names_free(&network->host_names);
    names_free(&network->switch_names);
    free(network->notes.items);
    pool_free(&network->pool);
    *network = (Network){0};
}

int network_failed_nodes(const Network *network, int first) {
    int count = 0;
    for (int node = first; network->health && node < network->graph.vertices; node++)
        count += network_has_failed(network, node);
    return count;
}

int network_allocated_hosts(const Network *network) {
    int count = 0;
    for (int host = 0; host < network->hosts; host++)
        count += network->allocated[host];
    return count;
}

Label network_node_name(const Network *network, int node) {
    bool is_host = node < network->hosts;
    const Names *names = is_host ? &network->host_names : &network->switch_names;
    int number = is_host ? node : node - network->hosts;
    return names->count ? label_format("%s", names_at(names, number))
                        : label_format("%s%d", is_host ? "" : "s", number);
}

Label network_direction_name(const Network *network, int direction) {
    return label_format(
        "%s -> %s", network_node_name(network, direction_tail(&network->graph, direction)).text,
        network_node_name(network, direction_head(&network->graph, direction)).text);
}

int network_find_host(const Network *network, const char *name) {
    const Names *names = &network->host_names;
    int64_t number;
    if (names->count == 0)
        return read_integer(name, &number) && number >= 0 && number < network->hosts ? (int)number
                                                                                     : -1;
    int host = names_find(names, name);
    if (host >= 0)
        return host;
    size_t length = strcspn(name, ".");
    if (name[length] == '.') {
        if (strspn(name, "0123456789") == length)
            return -1; /* an address has no short form */
        host = names_find(names, label_format("%.*s", (int)length, name).text);
        if (host >= 0)
            return host;
    }
    for (int i = 0; i < names->count; i++) {
        if (strncmp(names_at(names, i), name, length) == 0 && names_at(names, i)[length] == '.') {
            if (host >= 0)
                return -1; /* two domains hold this short name */
            host = i;
        }
    }
    return host;
}

int network_find_node(const Network *network, const char *name) {
    int host = network_find_host(network, name);
    int64_t number = names_find(&network->switch_names, name);
    if (network->switch_names.count == 0 && !(name[0] == 's' && read_integer(name + 1, &number)))
        number = -1;
    bool is_switch = number >= 0 && number < network->switches;
    bool is_hosts_own_name = host >= 0 && strcmp(network_node_name(network, host).text, name) == 0;
    return is_switch && !is_hosts_own_name ? network->hosts + (int)number : host;
}

/* Names may hold hyphens and colons themselves, so every split is tried. */
bool network_find_ends(const Network *network, const char *name, int ends[2]) {
    for (const char *mark = name; (mark = strpbrk(mark, ":-")); mark++) {
        ends[0] = network_find_node(network, label_format("%.*s", (int)(mark - name), name).text);
        ends[1] = network_find_node(network, mark + 1);
        if (ends[0] >= 0 && ends[1] >= 0)
            return true;
    }
    return false;
}

bool network_require_host(const Network *network, const char *name, int *host, Error *error) {
    *host = network_find_host(network, name);
    return *host >= 0 ||
           FAIL_INPUT(error, "no host '%s' in %s, whose hosts run from '%s' to '%s'%s", name,
                      network->name.text, network_node_name(network, 0).text,
                      network_node_name(network, network->hosts - 1).text,
                      network_hint(network, name, network->hosts).text);
}

Label network_hint(const Network *network, const char *name, int nodes) {
    Speller speller = {.word = name};
    for (int node = network->host_names.count > 0 ? 0 : network->hosts; node < nodes; node++)
        speller_offer(&speller, network_node_name(network, node).text);
    return speller_hint(&speller);
}

const char *basis_name(Basis basis) {
    static const char *const names[] = {[BASIS_CABLED] = "cabled",
                                        [BASIS_MEASURED] = "measured",
                                        [BASIS_DECLARED] = "declared",
                                        [BASIS_ASSUMED] = "assumed"};
    return names[basis];
}

Label network_cable_name(const Network *network, int direction) {
    const Graph *graph = &network->graph;
    int tail = direction_tail(graph, direction), cables = 0, number = 0;
    for (int i = graph->first[tail]; i < graph->first[tail + 1]; i++) {
        cables += graph->peer[i] == direction_head(graph, direction);
        number = graph->direction[i] == direction ? cables : number;
    }
    Label name = network_direction_name(network, direction);
    return cables > 1 ? label_format("%s (cable %d of %d)", name.text, number, cables) : name;
}
