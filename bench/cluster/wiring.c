#include "bench/cluster/wiring.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "bench/cluster/child.h"
#include "bench/cluster/emulated.h"
#include "bench/cluster/linux.h"
#include "topo/route.h"

/* Every link's far end answers to these, so that no address is ever looked up. They and the hosts'
 * addresses exist only inside the sandbox, which has no device to the outside. */
#define GATEWAY "10.78.0.1"
#define HARDWARE_ADDRESS "02:00:00:00:00:01"

/* Large packets keep headers and acknowledgements to a few thousandths of the counted bytes. But
 * the shaper lets one packet go at once, so they must stay small beside a message. */
enum { PACKET_BYTES = EMULATED_BURST + 384 };

/* Deep enough never to drop, as in a lossless fabric. */
#define QUEUE_LIMIT "256mb"

#define SMALLER "take a part with --nodes or --ranks"

static const struct {
    const char *name, *value;
} SETTINGS[] = {
    {"ipv4/ip_forward", "1"},
    {"ipv4/conf/all/rp_filter", "0"}, /* the way back may be another route */
    {"ipv4/conf/default/rp_filter", "0"},
    {"ipv4/tcp_congestion_control", "reno"}, /* no pacing or probing of TCP's own */
    {"ipv4/tcp_slow_start_after_idle", "0"},
    {"ipv4/tcp_no_metrics_save", "1"},
    {"ipv4/tcp_timestamps", "0"}, /* smaller acknowledgements */
    /* No packet is ever lost. One that waits in a queue, or that another core's packet overtakes,
     * must not be sent again, or it would be counted twice. */
    {"ipv4/tcp_early_retrans", "0"},
    {"ipv4/tcp_sack", "0"},
    {"ipv4/tcp_reordering", "300"},
};

static bool add_node(Wiring *wiring, int node, Error *error) {
    if (wiring->namespace_of[node] >= 0)
        return true;
    if (wiring->node_count == EMULATED_NODE_LIMIT)
        return FAIL_LIMIT(error, "emulate holds at most %d hosts and switches; " SMALLER,
                          EMULATED_NODE_LIMIT);
    wiring->nodes[wiring->node_count] = node;
    wiring->namespace_of[node] = wiring->node_count++;
    return true;
}

static bool trace_routes(Wiring *wiring, Router *router, Error *error) {
    const Network *network = router->network;
    const Graph *graph = &network->graph;
    int hosts = wiring->host_count, links = 0;
    for (int pair = 0; pair < hosts * hosts; pair++) {
        int to = pair / hosts, from = wiring->nodes[pair % hosts];
        Flow flow =
            (network->is_drawn ? router_split : router_flow)(router, from, wiring->nodes[to]);
        if (flow.links < 0)
            return fail_without_route(network, from, wiring->nodes[to], error);
        for (int link = 0; link < flow.links; link++) {
            int direction = flow.direction[link], node = direction_tail(graph, direction);
            if (!add_node(wiring, node, error))
                return false;
            wiring->next[wiring->namespace_of[node] * hosts + to] = direction;
            links += !wiring->link_used[direction / 2];
            wiring->link_used[direction / 2] = true;
        }
    }
    return links <= EMULATED_LINK_LIMIT ||
           FAIL_LIMIT(error, "emulate holds at most %d links, and this job uses %d; " SMALLER,
                      EMULATED_LINK_LIMIT, links);
}

bool wiring_plan(const Job *job, const Adversity *adversity, Wiring *wiring, Error *error) {
    const Network *network = job->network;
    *wiring = (Wiring){.job = job, .adversity = adversity};
    if (job->ranks > EMULATED_RANK_LIMIT)
        return FAIL_LIMIT(error, "emulate holds at most %d ranks, not %d; " SMALLER,
                          EMULATED_RANK_LIMIT, job->ranks);
    wiring->namespace_of = pool_ints(&wiring->pool, network->graph.vertices, -1);
    wiring->next = pool_ints(&wiring->pool, EMULATED_NODE_LIMIT * EMULATED_RANK_LIMIT, -1);
    wiring->link_used = POOL_ARRAY(&wiring->pool, bool, network->graph.edge_count);
    Router router = {0};
    bool ok = pool_ready(&wiring->pool, error) && router_create(network, &router, error);
    for (int rank = 0; ok && rank < job->ranks; rank++)
        ok = add_node(wiring, job->identity[rank], error);
    for (const Edge *flow = adversity->flows.items;
         ok && flow < adversity->flows.items + adversity->flows.count; flow++)
        ok = add_node(wiring, flow->from, error) && add_node(wiring, flow->to, error);
    wiring->host_count = wiring->node_count;
    ok = ok &&
         (wiring->host_count <= EMULATED_RANK_LIMIT ||
          FAIL_LIMIT(error, "emulate holds at most %d hosts, the background's included",
                     EMULATED_RANK_LIMIT)) &&
         trace_routes(wiring, &router, error);
    router_free(&router);
    return ok;
}

void wiring_free(Wiring *wiring) {
    pool_free(&wiring->pool);
}

_Static_assert(EMULATED_FIRST_NAMESPACE + EMULATED_NODE_LIMIT < EMULATED_FIRST_MOUNTS, "overlap");

static bool create_namespace(int number, Error *error) {
    bool ok = emulated_keep(namespace_create(error), EMULATED_FIRST_NAMESPACE + number, error);
    for (int i = 0; ok && i < COUNT_OF(SETTINGS); i++)
        ok = kernel_set(label_format("/proc/sys/net/%s", SETTINGS[i].name).text, SETTINGS[i].value,
                        error);
    kernel_set("/proc/sys/net/ipv6/conf/default/disable_ipv6", "1",
               &(Error){0}); /* if it has IPv6 */
    return ok;
}

static bool run_lines(const char *tool, CharVector *lines, Error *error) {
    bool ok = error->kind == ERROR_NONE && child_run_batch(tool, lines, error);
    free(lines->items);
    return ok;
}

static Label link_end(const Wiring *wiring, int direction) {
    int namespace = wiring->namespace_of[direction_tail(&wiring->job->network->graph, direction)];
    return label_format("name d%d address " HARDWARE_ADDRESS " mtu %d gso_max_segs 1 netns %s",
                        direction, PACKET_BYTES, emulated_namespace_path(namespace).text);
}

static bool create_links(const Wiring *wiring, Error *error) {
    CharVector lines = {0};
    batch_line(&lines, error, "link set lo up"); /* for the launcher */
    for (int link = 0; link < wiring->job->network->graph.edge_count; link++)
        if (wiring->link_used[link])
            batch_line(&lines, error, "link add %s type veth peer %s",
                       link_end(wiring, 2 * link).text, link_end(wiring, 2 * link + 1).text);
    return run_lines("ip", &lines, error);
}

/* Under hashing, all the shortest ways. Each node has them in an order of its own, so that the seed
 * counts also where the kernel has none for its hash. */
static void add_route(const Wiring *wiring, Router *router, int namespace, int to,
                      CharVector *lines, Error *error) {
    const Network *network = wiring->job->network;
    int ways = 1, *way = &wiring->next[namespace * wiring->host_count + to];
    if (network->is_drawn) {
        ways = router_ways(router, wiring->nodes[namespace], wiring->nodes[to]);
        random_shuffle(&(Random){random_mix(network->seed) + (uint64_t) namespace},
                       way = router->order, ways);
    }
    chars_print(lines, error, "route add %s/32 rto_min 10s", emulated_address(to).text);
    if (namespace < wiring->host_count)
        chars_print(lines, error, " src %s", emulated_address(namespace).text);
    for (int i = 0; i < ways; i++)
        chars_print(lines, error, " %svia " GATEWAY " dev d%d onlink", ways > 1 ? "nexthop " : "",
                    way[i]);
    chars_print(lines, error, "\n");
}

/* The hash is of the two addresses, and so is the same whatever ports MPI picks. */
static void seed_hash(const Network *network, int namespace) {
    uint64_t seed = random_mix(random_mix(network->seed) + (uint64_t) namespace) % INT32_MAX + 1;
    kernel_set("/proc/sys/net/ipv4/fib_multipath_hash_seed", label_format("%d", (int)seed).text,
               &(Error){0});
}

static bool configure_routes(const Wiring *wiring, Router *router, int namespace, Error *error) {
    const Graph *graph = &wiring->job->network->graph;
    int node = wiring->nodes[namespace];
    bool has_ranks = namespace < wiring->host_count;
    CharVector lines = {0};
    batch_line(&lines, error, "link set lo up");
    if (has_ranks) {
        /* MPI wants a device to bind to, on one subnet with its peers. A veth pair that leads
         * nowhere serves, since the routes below are more specific than its own. */
        batch_line(&lines, error,
                   "link add " EMULATED_DEVICE " up type veth peer name stub\nlink set stub up");
        batch_line(&lines, error, "address add %s/24 dev " EMULATED_DEVICE,
                   emulated_address(namespace).text);
    }
    for (int i = graph->first[node]; i < graph->first[node + 1]; i++)
        if (wiring->link_used[graph->direction[i] / 2])
            batch_line(&lines, error,
                       "link set d%d up\nneighbour add " GATEWAY " lladdr " HARDWARE_ADDRESS
                       " dev d%d nud permanent",
                       graph->direction[i], graph->direction[i]);
    if (wiring->job->network->is_drawn)
        seed_hash(wiring->job->network, namespace);
    for (int to = 0; to < wiring->host_count; to++) {
        int direction = wiring->next[namespace * wiring->host_count + to];
        if (direction >= 0)
            add_route(wiring, router, namespace, to, &lines, error);
        /* Newer UCX wants a route to each peer on its own device. This one is never taken. */
        if (direction >= 0 && has_ranks)
            batch_line(&lines, error, "route add %s/32 dev " EMULATED_DEVICE " metric 1000",
                       emulated_address(to).text);
    }
    return run_lines("ip", &lines, error);
}

static bool shape_links(const Wiring *wiring, int namespace, Error *error) {
    const Network *network = wiring->job->network;
    const Graph *graph = &network->graph;
    int node = wiring->nodes[namespace];
    CharVector lines = {0};
    for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
        int direction = graph->direction[i];
        if (!wiring->link_used[direction / 2])
            continue;
        batch_line(&lines, error, "qdisc add dev d%d root handle 1: htb default 1", direction);
        batch_line(&lines, error,
                   "class add dev d%d parent 1: classid 1:1 htb rate %.0fbit quantum %d", direction,
                   network->rate * direction_weight(graph, direction) *
                       (wiring->adversity->health ? wiring->adversity->health[direction] : 1),
                   PACKET_BYTES);
        batch_line(&lines, error, "qdisc add dev d%d parent 1:1 bfifo limit " QUEUE_LIMIT,
                   direction);
    }
    return run_lines("tc", &lines, error);
}

/* In the host's network namespace. Process 1 then returns to its own mounts. */
static bool create_host(const Wiring *wiring, int host, Error *error) {
    int ranks = 0, own = mounts_open(error);
    if (own < 0)
        return false;
    for (int rank = 0; rank < wiring->job->ranks; rank++)
        ranks += wiring->job->identity[rank] == wiring->nodes[host];
    bool ok = mounts_become_host(host, error) &&
              (ranks <= 1 || mkfifo(EMULATED_BELL, 0600) == 0 ||
               FAIL_RUN(error, "cannot create " EMULATED_BELL ": %s", strerror(errno))) &&
              emulated_keep(mounts_open(error), EMULATED_FIRST_MOUNTS + host, error) &&
              mounts_join(own, error);
    close(own);
    return ok;
}

bool wiring_build(const Wiring *wiring, Error *error) {
    *error = (Error){0};
    int home = namespace_create(error);
    Router router = {0};
    bool ok = home >= 0 && router_create(wiring->job->network, &router, error);
    for (int n = 0; ok && n < wiring->node_count; n++)
        ok = create_namespace(n, error);
    ok = ok && namespace_join(home, error) && create_links(wiring, error);
    for (int n = 0; ok && n < wiring->node_count; n++)
        ok = namespace_join(EMULATED_FIRST_NAMESPACE + n, error) &&
             configure_routes(wiring, &router, n, error) && shape_links(wiring, n, error) &&
             (n >= wiring->host_count || create_host(wiring, n, error));
    ok = ok && namespace_join(home, error);
    router_free(&router);
    if (home >= 0)
        close(home);
    return ok;
}
