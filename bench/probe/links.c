#include "bench/probe/links.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "runtime/agree.h"

static bool begin(const Probe *probe, const Network *network, double least, LinkCheck *check,
                  Error *error) {
    const Streams *streams = &probe->streams;
    int *host = POOL_ARRAY(&check->pool, int, streams->count);
    bool ok = pool_ready(&check->pool, error);
    for (int h = 0; ok && h < streams->count; h++)
        ok = network_require_host(
            network, network_node_name(&streams->session->network, streams->host[h]).text, &host[h],
            error);
    return ok && link_tests_create(network, host, streams->count, least,
                                   streams->session->method.seed, &check->tests, error);
}

bool link_check_run(const Probe *probe, const Network *network, double least, LinkCheck *check,
                    Error *error) {
    const Session *session = probe->streams.session;
    bool plans = session->rank == 0, any = false;
    *check = (LinkCheck){.unit = probe->usual};
    if (session->network.multipath != MULTIPATH_NONE)
        return true;
    if (!agree(session->comm, !plans || begin(probe, network, least, check, error), error))
        return false;
    for (;;) {
        if (!agree(session->comm, !plans || link_tests_plan(&check->tests, probe->to, &any, error),
                   error))
            return false;
        if (!anywhere(session->comm, any))
            break;
        MPI_Bcast(probe->to, probe->streams.count, MPI_INT, 0, session->comm);
        if (!streams_send(&probe->streams, probe->to, probe->size, probe->seconds, error))
            return false;
        for (int host = 0; host < probe->streams.count; host++)
            probe->seconds[host] =
                probe->to[host] < 0 ? 0 : probe_rate_of(probe, probe->seconds[host]) / check->unit;
        if (plans)
            link_tests_record(&check->tests, probe->seconds);
    }
    check->is_done = plans;
    return true;
}

void link_check_free(LinkCheck *check) {
    link_tests_free(&check->tests);
    pool_free(&check->pool);
}

static int group_members(const LinkTests *t, int group) {
    int count = 0;
    for (int d = 0; d < network_directions(t->network); d++)
        count += t->links[d].group == group;
    return count;
}

double link_check_host(const LinkCheck *check, int host, bool sends, bool *is_slow) {
    const LinkTests *t = &check->tests;
    *is_slow = false;
    if (!check->is_done)
        return NAN;
    const Graph *graph = &t->network->graph;
    double least = NAN;
    for (int i = graph->first[t->host[host]]; i < graph->first[t->host[host] + 1]; i++) {
        const LinkState *link = &t->links[graph->direction[i] ^ !sends];
        least = link->offered > 0 ? fmin(least, link->proven * check->unit) : least;
        *is_slow = *is_slow || (link->group >= 0 && t->network->switches > 0 &&
                                group_members(t, link->group) == 1);
    }
    return least;
}

static void put_each_link(const LinkCheck *check, Value *list) {
    const LinkTests *t = &check->tests;
    for (int d = 0; d < network_directions(t->network); d++) {
        const LinkState *link = &t->links[d];
        if (link->offered == 0)
            continue;
        Value *entry = put_object(list, NULL);
        put_text(entry, "link", network_cable_name(t->network, d).text);
        put_real(entry, "carried_gbit", link->proven * check->unit / 1e9);
        put_real(entry, "expected_gbit", link->offered * check->unit / 1e9);
        put_real(entry, "relative", link_share(link));
        put_text(entry, "verdict",
                 link->group >= 0              ? "slow"
                 : link_share(link) < t->least ? "behind a slow link"
                                               : "ok");
    }
}

static void put_finding(const LinkCheck *check, int group, double least_share, double least_rate,
                        Results *results, Value *list, Label *failed) {
    const LinkTests *t = &check->tests;
    const Graph *graph = &t->network->graph;
    Value *entry = put_object(list, NULL), *names = put_list(entry, "links");
    const LinkState *worst = NULL;
    Label text = {""};
    bool is_of_host = t->network->switches > 0 && group_members(t, group) == 1;
    for (int d = 0; d < network_directions(t->network); d++) {
        if (t->links[d].group != group)
            continue;
        Label name = network_cable_name(t->network, d);
        put_text(names, NULL, name.text);
        text = worst ? label_format("%s or %s", text.text, name.text) : name;
        worst = !worst || link_share(&t->links[d]) < link_share(worst) ? &t->links[d] : worst;
        is_of_host = is_of_host && min_int(direction_tail(graph, d), direction_head(graph, d)) <
                                       t->network->hosts;
    }
    if (!worst)
        return;
    bool fails = link_share(worst) < least_share || link_share(worst) * check->unit < least_rate;
    put_real(entry, "carried_gbit", worst->proven * check->unit / 1e9);
    put_real(entry, "expected_gbit", worst->offered * check->unit / 1e9);
    put_real(entry, "relative", link_share(worst));
    put_text(entry, "verdict", fails ? "failed" : "slow");
    results_note(results, "%s %s carries %s, %.0f%% of the %s expected.%s",
                 fails ? "Failed:" : "Slow:", text.text,
                 rate_label(worst->proven * check->unit).text, 100 * link_share(worst),
                 rate_label(worst->offered * check->unit).text,
                 group_members(t, group) > 1
                     ? " The routes between these hosts cannot tell those links apart."
                     : "");
    if (fails && !is_of_host)
        label_list(failed, text.text);
}

void link_check_put(const LinkCheck *check, double least_share, double least_rate, Results *results,
                    Label *failed) {
    const LinkTests *t = &check->tests;
    if (!check->is_done) {
        results_note(
            results,
            "Single links were not tested, since this routing gives a flow no known path.");
        return;
    }
    put_each_link(check, put_list(results->context, "links"));
    Value *list = put_list(results->context, "slow_links");
    for (int group = 0; group < t->groups; group++)
        put_finding(check, group, least_share, least_rate, results, list, failed);
    int tested = 0, filled = 0;
    for (int d = 0; d < network_directions(t->network); d++) {
        tested += t->links[d].offered > 0;
        filled += t->links[d].offered > 0 && t->links[d].offered >= 0.99 * t->links[d].target;
    }
    results_note(results,
                 "Tested %d directions of the links of %s, along its routes. The job's hosts were "
                 "enough to fill %d of them.",
                 tested, t->network->name.text, filled);
}
