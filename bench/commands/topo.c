/* topo: the metrics of networks. */
#include "base/arithmetic.h"
#include "base/saving.h"
#include "bench/commands/listings.h"
#include "bench/commands/sources.h"
#include "bench/commands/table.h"
#include "bench/networks.h"
#include "bench/report/drawing.h"
#include "topo/bisection.h"
#include "topo/distance.h"
#include "topo/formats/export.h"
#include "topo/route_census.h"

static const Flag LIST_FLAG = {
    .name = "list",
    .type = FLAG_SWITCH,
    .help = "list the families and file formats",
};
static const Flag DISTANCES_FLAG = {
    .name = "distances",
    .type = FLAG_SWITCH,
    .help = "skip the search for the bisection",
};
static const Flag CORES_PER_HOST_FLAG = {
    .name = "cores-per-host",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = 1 << 20,
    .help = "also give the bisection per core",
};
static const Flag HOSTS_FLAG = {
    .name = "hosts",
    .type = FLAG_SWITCH,
    .help = "list the hosts instead",
};
static const Flag PATHS_FLAG = {
    .name = "paths",
    .type = FLAG_SWITCH,
    .help = "list the route between every two hosts instead",
};
static const Flag HISTOGRAM_FLAG = {
    .name = "histogram",
    .type = FLAG_SWITCH,
    .help = "list the pairs of hosts at each distance instead",
};
static const Flag CUT_FLAG = {
    .name = "cut",
    .type = FLAG_SWITCH,
    .help = "list the links of the best bisection found instead",
};
static const Flag CONFLICTS_FLAG = {
    .name = "conflicts",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = CONFLICT_PATH_LIMIT,
    .help = "list the chance that each of N random paths is free of those before",
};
static const Flag PATH_LENGTHS_FLAG = {
    .name = "path-lengths",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = 100,
    .help = "give that chance by formula only, for paths of 1 to N links",
};
static const Flag SEO_LEE_FLAG = {
    .name = "seo-lee",
    .type = FLAG_SWITCH,
    .help = "list the modules that their broadcast misses as published instead",
};
static const Flag EXPORT_FLAG = {
    .name = "export",
    .argument = "dot|metis|edgelist",
    .type = FLAG_CHOICE,
    .help = "write the network itself instead",
};

static bool put_shape(Value *row, const Network *network, Error *error) {
    const Graph *graph = &network->graph;
    int components = graph_components(graph, error), degree = 0;
    for (int node = 0; node < graph->vertices; node++)
        degree = max_int(degree, graph_degree(graph, node));
    put_text(row, "network", network->name.text);
    put_text(row, "basis", basis_name(network->basis));
    put_integer(row, "hosts", network_allocated_hosts(network));
    put_integer(row, "switches", network->switches - network_failed_nodes(network, network->hosts));
    put_integer(row, "links", graph->edge_count);
    put_integer(row, "components", components - network_failed_nodes(network, 0));
    put_integer(row, "max_degree", degree);
    if (network->node_symmetric && network_allocated_hosts(network) == network->hosts)
        put_bool(row, "node_symmetric", true);
    else
        put_missing(row, "node_symmetric", NULL);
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
    put_figure(row, "average_to_others", (double)distances.sum / (double)(distances.pairs - hosts),
               distances.pairs > hosts ? NULL : "no host reaches another");
    if (distances.pairs < hosts * hosts)
        results_note(
            results,
            "In %s some hosts cannot reach each other; distances cover the pairs that can.",
            network->name.text);
    if (network->node_symmetric && hosts == network->hosts)
        results_note(results, "Where node_symmetric, average_to_diameter must lie between 0.5 and "
                              "1 (Parhami's Theorem 3).");
    put_text(row, "distance_method", distances.method);
    distances_free(&distances);
    return true;
}

static bool put_routes(Value *row, const Network *network, Error *error) {
    RouteCensus census;
    if (!route_census(network, &census, error))
        return false;
    put_text(row, "routing", network_routing_name(network));
    put_integer(row, "route_diameter", census.diameter);
    put_real(row, "route_load", census.load);
    if (census.global_hops > 0)
        put_integer(row, "route_global_hops", census.global_hops);
    return true;
}

static bool draw(Results *results, const Network *network, const bool *inside, Error *error) {
    Drawing drawing;
    bool ok = drawing_open(results, network, inside, &drawing, error);
    drawing_close(&drawing);
    return ok;
}

static bool put_bisection(const ListingRequest *request, Results *results, Value *row,
                          const Network *network, Error *error) {
    int cores = request->cores_per_host;
    Cut cut;
    if (!network_bisect(network, NULL, CUT_EFFORT, &cut, error))
        return false;
    put_real(row, "bisection_lower", cut.lower);
    put_real(row, "bisection_upper", cut.weight);
    put_text(row, "bisection_proof", cut.proof);
    const char *no_rate = network->rate > 0 ? NULL : "the network states no rate; give --link-rate";
    double gigabits = network->rate / 1e9,
           all_cores = (double)cores * network_allocated_hosts(network);
    put_figure(row, "bisection_gbit_lower", cut.lower * gigabits, no_rate);
    put_figure(row, "bisection_gbit_upper", cut.weight * gigabits, no_rate);
    if (cores > 0) {
        put_real(row, "per_core_lower", cut.lower / all_cores);
        put_real(row, "per_core_upper", cut.weight / all_cores);
        put_figure(row, "per_core_gbit_lower", cut.lower * gigabits / all_cores, no_rate);
        put_figure(row, "per_core_gbit_upper", cut.weight * gigabits / all_cores, no_rate);
    }
    if (!cut_is_exact(&cut))
        results_note(results, "The bisection width lies between bisection_lower, which is proven, "
                              "and bisection_upper, the best cut found.");
    bool ok = draw(results, network, cut.inside, error);
    cut_free(&cut);
    return ok;
}

static bool list_metrics(const ListingRequest *request, const Network *network, Results *results,
                         Error *error) {
    results->sideways = true;
    Value *row = put_object(results->rows, NULL);
    return put_shape(row, network, error) && put_distances(results, row, network, error) &&
           ((!network->forwarding && !request->counts_routes) || put_routes(row, network, error)) &&
           (request->skips_bisection ? !results->svg_path || draw(results, network, NULL, error)
                                     : put_bisection(request, results, row, network, error));
}

static bool export_network(const ListingRequest *request, const Network *network, Results *results,
                           Error *error) {
    Saving saving;
    if (request->is_one_of_several)
        return FAIL_INPUT(error, "--export takes one network");
    if (!saving_begin(results->path, &saving, error))
        return false;
    if (network->switches > 0 && request->format != EXPORT_DOT)
        results_warn(results, "This format has no switches, so they become vertices like the "
                              "hosts; dot keeps them apart.");
    results->is_written = true;
    return saving_conclude(&saving, network_export(network, request->format, saving.stream, error),
                           error);
}

static bool choose_listing(const Options *options, Listing **listing, Error *error) {
    static const struct {
        const Flag *flag;
        Listing *listing;
    } choices[] = {{&HOSTS_FLAG, list_hosts},       {&LINKS_FLAG, list_links},
                   {&PATHS_FLAG, list_paths},       {&HISTOGRAM_FLAG, list_histogram},
                   {&CUT_FLAG, list_cut},           {&CONFLICTS_FLAG, list_conflicts},
                   {&SEO_LEE_FLAG, list_published}, {&EXPORT_FLAG, export_network}};
    const Flag *chosen = NULL;
    *listing = list_metrics;
    for (int i = 0; i < COUNT_OF(choices); i++) {
        if (!option_is_given(options, choices[i].flag))
            continue;
        if (chosen)
            return FAIL_INPUT(error, "--%s and --%s print different rows; give one at a time",
                              chosen->name, choices[i].flag->name);
        chosen = choices[i].flag;
        *listing = choices[i].listing;
    }
    return true;
}

static bool run_topo(Options *options, Results *results, Error *error) {
    if (option_is_given(options, &LIST_FLAG)) {
        list_sources(results);
        return true;
    }
    const char **sources;
    int count;
    if (!read_sources(options, &sources, &count, error))
        return false;
    ListingRequest request = {.is_one_of_several = count > 1,
                              .path_lengths = option_int(options, &PATH_LENGTHS_FLAG),
                              .counts_routes = option_is_given(options, &ROUTING_FLAG),
                              .skips_bisection = option_is_given(options, &DISTANCES_FLAG),
                              .cores_per_host = option_int(options, &CORES_PER_HOST_FLAG),
                              .conflict_paths = option_int(options, &CONFLICTS_FLAG),
                              .seed = (uint64_t)option_int64(options, &SEED_FLAG),
                              .format = (ExportFormat)option_int(options, &EXPORT_FLAG)};
    Listing *listing;
    bool ok =
        choose_listing(options, &listing, error) &&
        (request.path_lengths == 0 || option_require(options, &CONFLICTS_FLAG, "10", error)) &&
        (!results->svg_path || (listing == list_metrics && count == 1) ||
         FAIL_INPUT(error, "--svg draws one network, beside its metrics")) &&
        (count > 0 ||
         FAIL_INPUT(
             error,
             "topo needs a network, as in 'topocast topo torus:4x4'; --list shows the kinds"));
    for (int i = 0; ok && i < count; i++) {
        Network network = {0};
        ok = open_network(read_network_request(options), sources[i], &network, error) &&
             (listing != list_paths || network_draw_routes(&network, error)) &&
             listing(&request, &network, results, error);
        note_network(results, &network,
                     count > 1 ? label_format("%s: ", network.name.text).text : "");
        network_free(&network);
    }
    return ok;
}

const Command TOPO_COMMAND = {
    .name = "topo",
    .usage = "NETWORK... [FLAGS]",
    .summary = "Describe and compare networks: links, distances and bisection",
    .example = "topocast topo ring:16 torus:4x4 topology.conf",
    .flags = {&LIST_FLAG, &DISTANCES_FLAG, &CORES_PER_HOST_FLAG, &HOSTS_FLAG, &LINKS_FLAG,
              &PATHS_FLAG, &HISTOGRAM_FLAG, &CUT_FLAG, &CONFLICTS_FLAG, &PATH_LENGTHS_FLAG,
              &SEO_LEE_FLAG, &SEED_FLAG, &EXPORT_FLAG, &SVG_FLAG, &NETWORK_FLAG, &NETWORK_FLAGS,
              &INSIDE_FLAG, &OUTPUT_FLAGS},
    .operands = OPERANDS_SOME,
    .run = run_topo,
};
