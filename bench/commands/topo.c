/* topo: the metrics of networks. */
#include "base/arithmetic.h"
#include "bench/commands/command.h"
#include "bench/commands/networks.h"
#include "topo/bisection.h"
#include "topo/distance.h"
#include "topo/families/family.h"
#include "topo/formats/format.h"

static void put_source(Results *results, const char *kind, const char *name, const char *example,
                       const char *summary) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "kind", kind);
    put_text(row, "name", name);
    put_text(row, "example", example);
    put_text(row, "summary", summary);
}

static void list_sources(Results *results) {
    for (const Family *family = FAMILIES; family->name; family++)
        put_source(results, "family", family->form, family->example, family->summary);
    for (const Format *format = FORMATS; format->name; format++)
        put_source(results, "file", format->name, NULL, format->summary);
}

static void list_hosts(const Network *network, Results *results) {
    for (int host = 0; host < network->hosts; host++) {
        if (!network->allocated[host])
            continue;
        Value *row = put_object(results->rows, NULL);
        put_integer(row, "index", host);
        put_text(row, "host", network_node_name(network, host).text);
        put_integer(row, "degree", graph_degree(&network->graph, host));
    }
}

static bool put_shape(Value *row, const Network *network, Error *error) {
    const Graph *graph = &network->graph;
    int components = graph_components(graph, error), degree = 0;
    for (int node = 0; node < graph->vertices; node++)
        degree = max_int(degree, graph_degree(graph, node));
    put_text(row, "network", network->name.text);
    put_text(row, "basis", basis_name(network->basis));
    put_integer(row, "hosts", network_allocated_hosts(network));
    put_integer(row, "switches", network->switches);
    put_integer(row, "links", graph->edge_count);
    put_integer(row, "components", components);
    put_integer(row, "max_degree", degree);
    return components >= 0;
}

static bool put_distances(Results *results, Value *row, const Network *network, Error *error) {
    Distances distances;
    if (!distances_measure(network, false, &distances, error))
        return false;
    double average = (double)distances.sum / (double)distances.pairs;
    put_integer(row, "diameter", distances.diameter);
    put_integer(row, "distance_sum", distances.sum);
    put_real(row, "average_distance", average);
    put_figure(row, "average_to_diameter", average / distances.diameter,
               distances.diameter ? NULL : "the diameter is 0");
    int64_t hosts = network_allocated_hosts(network);
    if (distances.pairs < hosts * hosts)
        results_note(
            results,
            "In %s some hosts cannot reach each other; distances cover the pairs that can.",
            network->name.text);
    distances_free(&distances);
    return true;
}

static bool put_bisection(Results *results, Value *row, const Network *network, Error *error) {
    Cut cut;
    if (!network_bisect(network, NULL, CUT_EFFORT, &cut, error))
        return false;
    put_real(row, "bisection_lower", cut.lower);
    put_real(row, "bisection_upper", cut.weight);
    put_text(row, "bisection_proof", cut.proof);
    if (!cut_is_exact(&cut))
        results_note(results, "The bisection width lies between bisection_lower, which is proven, "
                              "and bisection_upper, the best cut found.");
    cut_free(&cut);
    return true;
}

static bool add_network(const Options *options, const Network *network, Results *results,
                        Error *error) {
    note_network(results, network,
                 options->operand_count > 1 ? label_format("%s: ", network->name.text).text : "");
    if (options->value[FLAG_HOSTS]) {
        list_hosts(network, results);
        return true;
    }
    results->sideways = true;
    Value *row = put_object(results->rows, NULL);
    return put_shape(row, network, error) && put_distances(results, row, network, error) &&
           (options->value[FLAG_DISTANCES] || put_bisection(results, row, network, error));
}

static bool run_topo(Options *options, Results *results, Error *error) {
    if (options->value[FLAG_LIST]) {
        list_sources(results);
        return true;
    }
    bool ok =
        options->operand_count > 0 ||
        FAIL_INPUT(error,
                   "topo needs a network, as in 'topocast topo torus:4x4'; --list shows the kinds");
    for (int i = 0; ok && i < options->operand_count; i++) {
        Network network = {0};
        ok = open_network(options, options->operands[i], &network, error) &&
             add_network(options, &network, results, error);
        network_free(&network);
    }
    return ok;
}

const Command TOPO_COMMAND = {
    .name = "topo",
    .usage = "NETWORK... [FLAGS]",
    .summary = "Describe networks: links, distances and bisection",
    .example = "topocast topo ring:16 torus:4x4 topology.conf",
    .flags = (const Flag[]){FLAG_LIST, FLAG_HOSTS, FLAG_DISTANCES, NETWORK_FLAGS, OUTPUT_FLAGS},
    .operands = OPERANDS_NETWORKS,
    .run = run_topo,
};
