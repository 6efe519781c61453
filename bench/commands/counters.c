/* counters: the traffic on a fabric's links, from its ports' counters before and after a run. */
#include "bench/commands/command.h"
#include "bench/networks.h"
#include "topo/formats/perfquery.h"

static bool read_snapshot(const char *path, const Network *network, DirectionCounters *counters,
                          Error *error) {
    Text text;
    bool ok = text_read(path, &text, error) && perfquery_read(&text, network, counters, error);
    text_free(&text);
    return ok;
}

static bool list_directions(const Options *options, const Network *network, Results *results,
                            Error *error) {
    int directions = network_directions(network), repetitions = 1, read = 0;
    int64_t size = 0;
    Pool pool = {0};
    DirectionCounters *before = POOL_ARRAY(&pool, DirectionCounters, directions),
                      *after = POOL_ARRAY(&pool, DirectionCounters, directions);
    double *lightness = POOL_ARRAY(&pool, double, directions), bytes = 0;
    int *order = POOL_ARRAY(&pool, int, directions);
    bool ok = pool_ready(&pool, error) &&
              option_size(options, FLAG_MESSAGE_SIZE, 1, &size, error) &&
              option_int(options, FLAG_MESSAGE_COUNT, 1, INT32_MAX, &repetitions, error) &&
              read_snapshot(options->value[FLAG_BEFORE], network, before, error) &&
              read_snapshot(options->value[FLAG_AFTER], network, after, error);
    for (int d = 0; ok && d < directions; d++)
        lightness[d] = perfquery_bytes(&before[d], &after[d], &bytes)
                           ? 1
                           : -bytes / direction_weight(&network->graph, d);
    ok = ok && sort_by_key(lightness, directions, order, error);
    for (int i = 0; ok && i < directions; i++) {
        int d = order[i];
        if (!before[d].sent.is_read && !before[d].received.is_read && !after[d].sent.is_read &&
            !after[d].received.is_read)
            continue;
        const char *unknown = perfquery_bytes(&before[d], &after[d], &bytes);
        Value *row = put_object(results->rows, NULL);
        put_text(row, "link", network_direction_name(network, d).text);
        put_integer(row, "port", network->cables[d / 2].port[d % 2]);
        put_real(row, "capacity", direction_weight(&network->graph, d));
        put_figure(row, "bytes", bytes, unknown);
        put_figure(row, "counted", -lightness[d] / (double)size / repetitions,
                   unknown ? unknown
                   : size  ? NULL
                           : "give the messages' --size");
        read += !unknown;
    }
    results_title(results, "Port counters of %s: %d of %d directions, the busiest first",
                  network->name.text, read, directions);
    put_text(results->context, "network", network->name.text);
    put_text(results->context, "counted_scope", read == directions ? "all_links" : "given_ports");
    results_note(results, "These count all traffic between the two readings, other jobs' too.");
    pool_free(&pool);
    return ok;
}

static bool run_counters(Options *options, Results *results, Error *error) {
    Network network = {0};
    bool ok = option_require(options, FLAG_NETWORK, "fabric.txt", error) &&
              option_require(options, FLAG_BEFORE, "before.txt", error) &&
              option_require(options, FLAG_AFTER, "after.txt", error) &&
              open_network(options, options->value[FLAG_NETWORK], &network, error) &&
              list_directions(options, &network, results, error);
    network_free(&network);
    return ok;
}

const Command COUNTERS_COMMAND = {
    .name = "counters",
    .usage = "--network FABRIC --before FILE --after FILE [FLAGS]",
    .summary = "Give the load on switches' links, from perfquery's counters round a run",
    .example = "topocast counters --network fabric.txt --before 0.txt --after 1.txt --size 1M",
    .flags = (const Flag[]){FLAG_NETWORK, FLAG_BEFORE, FLAG_AFTER, FLAG_MESSAGE_SIZE,
                            FLAG_MESSAGE_COUNT, OUTPUT_FLAGS},
    .run = run_counters,
};
