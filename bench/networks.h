/* What all commands do with a network: load it by their flags, and say what it is. */
#pragma once

#include "bench/cli/options.h"
#include "bench/output/results.h"
#include "mapping/hashing.h"
#include "mapping/job.h"
#include "mapping/pattern.h"
#include "topo/routing.h"

/* NETWORK_FLAGS amend a network; DECLARING_FLAGS are those that leave its routes as they are. */
extern const Flag NETWORK_FLAG, FAIL_FLAG, INSIDE_FLAG, RANKS_FLAG, RANKS_PER_HOST_FLAG,
    ROUTING_FLAG, DECLARING_FLAGS, NETWORK_FLAGS;

/* What those flags ask for. Zero means "not given". */
typedef struct {
    const char *source;
    NetworkOptions declared;
    const char *added, *failed, *inside;
    int ranks, ranks_per_host;
    Routes routes; /* ROUTES_KINDS for map's free routing */
    uint64_t seed;
} NetworkRequest;

NetworkRequest read_network_request(const Options *options);

bool open_network(NetworkRequest request, const char *source, Network *network, Error *error);

/* Fills the hosts in order, by --ranks-per-host, and checks that they are connected. With `ranks`
 * 0, the count is --ranks or else every slot. Slots left over stay in the job only if `keep_spare`.
 */
bool open_job(NetworkRequest request, const Network *network, int ranks, bool keep_spare, Job *job,
              Error *error);

/* Adds the network's notes, each after `prefix`. */
void note_network(Results *results, const Network *network, const char *prefix);
void note_pattern(Results *results, const Pattern *pattern);

/* Gives the results their title, and the network's context and notes. */
void describe_job(Results *results, const char *work, const Job *job);

/* Adds the keys that say how far a row's bounds can be trusted. */
void put_basis(Value *row, const Network *network);

/* Adds `routed` and `busiest_link`, from traffic by direction in which a message counts `unit`.
 * Under hashed routes, `routed` and its spread come from `hashed`. */
void put_routed(Value *row, const Network *network, const double *traffic, double unit,
                const HashedLoad *hashed);

/* Adds `links`: each direction with traffic. Either array may be NULL. */
void put_links(Value *row, const Network *network, const double *routed, double routed_unit,
               const double *counted, double counted_unit);
