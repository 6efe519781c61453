#include "bench/measure/measured_columns.h"

#include <math.h>

#include "bench/measure/counting.h"
#include "bench/networks.h"
#include "mapping/load.h"

/* Shares of the time beyond which the processors, not the links, are the bottleneck. */
#define BUSY_MACHINE 0.85
#define SLOW_REFERENCE 1.25

/* The share of a count that idle traffic may be without a warning. */
#define QUIET_BACKGROUND 0.05

/* Ports that show less than this share of what a schedule sends through them did not carry it. */
#define LEAST_COUNTED 0.5

static const char *why_unmeasured(const TimedOperation *timed) {
    if (!timed->valid)
        return "the data was wrong";
    return timed->time.count
               ? NULL
               : "some rank started every repetition late; stop other work, or try --sync barrier";
}

/* The fastest of a comparison, and those whose interval meets its own. */
static void put_standing(Results *results, Value *row, const Comparison *comparison,
                         const TimedOperation *timed, double low, double high) {
    const TimedOperation *fastest = timed;
    for (const TimedOperation *other = comparison->operations;
         other < comparison->operations + comparison->count; other++)
        if (!why_unmeasured(other) && other->time.median < fastest->time.median)
            fastest = other;
    bool is_exact = comparison->session->platform->is_exact;
    bool is_fastest =
             timed->time.median <= fastest->time.median * (1 + 1e-9) && !why_unmeasured(timed),
         is_tied = !is_fastest && !is_exact &&
                   intervals_meet(low, high, fastest->time.low, fastest->time.high);
    put_text(row, "standing",
             comparison->count == 1 ? NULL
             : is_fastest           ? "fastest"
             : is_tied              ? "tied"
             : isnan(low)           ? NULL
                                    : "slower");
    if (results_show_table(results) && comparison->count > 1)
        results_note(results,
                     "* is the fastest at its size, and ~ cannot be told apart from it. %s is half "
                     "of the median's 95%% confidence interval.",
                     SPREAD_COLUMN);
}

static void put_times(Results *results, Value *row, const Comparison *comparison,
                      const TimedOperation *timed) {
    const Summary *time = &timed->time;
    const char *none = why_unmeasured(timed);
    bool is_exact = comparison->session->platform->is_exact;
    double low = none       ? NAN
                 : is_exact ? time->median
                            : time->low,
           high = none       ? NAN
                  : is_exact ? time->median
                             : time->high;
    const char *no_interval = none ? none : isnan(low) ? "an interval needs 6 repetitions" : NULL;
    put_figure(row, "median_us", 1e6 * time->median, none);
    put_figure(row, "ci_low_us", 1e6 * low, no_interval);
    put_figure(row, "ci_high_us", 1e6 * high, no_interval);
    put_figure(row, "min_us", 1e6 * time->least, none);
    put_figure(row, "p95_us", 1e6 * time->p95, none);
    put_figure(row, "p99_us", 1e6 * time->p99, none);
    put_figure(row, "mean_us", 1e6 * time->mean, none);
    put_figure(row, "rank_mean_us", 1e6 * timed->rank_mean, none);
    put_integer(row, "repetitions", time->count);
    put_integer(row, "late", timed->late);
    put_bool(row, "valid", timed->valid);
    put_standing(results, row, comparison, timed, low, high);
    if (timed->late > time->count && timed->late > INTERVAL_SAMPLES)
        results_warn(results,
                     "At %s most repetitions were started late and thrown away; something else is "
                     "using the cores.",
                     size_label(comparison->size).text);
}

static void put_samples(Value *row, const TimedOperation *timed) {
    Value *samples = put_list(row, "samples_us");
    for (int i = 0; i < timed->time.count; i++)
        put_real(samples, NULL, round(1e9 * timed->samples[i]) / 1e3);
}

/* The most that a host sends or receives, over the capacity of all its links. */
static double routed_at_hosts(const Network *network, const double *traffic) {
    const Graph *graph = &network->graph;
    double most = 0;
    for (int host = 0; host < network->hosts; host++) {
        double sent = 0, received = 0;
        for (int i = graph->first[host]; i < graph->first[host + 1]; i++) {
            sent += traffic[graph->direction[i]];
            received += traffic[graph->direction[i] ^ 1];
        }
        most = fmax(most, fmax(sent, received) / graph_strength(graph, host));
    }
    return most;
}

static double counted_at_hosts(const Session *session, const double *port_bytes) {
    double most = 0;
    for (int i = 0; i < PORT_SIDES * session->ranks; i++)
        most = fmax(most, port_bytes[i] / graph_strength(&session->network.graph,
                                                         session->job.identity[i / PORT_SIDES]));
    return most;
}

/* `scheduled` is the bytes that the schedule puts on the busiest host's ports, or 0 if unknown. */
static const char *why_uncounted(const Comparison *comparison, const TimedOperation *timed,
                                 double scheduled) {
    const Session *session = comparison->session;
    if (session->no_ports.kind != ERROR_NONE)
        return session->no_ports.message;
    if (why_unmeasured(timed))
        return why_unmeasured(timed);
    if (comparison->size < COUNTABLE_SIZE)
        return "below 16K, headers would outweigh the message";
    if (timed->counted && (session->method.sync == SYNC_OSU || timed->rotation_count > 0))
        return "the emulator counts single runs from one root";
    if (timed->counted)
        return NULL;
    double least = fmax(session->background * timed->time.median,
                        timed->rotation_count > 0 ? 0 : LEAST_COUNTED * scheduled);
    return counted_at_hosts(session, timed->port_bytes) > least
               ? NULL
               : "the ports' counters missed most of the traffic; the driver updates them rarely, "
                 "or MPI used another device";
}

static void put_counted(Results *results, Value *row, const Comparison *comparison,
                        const TimedOperation *timed, const char *uncounted) {
    const Session *session = comparison->session;
    double bytes = uncounted        ? 0
                   : timed->counted ? congestion(&session->network, timed->counted, NULL)
                                    : counted_at_hosts(session, timed->port_bytes);
    put_figure(row, "counted", bytes / (double)comparison->size, uncounted);
    put_text(row, "counted_scope", uncounted ? NULL : timed->counted ? "all_links" : "host_ports");
    if (uncounted || timed->counted)
        return;
    results_note(results,
                 "counted is of the hosts' own %s ports (%s on the first): compare it with "
                 "routed_host_ports, and let timed speak for the switches. An idle host moved up "
                 "to %.3g bytes a second.",
                 port_kind_name(session->carrier), session->ports.names[session->carrier].text,
                 session->background);
    if (session->background * timed->time.median > QUIET_BACKGROUND * bytes)
        results_warn(results, "At %s the hosts' idle traffic is a large part of counted.",
                     size_label(comparison->size).text);
}

static void put_events(Value *row, const Session *session, const TimedOperation *timed) {
    Value *list = put_list(row, "papi");
    for (int i = 0; i < session->events.count; i++) {
        const Event *event = &session->events.items[i];
        const char *none =
            event->failure.kind ? event->failure.message
            : event->is_cached
                ? "PAPI's net component reads its counters only once a second; see counted"
                : why_unmeasured(timed);
        EventCount count = none ? (EventCount){0} : timed->events[i];
        Value *entry = put_object(list, NULL);
        put_text(entry, "event", event->name);
        put_figure(entry, "mean", count.sum / session->ranks, none);
        put_figure(entry, "min", count.least, none);
        put_figure(entry, "max", count.most, none);
        put_figure(entry, "sum", count.sum, none);
    }
}

static const char *why_untimed(const Comparison *comparison, const TimedOperation *timed) {
    if (why_unmeasured(timed))
        return why_unmeasured(timed);
    if (comparison->size == 0)
        return "a message of no bytes has no congestion";
    if (!comparison->reference.run)
        return "all ranks are on one host";
    return comparison->session->method.sync == SYNC_OSU
               ? "a mean over ranks says nothing of the busiest link"
               : why_unmeasured(&comparison->reference);
}

static bool is_cpu_bound(const Comparison *comparison, const TimedOperation *timed) {
    const Session *session = comparison->session;
    double alone = 8 * (double)comparison->size / session->network.rate / session->near.capacity;
    return timed->cpu_seconds > BUSY_MACHINE * session->launch.cores * timed->time.median ||
           (comparison->reference.run &&
            comparison->reference.time.median > SLOW_REFERENCE * alone + session->model.latency);
}

static void warn_of_shaping(Results *results, Value *row, const Comparison *comparison,
                            const TimedOperation *timed) {
    int64_t smooth_size = comparison->session->platform->smooth_size;
    bool cpu_bound = timed->valid && is_cpu_bound(comparison, timed);
    put_bool(row, "cpu_bound", cpu_bound);
    put_bool(row, "limit_applies", comparison->size >= smooth_size);
    if (comparison->size < smooth_size)
        results_note(results,
                     "Below %s, emulated times show the processors and the shaper's bursts, not "
                     "the links, and can beat limit_us.",
                     size_label(smooth_size).text);
    else if (cpu_bound)
        results_warn(
            results,
            "At %s the CPU rather than the links set the time; lower --rate, or stop other work.",
            size_label(comparison->size).text);
}

/* Only the last rank's time from an agreed start, at the limit's own root, is bound by it. */
static void put_below_limit(Results *results, Value *row, const Comparison *comparison,
                            const TimedOperation *timed, double limit) {
    const Session *session = comparison->session;
    int64_t smooth_size = session->platform->smooth_size;
    bool too_fast = timed->valid && timed->time.median < limit &&
                    session->method.sync == SYNC_CLOCK && timed->rotation_count == 0;
    put_bool(row, "below_limit", too_fast);
    if (too_fast && session->platform->has_real_links)
        results_warn(
            results,
            "At %s a time is below its limit, so the real links are faster than the network says.",
            size_label(comparison->size).text);
    else if (too_fast && smooth_size > 0 && comparison->size >= smooth_size)
        results_note(
            results,
            "At %s a time is below its limit: the shaper lets each link's first packet go at once.",
            size_label(comparison->size).text);
}

void put_measured_columns(Results *results, Value *row, const Comparison *comparison,
                          const TimedOperation *timed, double limit, const double *routed,
                          double routed_unit) {
    const Session *session = comparison->session;
    const Network *network = &session->network;
    bool is_routed = routed && routed_unit > 0;
    double at_hosts = is_routed ? routed_at_hosts(network, routed) / routed_unit : 0;
    const char *uncounted = why_uncounted(comparison, timed, at_hosts * (double)comparison->size);
    put_times(results, row, comparison, timed);
    if (is_routed)
        put_real(row, "routed_host_ports", at_hosts);
    else
        put_missing(row, "routed_host_ports", NULL);
    put_counted(results, row, comparison, timed, uncounted);
    put_figure(row, "timed", timed->time.median / comparison->reference.time.median,
               why_untimed(comparison, timed));
    put_text(row, "source", session->platform->name);
    put_below_limit(results, row, comparison, timed, limit);
    if (session->platform->smooth_size > 0)
        warn_of_shaping(results, row, comparison, timed);
    if (session->events.count > 0)
        put_events(row, session, timed);
    if (session->method.keep_samples)
        put_samples(row, timed);
    if (session->method.list_links)
        put_links(row, network, routed, routed_unit, uncounted ? NULL : timed->counted,
                  (double)comparison->size);
}
