#include "bench/probe/behaviour.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "bench/probe/collisions.h"
#include "runtime/agree.h"
#include "topo/route.h"

enum { REPEATS = 2 /* of each pairing; noise only ever slows */ };

typedef struct {
    int flows, far_count;
    int senders[COLLISION_FLOWS], *far; /* among the probe's hosts */
} Setup;

static int switch_of(const Probe *probe, int host) {
    const Graph *graph = &probe->streams.session->network.graph;
    return graph->peer[graph->first[probe->streams.host[host]]];
}

/* The senders are on the switch with the most of the job's hosts. It must have several ways out. */
static bool choose_hosts(const Probe *probe, int *count, Setup *setup, Error *error) {
    const Streams *streams = &probe->streams;
    int leaf = 0;
    for (int host = 0; host < streams->count; host++)
        leaf = ++count[switch_of(probe, host)] > count[leaf] ? switch_of(probe, host) : leaf;
    Router router;
    if (!router_create(&streams->session->network, &router, error))
        return false;
    int ways = COLLISION_FLOWS;
    for (int host = 0; host < streams->count; host++) {
        int own =
            switch_of(probe, host) == leaf ? 0 : router_ways(&router, leaf, streams->host[host]);
        if (own > 1) {
            setup->far[setup->far_count++] = host;
            ways = min_int(ways, own);
        } else if (switch_of(probe, host) == leaf && setup->flows < COLLISION_FLOWS) {
            setup->senders[setup->flows++] = host;
        }
    }
    setup->flows = min_int(min_int(setup->flows, ways + 1), setup->far_count);
    router_free(&router);
    return true;
}

static bool measure(const Probe *probe, Setup *setup, Collisions *seen, Error *error) {
    Random random = {probe->streams.session->method.seed};
    *seen = (Collisions){.flows = setup->flows};
    for (int set = 0; set < COLLISION_SETS; set++) {
        random_shuffle(&random, setup->far, setup->far_count);
        for (int trial = 0; trial < COLLISION_PAIRINGS * REPEATS; trial++) {
            int pairing = trial % COLLISION_PAIRINGS;
            memset(probe->to, -1, (size_t)probe->streams.count * sizeof *probe->to);
            for (int flow = 0; flow < setup->flows; flow++)
                probe->to[setup->senders[(flow + pairing) % setup->flows]] = setup->far[flow];
            if (!streams_send(&probe->streams, probe->to, probe->size, probe->seconds, error))
                return false;
            for (int flow = 0; flow < setup->flows; flow++) {
                double *slowness = &seen->slowness[set][pairing][flow],
                       own = probe->usual /
                             probe_rate_of(
                                 probe,
                                 probe->seconds[setup->senders[(flow + pairing) % setup->flows]]);
                *slowness = trial == pairing ? own : fmin(*slowness, own);
            }
        }
    }
    return true;
}

bool put_behaviour(const Probe *probe, Results *results, Error *error) {
    const Session *session = probe->streams.session;
    Pool pool = {0};
    Setup setup = {.far = POOL_ARRAY(&pool, int, probe->streams.count)};
    int *count = POOL_ARRAY(&pool, int, session->network.graph.vertices);
    Collisions seen;
    bool ok = agree(session->comm,
                    pool_ready(&pool, error) && (session->network.switches == 0 ||
                                                 choose_hosts(probe, count, &setup, error)),
                    error) &&
              (setup.flows < 2 || measure(probe, &setup, &seen, error));
    Label evidence = {
        "it takes a --network with several paths from a switch that has two of the job's hosts"};
    const char *behaviour = ok && setup.flows >= 2 ? collisions_judge(&seen, &evidence) : NULL;
    if (behaviour) {
        put_text(results->context, "routing_seen", behaviour);
        put_text(results->context, "routing_evidence", evidence.text);
        results_note(results, "The fabric behaves as if its routes were %s: %s.", behaviour,
                     evidence.text);
    } else {
        put_missing(results->context, "routing_seen", evidence.text);
    }
    pool_free(&pool);
    return ok;
}
