#include "topo/loading.h"

#include <string.h>

#include "topo/formats/forwarding.h"
#include "topo/formats/hostfile.h"
#include "topo/formats/slurm_yaml.h"
#include "topo/source.h"

/* Rescales weights so that the commonest link of a host has capacity 1; on a tie, the slowest. */
static bool normalise_capacities(Draft *draft, Error *error) {
    Pool pool = {0};
    double *weights = POOL_ARRAY(&pool, double, draft->edges.count);
    if (!pool_ready(&pool, error))
        return false;
    int64_t count = 0;
    bool uniform = true;
    for (int64_t i = 0; i < draft->edges.count; i++) {
        const Edge *edge = &draft->edges.items[i];
        if (edge->from < draft->hosts || edge->to < draft->hosts) {
            weights[count++] = edge->weight;
            uniform = uniform && edge->weight == weights[0];
        }
    }
    if (!uniform)
        sort_reals(weights, count);
    double unit = 1;
    for (int64_t i = 0, run = 0, longest = 0; i < count; i++) {
        run = i > 0 && weights[i] == weights[i - 1] ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            unit = weights[i];
        }
    }
    for (int64_t i = 0; i < draft->edges.count; i++)
        draft->edges.items[i].weight /= unit;
    draft->rate *= unit;
    pool_free(&pool);
    return true;
}

static bool joins_switches(const Draft *draft, const Edge *edge) {
    return edge->from >= draft->hosts && edge->to >= draft->hosts;
}

/* Applies what the user declared, and says what is still a guess. */
static bool complete(Draft *draft, const NetworkOptions *options, Error *error) {
    int64_t listed = draft->edges.count, uplinks = 0;
    for (int64_t i = 0; i < listed; i++)
        uplinks += joins_switches(draft, &draft->edges.items[i]);
    if (options->uplinks > 1 &&
        !draft_check_size(0, (double)listed + (double)uplinks * (options->uplinks - 1), error))
        return false;
    for (int64_t i = 0; i < listed; i++) {
        Edge edge = draft->edges.items[i];
        for (int cable = 1; cable < options->uplinks && joins_switches(draft, &edge); cable++)
            if (!draft_edge(draft, edge.from, edge.to, edge.weight, error))
                return false;
    }
    if (options->link_rate > 0)
        draft->rate = options->link_rate;
    if (draft->basis != BASIS_ASSUMED || draft->is_machine)
        return true;
    if (uplinks > 0 && options->uplinks == 0)
        return draft_note(draft, error,
                          "Assumed: one cable between listed switches, as fast as a "
                          "host's. Declare with --uplinks and --link-rate.");
    if (!draft->format)
        return true; /* with no file, even the shape is a guess */
    if (draft->rate == 0)
        return draft_note(
            draft, error,
            "Assumed: all links are equally fast. Declare the rate with --link-rate.");
    draft->basis = BASIS_DECLARED;
    return true;
}

typedef struct {
    Network *network;
    Names qualified;    /* the names with a domain that were given */
    bool *is_qualified; /* by host: one of those names is its */
} Allocation;

static bool allocate_host(void *context, const char *name, int slots, Error *error) {
    (void)slots;
    Allocation *allocation = context;
    Network *network = allocation->network;
    int host;
    if (names_find(&allocation->qualified, name) >= 0)
        return true;
    if (!network_require_host(network, name, &host, error))
        return false;
    network->allocated[host] = true;
    if (!strchr(name, '.'))
        return true;
    if (allocation->is_qualified[host])
        return FAIL_INPUT(error,
                          "'%s' and a name in another domain would both be the host '%s'; use the "
                          "network's names",
                          name, network_node_name(network, host).text);
    allocation->is_qualified[host] = true;
    return names_add(&allocation->qualified, name, error) >= 0;
}

static bool allocate_hosts(Network *network, const IntVector *listed, const char *nodes,
                           Error *error) {
    network->allocated = POOL_ARRAY(&network->pool, bool, network->hosts);
    Allocation allocation = {.network = network,
                             .is_qualified = POOL_ARRAY(&network->pool, bool, network->hosts)};
    if (!pool_ready(&network->pool, error))
        return false;
    for (int host = 0; host < network->hosts; host++)
        network->allocated[host] = !nodes && !listed->count;
    for (int64_t i = 0; !nodes && i < listed->count; i++)
        network->allocated[listed->items[i]] = true;
    bool ok = !nodes || hostfile_visit(nodes, allocate_host, &allocation, error);
    names_free(&allocation.qualified);
    return ok;
}

static bool load_routes(const char *path, Network *network, Error *error) {
    if (network->cable_count == 0)
        return FAIL_INPUT(error, "--routes needs a network from ibnetdiscover, and %s is not one",
                          network->name.text);
    Text text;
    bool ok = text_read(path, &text, error) && forwarding_read(&text, network, error);
    text_free(&text);
    return ok;
}

static bool finish_draft(Draft *draft, const NetworkOptions *options, Error *error) {
    if (draft->hosts == 0)
        return FAIL_INPUT(error, "the network has no hosts");
    if (!draft_number_nodes(draft, error))
        return false;
    if (draft->edge_kind != EDGES_CABLES)
        edges_simplify(&draft->edges, false, MERGE_MAX);
    return normalise_capacities(draft, error) && complete(draft, options, error);
}

bool network_from_draft(Draft *draft, const char *name, const NetworkOptions *options,
                        Network *network, Error *error) {
    NetworkOptions given = options ? *options : (NetworkOptions){0};
    *network = (Network){0};
    if (!finish_draft(draft, &given, error)) {
        draft_free(draft);
        return FAIL_IN(error, "%s", name);
    }
    *network = (Network){.name = label_format("%s", name),
                         .family = label_format("%s", draft->family ? draft->family : ""),
                         .format = label_format("%s", draft->format ? draft->format : ""),
                         .hosts = draft->hosts,
                         .switches = draft->switches,
                         .grid = draft->grid,
                         .layout = draft->grid.kind != GRID_NONE ? draft->grid : draft->layout,
                         .node_symmetric = draft->node_symmetric,
                         .basis = draft->basis,
                         .rate = draft->rate,
                         .latency = draft->latency,
                         .costs = draft->costs,
                         .host_names = draft->host_names,
                         .switch_names = draft->switch_names,
                         .notes = draft->notes};
    draft->host_names = draft->switch_names = (Names){0};
    draft->notes = (CharVector){0};
    network->cable_count = (int)draft->cables.count;
    network->cables =
        pool_copy(&network->pool, draft->cables.items, draft->cables.count, sizeof(Cable));
    bool ok = graph_create(draft->hosts + draft->switches, draft->edges.items, draft->edges.count,
                           &network->graph, error) &&
              (allocate_hosts(network, &draft->allocation, given.nodes, error) ||
               FAIL_IN(error, "%s", given.nodes_flag ? given.nodes_flag : "--nodes")) &&
              (!given.routes || load_routes(given.routes, network, error));
    draft_free(draft);
    if (!ok)
        network_free(network);
    return ok;
}

bool network_load(const char *source, const NetworkOptions *options, Network *network,
                  Error *error) {
    Draft draft;
    *network = (Network){0};
    const char *topology = options ? options->topology : NULL;
    return (topology ? slurm_yaml_load(source, topology, &draft, error)
                     : draft_load(source, NULL, &draft, error)) &&
           network_from_draft(&draft, source, options, network, error);
}

bool network_assume(const Names *hosts, const NetworkOptions *options, Network *network,
                    Error *error) {
    Draft draft = {.basis = BASIS_ASSUMED};
    int hub, host;
    bool ok =
        draft_switch(&draft, "switch", &hub, error) &&
        draft_note(&draft, error,
                   "Assumed: all hosts hang off one switch. Give the real network with --network.");
    for (int i = 0; ok && i < hosts->count; i++)
        ok = draft_host(&draft, names_at(hosts, i), &host, error) &&
             draft_edge(&draft, host, hub, 1, error);
    if (ok)
        return network_from_draft(&draft, "one switch", options, network, error);
    draft_free(&draft);
    return false;
}
