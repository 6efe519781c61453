#include "bench/commands/harm.h"

#include <math.h>

#include "base/arithmetic.h"
#include "topo/bisection.h"

/* Scenarios times pairs of hosts, for a few seconds' work. */
#define SPREAD_LIMIT 5e9
#define CONGESTION_LIMIT 4e7

static double pairs_in(const Network *network) {
    return (double)network->hosts * network->hosts;
}

static bool measure(const Wreck *wreck, double scenarios, Harm *harm, Error *error) {
    double work = scenarios * pairs_in(&wreck->rest);
    return (work > SPREAD_LIMIT || !isnan(harm->spread.average_distance) ||
            wreck_spread(wreck, &harm->spread, error)) &&
           (work > CONGESTION_LIMIT || !isnan(harm->congestion) ||
            wreck_congestion(wreck, &harm->congestion, error));
}

bool harm_measure(const Scenarios *scenarios, int scenario, const Wreck *wreck, Harm *harm,
                  Error *error) {
    *harm = (Harm){scenario, wreck->unreachable, {.average_distance = NAN, .best_root = -1}, NAN};
    return measure(wreck, scenarios->count, harm, error);
}

static int compare_harms(const void *first, const void *second) {
    const Harm *a = first, *b = second;
    int order[] = {COMPARE(b->unreachable, a->unreachable), COMPARE(b->congestion, a->congestion),
                   COMPARE(b->spread.average_distance, a->spread.average_distance),
                   COMPARE(a->scenario, b->scenario)};
    int i = 0;
    while (i + 1 < COUNT_OF(order) && order[i] == 0)
        i++;
    return order[i];
}

static bool put_harm(Value *list, const Scenarios *scenarios, int root, Harm harm, int listed,
                     Failure *failure, Error *error) {
    Wreck wreck = {0};
    Cut cut = {0};
    bool ok = scenarios_get(scenarios, harm.scenario, failure, error) &&
              wreck_create(scenarios->network, failure, root, &wreck, error) &&
              measure(&wreck, listed, &harm, error) &&
              network_bisect(&wreck.rest, NULL, CUT_EFFORT / 4 / listed, &cut, error);
    if (ok) {
        const char *too_large = "out of reach for so many hosts",
                   *no_spread = isnan(harm.spread.average_distance) ? too_large : NULL;
        Value *entry = put_object(list, NULL);
        put_text(entry, "failed",
                 harm.scenario < 0 ? "nothing" : failure_name(scenarios->network, failure).text);
        put_integer(entry, "unreachable", wreck.unreachable);
        put_figure(entry, "diameter", harm.spread.diameter, no_spread);
        put_figure(entry, "average_distance", harm.spread.average_distance, no_spread);
        put_real(entry, "bisection_lower", cut.lower);
        put_real(entry, "bisection_upper", cut.weight);
        put_figure(entry, "congestion", harm.congestion, isnan(harm.congestion) ? too_large : NULL);
    }
    cut_free(&cut);
    wreck_free(&wreck);
    return ok;
}

bool harm_rank(const Scenarios *scenarios, int root, Harm *harms, int top, Results *results,
               Error *error) {
    int listed = min_int(top, scenarios->count) + 1;
    sort_items(harms, scenarios->count, sizeof *harms, compare_harms);
    results->appendix = put_list(results->context, "damage");
    Failure failure;
    bool ok = failure_create(scenarios->network, &failure, error);
    for (int i = 0; ok && i < listed; i++)
        ok = put_harm(results->appendix, scenarios, root,
                      i == 0 ? (Harm){-1, 0, {.average_distance = NAN}, NAN} : harms[i - 1], listed,
                      &failure, error);
    results_note(results, "In damage, the figures are of the hosts that the root still reaches, "
                          "and congestion is that of a message between every two.");
    if (scenarios->count > 1)
        results_note(results,
                     "It lists the worst failures by unreachable hosts, %sthen average distance.",
                     isnan(harms[0].congestion) ? "" : "then congestion, ");
    failure_free(&failure);
    return ok;
}
