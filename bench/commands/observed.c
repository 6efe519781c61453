#include "bench/commands/observed.h"

#include "bench/cluster/emulated.h"
#include "bench/commands/networks.h"
#include "mapping/load.h"

/* Below this, headers and the ranks' own coordination are a large part of what a counter sees. */
enum { COUNTABLE_SIZE = 16 << 10 };

/* Shares of the time beyond which the processors, not the links, are the bottleneck. */
#define BUSY_MACHINE 0.85
#define SLOW_REFERENCE 1.25

static const char *why_uncounted(const Batch *batch, const Trial *trial) {
    if (!batch->session->counters.directions)
        return "link counters are read only under emulate";
    if (!trial->valid)
        return "the data was wrong";
    return batch->size < COUNTABLE_SIZE ? "below 16K, headers would outweigh the message" : NULL;
}

static const char *why_untimed(const Batch *batch, const Trial *trial) {
    if (!trial->valid)
        return "the data was wrong";
    if (batch->size == 0)
        return "a message of no bytes has no congestion";
    return batch->reference.repetitions ? NULL : "all ranks are on one host";
}

static bool is_cpu_bound(const Batch *batch, const Trial *trial) {
    const Session *session = batch->session;
    double alone = 8 * (double)batch->size / session->network.rate / session->near_capacity;
    return trial->cpu_seconds > BUSY_MACHINE * session->launch.cores * trial->median ||
           (batch->reference.repetitions &&
            batch->reference.median > SLOW_REFERENCE * alone + EMULATED_LATENCY);
}

static void warn_of_emulation(Results *results, Value *row, const Batch *batch,
                              const Trial *trial) {
    bool cpu_bound = trial->valid && is_cpu_bound(batch, trial);
    put_bool(row, "cpu_bound", cpu_bound);
    if (batch->size < EMULATED_SMOOTH_SIZE)
        results_note(results,
                     "Below %s, emulated times show the processors and the shaper's bursts, not "
                     "the links, and can beat limit_us.",
                     size_label(EMULATED_SMOOTH_SIZE).text);
    else if (cpu_bound)
        results_warn(
            results,
            "At %s the CPU rather than the links set the time; lower --rate, or stop other work.",
            size_label(batch->size).text);
}

void put_observed(Results *results, Value *row, const Batch *batch, const Trial *trial,
                  double limit, const double *routed, double routed_unit) {
    const Session *session = batch->session;
    const Network *network = &session->network;
    const char *wrong = trial->valid ? NULL : "the data was wrong",
               *uncounted = why_uncounted(batch, trial);
    double size = (double)batch->size;
    put_figure(row, "median_us", 1e6 * trial->median, wrong);
    put_figure(row, "min_us", 1e6 * trial->least, wrong);
    put_integer(row, "repetitions", trial->repetitions);
    put_bool(row, "valid", trial->valid);
    put_figure(row, "counted", uncounted ? 0 : congestion(network, trial->counted, NULL) / size,
               uncounted);
    put_text(row, "counted_scope", uncounted ? NULL : "all_links");
    put_figure(row, "timed", trial->median / batch->reference.median, why_untimed(batch, trial));
    put_text(row, "source", source_name(session->source));

    bool too_fast = trial->valid && trial->median < limit;
    put_bool(row, "below_limit", too_fast);
    if (session->source == SOURCE_EMULATED)
        warn_of_emulation(results, row, batch, trial);
    if (too_fast && session->source == SOURCE_HARDWARE)
        results_warn(
            results,
            "At %s a time is below its limit, so the real links are faster than the network says.",
            size_label(batch->size).text);
    else if (too_fast && session->source == SOURCE_EMULATED && batch->size >= EMULATED_SMOOTH_SIZE)
        results_note(
            results,
            "At %s a time is below its limit: the shaper lets each link's first packet go at once.",
            size_label(batch->size).text);
    if (session->list_links)
        put_links(row, network, routed, routed_unit, uncounted ? NULL : trial->counted, size);
}
