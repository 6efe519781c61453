#include "bench/commands/background.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/units.h"
#include "bench/commands/mappings.h"
#include "bench/output/reading.h"
#include "mapping/load.h"
#include "topo/formats/hostfile.h"

static const Flag BACKGROUND_FLAG = {
    .name = "background",
    .argument = "SOURCE",
    .type = FLAG_TEXT,
    .help = "other traffic: a pattern, lines of FROM TO LOAD, or results with --links",
};

static const Flag BACKGROUND_NODES_FLAG = {
    .name = "background-nodes",
    .argument = "HOSTS",
    .type = FLAG_TEXT,
    .help = "where that pattern runs (default: the hosts that --nodes leaves)",
};

static const Flag BACKGROUND_WEIGHT_FLAG = {
    .name = "background-weight",
    .argument = "X",
    .type = FLAG_FACTOR,
    .fallback = "1",
    .most = 1000000,
    .help = "one of its messages is as heavy as so many of ours (default 1)",
};

const Flag BACKGROUND_FLAGS =
    FLAG_GROUP_OF(&BACKGROUND_FLAG, &BACKGROUND_NODES_FLAG, &BACKGROUND_WEIGHT_FLAG);

typedef struct {
    const Network *network;
    Loads loads;
    EdgeVector *flows;
    double weight;
    IntVector hosts; /* of the pattern */
} Background;

static bool add_flow(Background *b, int from, int to, double load, Error *error) {
    return loads_add(&b->loads, from, to, load * b->weight, error) &&
           (!b->flows || from == to ||
            VECTOR_PUSH(b->flows, error, (Edge){from, to, load * b->weight}));
}

static bool find_ends(const Network *network, const char *const names[2], int ends[2],
                      Error *error) {
    for (int i = 0; i < 2; i++)
        if ((ends[i] = network_find_node(network, names[i])) < 0)
            return FAIL_INPUT(error, "%s has no host or switch '%.60s'", network->name.text,
                              names[i]);
    return true;
}

/* Parallel cables share it. */
static bool add_link(Background *b, const int ends[2], double load, Error *error) {
    const Graph *graph = &b->network->graph;
    int cables = 0;
    for (int i = graph->first[ends[0]]; i < graph->first[ends[0] + 1]; i++)
        cables += graph->peer[i] == ends[1];
    for (int i = graph->first[ends[0]]; i < graph->first[ends[0] + 1]; i++)
        b->loads.traffic[graph->direction[i]] +=
            graph->peer[i] == ends[1] ? load * b->weight / cables : 0;
    return (cables > 0 || FAIL_INPUT(error, "no link joins %s and %s",
                                     network_node_name(b->network, ends[0]).text,
                                     network_node_name(b->network, ends[1]).text)) &&
           (!b->flows || FAIL_INPUT(error, "the emulator can send only from host to host"));
}

static bool read_line(Background *b, char *line, Error *error) {
    char *words[3];
    int count = split_words(strip_comment(line, "#"), BLANKS ",;", words, 3), ends[2];
    double load = 1;
    if (count == 0)
        return true;
    if (count < 2 || count > 3 ||
        (count == 3 && !(read_real(words[2], &load) && load >= 0 && load <= 1e12)))
        return FAIL_INPUT(error,
                          "expected FROM TO, and then any load from 0 up, with a decimal point");
    if (!find_ends(b->network, (const char *[]){words[0], words[1]}, ends, error))
        return false;
    return ends[0] < b->network->hosts && ends[1] < b->network->hosts
               ? add_flow(b, ends[0], ends[1], load, error)
               : add_link(b, ends, load, error);
}

static double load_of(const Value *link) {
    double counted = value_number(link, "counted");
    return fmax(0, isnan(counted) ? value_number(link, "routed") : counted) *
           value_number(link, "capacity");
}

/* Those of a whole program are in bytes, and its busiest link counts as one message. */
static bool read_results(Background *b, const Text *text, Error *error) {
    Pool pool = {0};
    SavedRun run;
    bool ok = saved_run_parse(text, &pool, &run, error);
    const Value *links = ok ? value_find(run.context, "links") : NULL;
    for (const Value *row = ok ? run.rows->first : NULL; row; row = row->next)
        links = value_first(value_find(row, "links")) ? value_find(row, "links") : links;
    double most = 0;
    for (const Value *link = value_first(links); link; link = link->next)
        most = fmax(most, load_of(link));
    ok = ok && (most > 0 ||
                FAIL_INPUT(error, "%s holds no links' loads; save them with --links", text->path));
    double unit = ok && is_among(run.command, "emulate profile") ? most : 1;
    for (const Value *link = value_first(links); ok && link; link = link->next) {
        int ends[2];
        ok = (find_ends(b->network,
                        (const char *[]){value_text(link, "from"), value_text(link, "to")}, ends,
                        error) &&
              add_link(b, ends, fmax(0, load_of(link)) / unit, error)) ||
             FAIL_IN(error, "%s", text->path);
    }
    pool_free(&pool);
    return ok;
}

static bool read_file(Background *b, const char *path, Error *error) {
    Text text;
    bool ok = text_read(path, &text, error);
    if (ok && text.whole[strspn(text.whole, BLANKS "\n")] == '{')
        ok = read_results(b, &text, error);
    else
        for (int line = 0; ok && line < text.count; line++)
            ok = read_line(b, text.lines[line], error) || FAIL_IN_LINE(error, &text, line);
    text_free(&text);
    return ok;
}

static bool add_host(void *context, const char *name, int slots, Error *error) {
    (void)slots;
    Background *b = context;
    int host;
    return network_require_host(b->network, name, &host, error) &&
           VECTOR_PUSH(&b->hosts, error, host);
}

/* Its ranks fill the hosts in order, as evenly as they can. */
static bool lay_pattern(Background *b, const char *source, const char *nodes, Error *error) {
    Pattern pattern = {0};
    bool ok = open_pattern(source, &pattern, error) &&
              (!nodes || hostfile_visit(nodes, add_host, b, error));
    for (int host = 0; ok && !nodes && host < b->network->hosts; host++)
        ok = network_was_allocated(b->network, host) || network_has_failed(b->network, host) ||
             VECTOR_PUSH(&b->hosts, error, host);
    ok = ok && (b->hosts.count > 0 ||
                FAIL_INPUT(error, "no host is left for it; give --nodes, or --background-nodes"));
    int per_host = ok ? (int)divide_up(pattern.ranks, b->hosts.count) : 1;
    for (const Edge *arc = pattern.arcs.items; ok && arc < pattern.arcs.items + pattern.arcs.count;
         arc++)
        ok = add_flow(b, b->hosts.items[arc->from / per_host], b->hosts.items[arc->to / per_host],
                      arc->weight, error);
    pattern_free(&pattern);
    return ok;
}

bool background_load(const Options *options, Network *network, EdgeVector *flows, Error *error) {
    if (!option_is_given(options, &BACKGROUND_FLAGS))
        return true;
    if (!option_require(options, &BACKGROUND_FLAG, "alltoall:8", error))
        return false;
    if (network->outer)
        return FAIL_INPUT(error, "--background and --inside do not go together");
    const char *source = option_text(options, &BACKGROUND_FLAG),
               *nodes = option_text(options, &BACKGROUND_NODES_FLAG);
    Background b = {network, .flows = flows,
                    .weight = option_real(options, &BACKGROUND_WEIGHT_FLAG)};
    bool is_file = access(source, F_OK) == 0 || strcmp(source, "-") == 0,
         ok = loads_create(network, &b.loads, error) &&
              (is_file && !nodes ? read_file(&b, source, error)
                                 : lay_pattern(&b, source, nodes, error)) &&
              (congestion(network, b.loads.traffic, NULL) > 0 ||
               FAIL_INPUT(error, "%s loads no link", source));
    if (ok)
        network->background =
            pool_copy(&network->pool, b.loads.traffic, network_directions(network), sizeof(double));
    loads_free(&b.loads);
    free(b.hosts.items);
    return (ok && pool_ready(&network->pool, error)) || FAIL_IN(error, "--background");
}
