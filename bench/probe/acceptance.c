#include "bench/probe/acceptance.h"

#include <math.h>

#include "base/saving.h"
#include "base/units.h"
#include "topo/formats/hostlist.h"

enum { SLOW_PAIRS_SHOWN = 8 };

static Label name_of(const Probe *probe, int host) {
    return network_node_name(&probe->streams.session->network, probe->streams.host[host]);
}

static double median_latency(const Probe *probe, int host, double *scratch) {
    int count = 0;
    for (const Pair *p = probe->pairs.items; p < probe->pairs.items + probe->pairs.count; p++)
        if (p->a == host || p->b == host)
            scratch[count++] = p->latency;
    return summarise(scratch, count).median;
}

/* A pair that is slow alone, though both of its hosts can do better, has a bad link on its way. */
static void judge_pairs(const Probe *probe, double least, bool *fails, Results *results) {
    int slow = 0;
    for (const Pair *p = probe->pairs.items; p < probe->pairs.items + probe->pairs.count; p++) {
        if (!probe_is_slow_alone(probe, p))
            continue;
        if (slow++ < SLOW_PAIRS_SHOWN)
            results_note(
                results, "%s and %s reach only %s alone, though each is faster with others.",
                name_of(probe, p->a).text, name_of(probe, p->b).text, rate_label(p->alone).text);
        if (p->alone < least && probe_weaker_host(probe, p) >= least)
            fails[p->a] = fails[p->b] = true;
    }
    put_integer(results->context, "slow_pairs", slow);
}

static void put_adapters(const AdapterHistory *history, const char *host, Results *results,
                         Value *row) {
    const Adapters *after = &history->after;
    Label which;
    int64_t errors = adapters_new_errors(&history->before, after, &which);
    put_text(row, "adapter", after->adapter.text[0] ? after->adapter.text : NULL);
    put_text(row, "firmware", after->firmware.text[0] ? after->firmware.text : NULL);
    put_figure(row, "new_errors", (double)errors,
               after->has_counters ? NULL : "the system gives no error counters");
    put_text(row, "error_counters", errors > 0 ? which.text : NULL);
    if (errors > 0)
        results_note(results, "Error counters grew on %s: %s.", host, which.text);
}

/* A host whose own links were proven is not blamed for a slow link elsewhere. Returns its failure.
 */
static const char *add_row(const Evidence *evidence, const Demands *demands, double least, int host,
                           bool is_in_slow_pair, double latency, Results *results) {
    const Probe *probe = evidence->probe;
    bool sends_slowly, receives_slowly,
        is_tested = evidence->links->is_done && evidence->links->tests.network->switches > 0;
    double sent = link_check_host(evidence->links, host, true, &sends_slowly),
           received = link_check_host(evidence->links, host, false, &receives_slowly),
           rate = !is_tested ? probe->best[host]
                  : sends_slowly || receives_slowly
                      ? fmin(sends_slowly ? sent : INFINITY, receives_slowly ? received : INFINITY)
                      : fmax(probe->best[host], fmin(sent, received));
    bool is_blamed =
        !is_tested || sends_slowly || receives_slowly || evidence->links->tests.groups == 0;
    const char *failure =
        rate < least && is_blamed                                    ? "failed: bandwidth"
        : demands->max_latency > 0 && latency > demands->max_latency ? "failed: latency"
        : is_in_slow_pair && evidence->links->tests.groups == 0      ? "failed: in a slow pair"
                                                                     : NULL;
    Value *row = put_object(results->rows, NULL);
    put_text(row, "host", name_of(probe, host).text);
    put_text(row, "group",
             probe->group[host] < 0 ? NULL : probe_group_name(probe->group[host]).text);
    put_real(row, "latency_us", 1e6 * latency);
    put_real(row, "bandwidth_gbit", rate / 1e9);
    put_real(row, "relative", rate / probe->usual);
    put_text(row, "verdict", failure ? failure : rate < SLOW_SHARE * probe->usual ? "slow" : "ok");
    put_text(row, "source", probe->streams.session->platform->name);
    put_optional(row, "send_gbit", sent / 1e9);
    put_optional(row, "receive_gbit", received / 1e9);
    put_text(row, "slow_side",
             sends_slowly && receives_slowly ? "both"
             : sends_slowly                  ? "sending"
             : receives_slowly               ? "receiving"
                                             : NULL);
    put_adapters(&evidence->adapters[host], name_of(probe, host).text, results, row);
    return failure;
}

static bool add_rows(const Evidence *evidence, const Demands *demands, Names *bad, Results *results,
                     Error *error) {
    const Probe *probe = evidence->probe;
    Pool pool = {0};
    bool *fails = POOL_ARRAY(&pool, bool, probe->streams.count);
    double *scratch = POOL_ARRAY(&pool, double, probe->rounds),
           least = fmax(demands->min_bandwidth, demands->min_relative * probe->usual);
    bool ok = pool_ready(&pool, error);
    if (ok)
        judge_pairs(probe, least, fails, results);
    for (int host = 0; ok && host < probe->streams.count; host++)
        ok = !add_row(evidence, demands, least, host, fails[host],
                      median_latency(probe, host, scratch), results) ||
             names_add(bad, name_of(probe, host).text, error) >= 0;
    pool_free(&pool);
    return ok;
}

static void put_limits(const Demands *demands, Value *limits) {
    const struct {
        const char *key;
        double value;
    } all[] = {{"min_bandwidth", demands->min_bandwidth},
               {"min_relative", demands->min_relative},
               {"max_latency_us", 1e6 * demands->max_latency},
               {"min_bisection", demands->min_bisection}};
    for (int i = 0; i < COUNT_OF(all); i++)
        if (all[i].value > 0)
            put_real(limits, all[i].key, all[i].value);
}

bool acceptance_judge(const Evidence *evidence, const Demands *demands, Results *results,
                      Error *error) {
    Names bad = {0};
    CharVector list = {0}, failures = {0};
    Label links = {""};
    put_limits(demands, put_object(results->context, "limits"));
    link_check_put(evidence->links, demands->min_relative, demands->min_bandwidth, results, &links);
    bool ok = add_rows(evidence, demands, &bad, results, error) &&
              hostlist_compress(&bad, &list, error) &&
              (!demands->list_path || saving_text(demands->list_path, list.items, error)) &&
              (evidence->effective >= demands->min_bisection ||
               chars_print(&failures, error,
                           "; the effective bisection bandwidth is %s, below --min-bisection",
                           rate_label(evidence->effective).text)) &&
              (!links.text[0] || chars_print(&failures, error, "; links failed: %s", links.text)) &&
              (bad.count == 0 || chars_print(&failures, error, "; %s failed: %s",
                                             count_label(bad.count, "host").text, list.items));
    put_text(results->context, "bad_hosts", list.items);
    put_text(results->context, "failure", failures.count > 0 ? failures.items + 2 : NULL);
    ok = ok && (failures.count == 0 || FAIL_RUN(error, "%s", failures.items + 2));
    put_bool(results->context, "accepted", ok);
    names_free(&bad);
    free(list.items);
    free(failures.items);
    return ok;
}
