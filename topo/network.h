/* A physical network: hosts, switches, and full-duplex links with a capacity.
 *
 * Nodes 0..hosts-1 are the hosts, and the switches follow. A link is an edge of `graph`, and its
 * weight is its capacity relative to the commonest link of a host. */
#pragma once

#include "topo/draft.h"

typedef enum { NODE_SOUND, NODE_FAILED, NODE_FAILED_IN_USE /* a host that was allocated */ } Health;

/* What the nodes do with a flow that has several shortest paths; see route.h. */
typedef enum { MULTIPATH_NONE, MULTIPATH_EVEN, MULTIPATH_HASHED, MULTIPATH_VALIANT } Multipath;

/* The direction in which a node sends the packets from one host to another. */
typedef struct {
    int from, to, node, direction;
} RouteStep;

typedef struct Network {
    Label name;           /* as the user wrote it */
    Label family, format; /* one of the two is empty */
    int hosts, switches;
    Graph graph;
    Grid grid;
    Grid layout; /* the grid that it was before failures; or of a Petersen-torus's modules, with no
                    kind */
    bool node_symmetric; /* known to look the same from every host */
    Basis basis;
    double rate;    /* bits per second of capacity 1, or 0 if unknown */
    double latency; /* seconds for a message between nearest hosts, or 0 if unknown */
    HostCosts costs;
    Names host_names, switch_names; /* empty where nodes go by number */
    CharVector notes;               /* what was assumed or looks wrong, one sentence a line */
    bool *allocated;                /* by host: may a job use it? */
    char *health;                   /* by node: a Health; NULL where no failure was named */
    int *forwarding; /* [switch][destination host]: a direction or -1; NULL without tables */
    Multipath multipath;
    int group_size;   /* of a dragonfly whose routes take at most one global link; or 0 */
    double hash_bias; /* for a mapper: the factor on a hashed link's mean load; or 0 */
    bool is_drawn;    /* its single paths are one outcome of hashing: */
    uint64_t seed;    /* this one, */
    RouteStep *steps; /* or else these, in the order of compare_steps. They live in the pool. */
    int step_count;
    double *background; /* by direction: other jobs' traffic, in messages of the job's own size; or
                           NULL. It lives in the pool. */
    Cable *cables;      /* of a fabric dump, by link; they are not packed */
    int cable_count;
    struct Network *outer; /* if the hosts are cores (cores.h): the network between machines */
    Pool pool;
} Network;

/* What the user knows and the source does not say. Zero means "not given". */
typedef struct {
    double link_rate;       /* bits per second of a host's link */
    int uplinks;            /* cables behind each link between switches that the source lists */
    const char *nodes;      /* the allocation: a hostlist or a hostfile */
    const char *nodes_flag; /* what messages call that, if not --nodes */
    const char *routes;     /* a file of InfiniBand forwarding tables */
    const char *topology;   /* which of Slurm's named topologies */
} NetworkOptions;

void network_free(Network *network);

/* Nodes below this one forward no traffic: hosts do so only where there are no switches. */
static inline int network_first_relay(const Network *network) {
    return network->switches > 0 ? network->hosts : 0;
}

static inline int network_directions(const Network *network) {
    return 2 * network->graph.edge_count;
}

static inline double network_background(const Network *network, int direction) {
    return network->background ? network->background[direction] : 0;
}

static inline bool network_is_allocated_host(const Network *network, int node) {
    return node < network->hosts && network->allocated[node];
}

static inline bool network_has_failed(const Network *network, int node) {
    return network->health && network->health[node] != NODE_SOUND;
}

/* Whether a launcher that knows of no failure would start ranks on this host. */
static inline bool network_was_allocated(const Network *network, int host) {
    return network->allocated[host] ||
           (network->health && network->health[host] == NODE_FAILED_IN_USE);
}

/* Of the nodes from `first` on. */
int network_failed_nodes(const Network *network, int first);
int network_allocated_hosts(const Network *network);
Label network_node_name(const Network *network, int node);

/* "from -> to", by name. */
Label network_direction_name(const Network *network, int direction);

/* The two nodes of "A:B" or "A-B". False if it names none. */
bool network_find_ends(const Network *network, const char *name, int ends[2]);

/* "; did you mean NAME?" for a slip in the name of one of the first `nodes`, or nothing. */
Label network_hint(const Network *network, const char *name, int nodes);

/* As network_direction_name, with its number among any parallel cables. */
Label network_cable_name(const Network *network, int direction);

/* The host of this name, or -1. Names that differ only in their domain find each other, if just
 * one host has that short name. */
int network_find_host(const Network *network, const char *name);

/* The host or else the switch of this name, or -1. */
int network_find_node(const Network *network, const char *name);

/* As network_find_host, with an error that shows what the network's hosts are called. */
bool network_require_host(const Network *network, const char *name, int *host, Error *error);

const char *basis_name(Basis basis);
