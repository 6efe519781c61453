#include "bench/commands/free_hosts.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "bench/cluster/slurm.h"
#include "mapping/host_choice.h"
#include "mapping/solve.h"
#include "topo/formats/hostlist.h"

const Flag FREE_FLAG = {
    .name = "free",
    .argument = "HOSTS",
    .type = FLAG_TEXT,
    .help = "pick the hosts to ask for, from a hostlist, a hostfile or sinfo",
};

bool free_hosts_open(const Options *options, NetworkRequest *request, FreeHosts *hosts,
                     Error *error) {
    *hosts = (FreeHosts){0};
    const char *source = option_text(options, &FREE_FLAG);
    if (!source)
        return true;
    if (request->declared.nodes || request->inside)
        return FAIL_INPUT(error, "--free picks whole hosts; leave out --nodes and --inside");
    bool asks = strcmp(source, "sinfo") == 0;
    if (asks && !slurm_idle_nodes(&hosts->listed, error))
        return FAIL_IN(error, "--free");
    request->declared.nodes = asks ? hosts->listed.items : source;
    request->declared.nodes_flag = "--free";
    return true;
}

/* Sets the figures of `best` on the network's allocated hosts. */
static bool try_hosts(NetworkRequest request, MappingProblem problem, const Network *network,
                      Mapping *figures, Error *error) {
    Job job = {0};
    Bounds bounds = {0};
    RoutedMapping routed = {0};
    problem.job = &job;
    problem.bounds = &bounds;
    bool ok = open_job(request, network, problem.pattern->ranks, true, &job, error) &&
              bounds_compute(problem.pattern, &job, &bounds, error) &&
              mapping_solve("best", &problem, &routed, error);
    *figures = (Mapping){.congestion = ok ? routed.mapping.congestion : INFINITY,
                         .hop_traffic = routed.mapping.hop_traffic};
    routed_mapping_free(&routed);
    bounds_free(&bounds);
    job_free(&job);
    return ok;
}

static bool list_allocated(const Network *network, CharVector *list, Error *error) {
    Names names = {0};
    bool ok = true;
    for (int host = 0; ok && host < network->hosts; host++)
        ok = !network->allocated[host] ||
             names_add(&names, network_node_name(network, host).text, error) >= 0;
    ok = ok && hostlist_compress(&names, list, error);
    names_free(&names);
    return ok;
}

bool free_hosts_choose(FreeHosts *hosts, NetworkRequest request, MappingProblem problem,
                       Network *network, Error *error) {
    int per_host = max_int(request.ranks_per_host, 1);
    hosts->free = network_allocated_hosts(network);
    hosts->chosen = (int)divide_up(problem.pattern->ranks, per_host);
    if (hosts->chosen > hosts->free)
        return FAIL_INPUT(error,
                          "--free: %d ranks at %d per host need %d hosts, and only %d are free",
                          problem.pattern->ranks, per_host, hosts->chosen, hosts->free);
    bool *sets[HOST_PROPOSALS], *winner = NULL;
    for (HostProposal i = 0; i < HOST_PROPOSALS; i++) {
        sets[i] = POOL_ARRAY(&network->pool, bool, network->hosts);
        if (!pool_ready(&network->pool, error) ||
            !hosts_propose(i, problem.pattern, network, per_host, sets[i], error))
            return false;
    }

    Mapping best = {.congestion = INFINITY}, figures;
    for (HostProposal i = 0; i < HOST_PROPOSALS; i++) {
        if (i > 0 && memcmp(sets[i], sets[i - 1], (size_t)network->hosts * sizeof(bool)) == 0)
            continue;
        network->allocated = sets[i];
        /* A proposal may hold hosts that cannot reach each other. */
        if (!try_hosts(request, problem, network, &figures, error) && error->kind != ERROR_INPUT)
            return false;
        if (i == HOSTS_IN_ORDER)
            hosts->in_order = figures.congestion;
        if (isfinite(figures.congestion) && mapping_beats(&figures, &best)) {
            best = figures;
            winner = sets[i];
        }
    }
    network->allocated = winner ? winner : sets[0];
    return winner && list_allocated(network, &hosts->nodelist, error);
}

void free_hosts_put(const FreeHosts *hosts, Results *results) {
    static const char *const columns[] = {"mapper", "routed", "in_order",   "gain",
                                          "bound",  "gap",    "optimality", NULL};
    if (hosts->nodelist.count == 0)
        return;
    results->columns = columns;
    for (Value *row = results->rows ? results->rows->first : NULL; row; row = row->next) {
        double routed = value_number(row, "routed");
        const char *unjoined =
            isinf(hosts->in_order) ? "the first free hosts are not connected" : NULL;
        put_text(row, "nodelist", hosts->nodelist.items);
        put_figure(row, "in_order", hosts->in_order, unjoined);
        put_figure(row, "gain", hosts->in_order == routed ? 1 : hosts->in_order / routed,
                   routed == 0 && hosts->in_order > 0 ? "no traffic is left on the links"
                                                      : unjoined);
    }
    results_note(results,
                 "in_order is the congestion of best on the first %d of the %d free hosts. The "
                 "bound holds for the chosen hosts. Ask for them with:",
                 hosts->chosen, hosts->free);
    results_note(results, "--nodelist='%s'", hosts->nodelist.items);
}

void free_hosts_close(FreeHosts *hosts) {
    free(hosts->listed.items);
    free(hosts->nodelist.items);
}
