#include "bench/networks.h"

#include <string.h>

#include "base/arithmetic.h"
#include "bench/cli/command.h"
#include "bench/cluster/slurm.h"
#include "mapping/load.h"
#include "topo/additions.h"
#include "topo/cores.h"
#include "topo/failure.h"
#include "topo/loading.h"

const Flag NETWORK_FLAG = {
    .name = "network",
    .argument = "NETWORK",
    .type = FLAG_TEXT,
    .help = "a family, as in torus:4x4; a file; or slurm",
};
static const Flag TOPOLOGY_FLAG = {
    .name = "topology",
    .argument = "NAME",
    .type = FLAG_TEXT,
    .help = "which topology of slurm, or of a topology.yaml",
};
static const Flag NODES_FLAG = {
    .name = "nodes",
    .argument = "HOSTS",
    .type = FLAG_TEXT,
    .help = "use only these hosts: a hostlist or a hostfile",
};
static const Flag LINK_RATE_FLAG = {
    .name = "link-rate",
    .argument = "RATE",
    .type = FLAG_RATE,
    .help = "the rate of a host's link, as in 100gbit",
};
static const Flag UPLINKS_FLAG = {
    .name = "uplinks",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = 4096,
    .help = "cables behind each listed link between switches",
};
static const Flag ROUTES_FLAG = {
    .name = "routes",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "the fabric's forwarding tables, from ibroute, dump_fts or OpenSM",
};
const Flag ROUTING_FLAG = {
    .name = "routing",
    .argument = ROUTING_NAMES "|free",
    .type = FLAG_CHOICE,
    .fallback = "fixed",
    .help = "how the network picks among its paths; in map, free lets the mapper",
};

const Flag FAIL_FLAG = {
    .name = "fail",
    .argument = "LIST",
    .type = FLAG_TEXT,
    .help = "remove these hosts, switches and links A:B, and reroute",
};
static const Flag ADD_LINKS_FLAG = {
    .name = "add-links",
    .argument = "LIST",
    .type = FLAG_TEXT,
    .help = "add these links A:B, and route by shortest paths",
};
const Flag INSIDE_FLAG = {
    .name = "inside",
    .argument = "MACHINE",
    .type = FLAG_TEXT,
    .help = "put a machine's cores under each host: hwloc, or its XML",
};
const Flag RANKS_FLAG = {
    .name = "ranks",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = RANK_LIMIT,
    .help = "how many ranks (default: one in every slot)",
};
const Flag RANKS_PER_HOST_FLAG = {
    .name = "ranks-per-host",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = 1 << 16,
    .help = "slots on each host (default 1)",
};

const Flag DECLARING_FLAGS =
    FLAG_GROUP_OF(&TOPOLOGY_FLAG, &NODES_FLAG, &LINK_RATE_FLAG, &UPLINKS_FLAG);
const Flag NETWORK_FLAGS =
    FLAG_GROUP_OF(&DECLARING_FLAGS, &ROUTES_FLAG, &ROUTING_FLAG, &FAIL_FLAG, &ADD_LINKS_FLAG);

NetworkRequest read_network_request(const Options *options) {
    return (NetworkRequest){.source = option_text(options, &NETWORK_FLAG),
                            .declared = {.link_rate = option_real(options, &LINK_RATE_FLAG),
                                         .uplinks = option_int(options, &UPLINKS_FLAG),
                                         .nodes = option_text(options, &NODES_FLAG),
                                         .routes = option_text(options, &ROUTES_FLAG),
                                         .topology = option_text(options, &TOPOLOGY_FLAG)},
                            .added = option_text(options, &ADD_LINKS_FLAG),
                            .failed = option_text(options, &FAIL_FLAG),
                            .inside = option_text(options, &INSIDE_FLAG),
                            .ranks = option_int(options, &RANKS_FLAG),
                            .ranks_per_host = option_int(options, &RANKS_PER_HOST_FLAG),
                            .routes = (Routes)option_int(options, &ROUTING_FLAG),
                            .seed = (uint64_t)option_int64(options, &SEED_FLAG)};
}

static bool remove_failed(const char *list, Network *network, Error *error) {
    Failure failure;
    Network rest = {0};
    CharVector apart = {0};
    bool ok = failure_create(network, &failure, error) &&
              failure_read(list, network, &failure, error) &&
              network_without(network, &failure, &rest, error) &&
              (network_allocated_hosts(&rest) > 0 ||
               FAIL_INPUT(error, "no host of %s is left", network->name.text)) &&
              chars_print(&rest.notes, error, "Failed, and routed round: %s.\n",
                          failure_name(network, &failure).text) &&
              network_list_cut_off(&rest, NULL, &apart, error) &&
              (apart.count == 0 ||
               chars_print(&rest.notes, error,
                           "The network is split: the others cannot reach %s.\n", apart.items));
    network_free(network);
    *network = rest;
    free(apart.items);
    failure_free(&failure);
    return ok || FAIL_IN(error, "--fail");
}

bool open_network(NetworkRequest request, const char *source, Network *network, Error *error) {
    const char *inside = request.inside, *failed = request.failed;
    if (request.routes == ROUTES_KINDS)
        return FAIL_INPUT(error, "--routing free is for map only");
    if (inside && failed)
        return FAIL_INPUT(
            error, "--fail and --inside do not go together; give the hosts that work as --nodes");
    return (strcmp(source, SLURM_NETWORK) == 0
                ? slurm_network(request.declared, network, error)
                : network_load(source, &request.declared, network, error)) &&
           (!request.added || network_add_links(network, request.added, error) ||
            FAIL_IN(error, "--add-links")) &&
           (!failed || remove_failed(failed, network, error)) &&
           network_set_routes(network, request.routes, request.seed, error) &&
           (!inside || network->multipath != MULTIPATH_VALIANT ||
            FAIL_INPUT(error, "--routing valiant and --inside do not go together")) &&
           (!inside || network_attach_cores(network, inside, error) || FAIL_IN(error, "--inside"));
}

bool open_job(NetworkRequest request, const Network *network, int ranks, bool keep_spare, Job *job,
              Error *error) {
    return job_fill(network, request.ranks ? request.ranks : ranks,
                    max_int(request.ranks_per_host, 1), keep_spare, job, error) &&
           job_check_connected(job, error);
}

static void note_lines(Results *results, const CharVector *notes, const char *prefix) {
    for (const char *note = notes->items; note && *note; note = strchr(note, '\n') + 1)
        results_note(results, "%s%.*s", prefix, (int)strcspn(note, "\n"), note);
}

void note_network(Results *results, const Network *network, const char *prefix) {
    note_lines(results, &network->notes, prefix);
}

void note_pattern(Results *results, const Pattern *pattern) {
    note_lines(results, &pattern->notes, label_format("%s: ", pattern->name.text).text);
}

static void note_routing(Results *results, const Network *network) {
    if (network->multipath == MULTIPATH_HASHED)
        results_note(
            results,
            "Routes are hashed. routed is the expected load of the busiest link, and lies between "
            "routed_low and routed_high for 9 hashes in 10. Single links show their mean load.");
    else if (network->multipath != MULTIPATH_NONE)
        results_note(results, "Routing is %s: each flow is spread over several paths.",
                     network_routing_name(network));
    if (network->is_drawn)
        results_note(results, "Routes are hashed, and routed is of the outcome for seed %llu.",
                     (unsigned long long)network->seed);
    if (network->is_drawn)
        put_integer(results->context, "routing_seed", (int64_t)network->seed);
    if (network->background)
        results_note(results, "The loads include the background's.");
}

void describe_job(Results *results, const char *work, const Job *job) {
    const Network *network = job->network;
    Label rate =
        network->rate > 0 ? label_format(", %s", rate_label(network->rate).text) : (Label){""};
    results_title(results, "%s: %s, %s of %s (%s%s)", work, count_label(job->ranks, "rank").text,
                  count_label(job_hosts(job), "host").text, network->name.text,
                  basis_name(network->basis), rate.text);
    put_text(results->context, "network", network->name.text);
    put_text(results->context, "basis", basis_name(network->basis));
    if (!value_find(results->context, "routing"))
        put_text(results->context, "routing", network_routing_name(network));
    note_routing(results, network);
    put_figure(results->context, "link_rate", network->rate,
               network->rate > 0 ? NULL : "the network states no rate");
    put_integer(results->context, "ranks", job->ranks);
    put_integer(results->context, "hosts", job_hosts(job));
    note_network(results, network, "");
    if (job->launched > job->ranks) {
        Value *absent = put_list(results->context, "sitting_out");
        for (int launched = 0; launched < job->launched; launched++)
            if (network_has_failed(network, job->launched_on[launched]))
                put_integer(absent, NULL, launched);
        results_note(results, "Sitting out, on failed hosts: %s.",
                     count_label(job->launched - job->ranks, "rank").text);
    }
    if (network->basis == BASIS_ASSUMED)
        results_note(results, "Loads and bounds are conditional on what is assumed.");
}

void put_basis(Value *row, const Network *network) {
    put_text(row, "basis", basis_name(network->basis));
    put_bool(row, "conditional", network->basis == BASIS_ASSUMED);
}

void put_routed(Value *row, const Network *network, const double *traffic, double unit,
                const HashedLoad *hashed) {
    int busiest;
    double routed = congestion(network, traffic, &busiest) / unit;
    bool is_hashed = network->multipath == MULTIPATH_HASHED;
    put_real(row, "routed", is_hashed ? hashed->mean : routed);
    put_text(row, "busiest_link",
             busiest >= 0 ? network_direction_name(network, busiest).text : NULL);
    int ties = 0;
    for (int d = 0; busiest >= 0 && d < network_directions(network); d++)
        ties += traffic[d] / direction_weight(&network->graph, d) / unit >= routed * (1 - 1e-9);
    put_integer(row, "busiest_links", ties);
    if (!is_hashed)
        return;
    put_real(row, "routed_low", hashed->low);
    put_real(row, "routed_high", hashed->high);
    put_real(row, "routed_error", hashed->error);
    put_real(row, "flow_share", hashed->flow_share);
}

static void put_load(Value *link, const char *key, const double *traffic, int direction,
                     double unit) {
    if (traffic)
        put_real(link, key, traffic[direction] / unit);
    else
        put_missing(link, key, NULL);
}

void put_links(Value *row, const Network *network, const double *routed, double routed_unit,
               const double *counted, double counted_unit) {
    const Graph *graph = &network->graph;
    Value *links = put_list(row, "links");
    for (int direction = 0; direction < network_directions(network); direction++) {
        if (!(routed && routed[direction] > 0) && !(counted && counted[direction] > 0))
            continue;
        Value *link = put_object(links, NULL);
        double capacity = direction_weight(graph, direction);
        put_text(link, "from", network_node_name(network, direction_tail(graph, direction)).text);
        put_text(link, "to", network_node_name(network, direction_head(graph, direction)).text);
        put_real(link, "capacity", capacity);
        put_load(link, "routed", routed, direction, routed_unit * capacity);
        put_load(link, "counted", counted, direction, counted_unit * capacity);
    }
}
