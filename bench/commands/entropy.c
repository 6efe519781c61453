/* entropy: Patterson's tree, line and network entropies, as exact counts and their bits. */
#include <string.h>

#include "bench/commands/sources.h"
#include "bench/commands/table.h"
#include "bench/commands/trees.h"
#include "bench/networks.h"
#include "bench/report/drawing.h"
#include "topo/entropy/counts.h"
#include "topo/entropy/shapes.h"
#include "topo/entropy/symmetry.h"

static const Flag SPECTRUM_FLAG = {
    .name = "spectrum",
    .type = FLAG_SWITCH,
    .help = "list the hosts by distance and number of shortest paths instead",
};
static const Flag SHAPES_FLAG = {
    .name = "shapes",
    .type = FLAG_SWITCH,
    .help = "list each shape of tree with its count instead",
};
static const Flag TO_FLAG = {
    .name = "to",
    .argument = "HOST",
    .type = FLAG_TEXT,
    .help = "also count the paths from the root to this host",
};
static const Flag LENGTH_FLAG = {
    .name = "length",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 0,
    .most = VERTEX_LIMIT,
    .help = "of so many links (default: the fewest)",
};

enum { TABLE_DIGITS = 24 };

/* `missing` is NULL, or says why there is no count. A table has no room for a long one. */
static void put_count(const Results *results, Value *row, const char *key, const char *bits_key,
                      Count count, const char *missing) {
    size_t digits = missing ? 0 : strlen(count.digits);
    if (missing)
        put_missing(row, key, missing);
    else if (results->style == STYLE_TABLE && digits > TABLE_DIGITS)
        put_text(row, key,
                 label_format("%.1s.%.4s...e%zu", count.digits, count.digits + 1, digits - 1).text);
    else
        put_text(row, key, count.digits);
    put_figure(row, bits_key, count.bits,
               missing             ? missing
               : isinf(count.bits) ? "there is none"
                                   : NULL);
}

static Count small_count(int number, Pool *pool) {
    const char *digits = pool_format(pool, "%d", number);
    return (Count){digits ? digits : "", log2(number)};
}

static bool put_symmetry(Results *results, Value *row, const Network *network, Error *error) {
    Symmetry symmetry;
    Count count = {0};
    bool found = symmetry_find(network, &symmetry, error),
         ok = found ? count_product(&symmetry.factors, &results->pool, &count, error)
                    : error->kind != ERROR_RUN;
    if (ok)
        put_count(results, row, "automorphisms", "network_bits", count,
                  found ? NULL : error->message);
    if (found)
        put_bool(row, "node_symmetric", symmetry.host_orbits == 1);
    else
        put_missing(row, "node_symmetric", error->message);
    free(symmetry.factors.items);
    return ok;
}

static bool put_paths(const Options *options, Results *results, Value *row, const Levels *levels,
                      Error *error) {
    int to;
    if (!network_require_host(levels->network, option_text(options, &TO_FLAG), &to, error))
        return FAIL_IN(error, "--to");
    if (levels->distance[to] < 0)
        return FAIL_INPUT(error, "--to: the root cannot reach host '%s'",
                          option_text(options, &TO_FLAG));
    int length = option_is_given(options, &LENGTH_FLAG) ? option_int(options, &LENGTH_FLAG)
                                                        : levels->distance[to];
    Count count = {0};

    bool found = count_paths(levels, to, length, &results->pool, &count, error);
    put_text(row, "to", network_node_name(levels->network, to).text);
    put_integer(row, "distance", levels->distance[to]);
    put_integer(row, "length", length);
    put_count(results, row, "paths", "line_bits", count, found ? NULL : error->message);
    return found || error->kind == ERROR_LIMIT;
}

static bool list_entropies(Options *options, const Levels *levels, Results *results, Error *error) {
    const Network *network = levels->network;
    Count trees;
    if (!count_trees(levels, &results->pool, &trees, error))
        return false;
    results->sideways = true;
    Value *row = put_object(results->rows, NULL);
    put_text(row, "network", network->name.text);
    put_text(row, "root", network_node_name(network, levels->root).text);
    put_count(results, row, "shortest_path_trees", "tree_bits", trees, NULL);
    put_integer(row, "energy", levels_energy(levels));

    Shapes shapes;
    Error reach;
    bool sorted = shapes_create(levels, &shapes, &reach);
    put_figure(row, "rooted_classes", shapes.class_count, sorted ? NULL : reach.message);
    put_count(results, row, "largest_class", "max_tree_bits",
              small_count(sorted ? shapes.classes.items[shapes.largest].trees : 0, &results->pool),
              sorted ? NULL : reach.message);
    shapes_free(&shapes);
    return put_symmetry(results, row, network, error) &&
           (!option_is_given(options, &TO_FLAG) || put_paths(options, results, row, levels, error));
}

static bool list_spectrum(Options *options, const Levels *levels, Results *results, Error *error) {
    (void)options;
    SpectrumLine *lines;
    int count;
    if (!count_spectrum(levels, &results->pool, &lines, &count, error))
        return false;
    for (const SpectrumLine *line = lines; line < lines + count; line++) {
        Value *row = put_object(results->rows, NULL);
        put_text(row, "network", levels->network->name.text);
        put_integer(row, "distance", line->distance);
        put_count(results, row, "paths", "line_bits", line->paths, NULL);
        put_integer(row, "hosts", line->hosts);
    }
    return true;
}

static void put_tree(Results *results, Value *row, const Levels *levels, const Tree *tree,
                     bool *has_child) {
    int nodes = levels->network->graph.vertices, leaves = levels->count;
    memset(has_child, 0, (size_t)nodes * sizeof *has_child);
    for (int node = 0; node < nodes; node++) {
        if (tree->parent[node] >= 0) {
            leaves -= !has_child[tree->parent[node]];
            has_child[tree->parent[node]] = true;
        }
    }
    put_integer(row, "energy", levels_energy(levels));
    put_integer(row, "leaves", leaves);
    put_text(row, "method", tree->method);
    int64_t *parents =
        results->style == STYLE_JSON ? put_matrix(row, "parents", NULL, 1, nodes) : NULL;
    for (int node = 0; parents && node < nodes; node++)
        parents[node] = tree->parent[node] < 0 ? MATRIX_NULL : tree->parent[node];
}

/* A tree is drawn as a message that goes down it. */
static bool draw_tree(const Drawing *drawing, const Levels *levels, const char *name,
                      const int *parent, Error *error) {
    const Graph *graph = &levels->network->graph;
    Pool pool = {0};
    double *traffic = POOL_ARRAY(&pool, double, network_directions(levels->network));
    if (!pool_ready(&pool, error))
        return false;
    for (int node = 0; node < graph->vertices; node++)
        if (parent[node] >= 0)
            traffic[graph_direction(graph, parent[node], node)] = 1;
    drawing_add_root(drawing, drawing_add(drawing, name, "routed", traffic, 1), levels->root);
    pool_free(&pool);
    return true;
}

/* A node is its children between brackets, so "(()())" is a root with two leaves. */
static bool spell_shape(const Levels *levels, const int *parent, int node, CharVector *text,
                        Error *error) {
    bool ok = chars_append(text, "(", 1, error);
    for (int i = 1; ok && i < levels->count; i++)
        ok = parent[levels->order[i]] != node ||
             spell_shape(levels, parent, levels->order[i], text, error);
    return ok && chars_append(text, ")", 1, error);
}

static bool list_shapes(Options *options, const Levels *levels, Results *results, Error *error) {
    enum { SPELT_LIMIT = 256, DRAWN_LIMIT = 64 };
    Shapes shapes;
    Drawing drawing = {0};
    bool ok = shapes_create(levels, &shapes, error) &&
              drawing_open(results, levels->network, NULL, &drawing, error);
    int count = (int)shapes.classes.count, *order = POOL_ARRAY(&options->pool, int, count);
    double *key = POOL_ARRAY(&options->pool, double, count);
    ok = ok && (!options->pool.failed || FAIL_RUN(error, "out of memory"));
    for (int shape = 0; ok && shape < count; shape++)
        key[shape] = -shapes.classes.items[shape].trees;
    ok = ok && sort_by_key(key, count, order, error);
    for (int i = 0; ok && i < shapes.class_count; i++) {
        const ShapeClass *class = &shapes.classes.items[order[i]];
        CharVector text = {0};
        shapes_example(&shapes, order[i], shapes.parent);
        ok = (levels->count > SPELT_LIMIT ||
              spell_shape(levels, shapes.parent, levels->root, &text, error)) &&
             (i >= DRAWN_LIMIT || draw_tree(&drawing, levels, label_format("shape %d", i + 1).text,
                                            shapes.parent, error));
        Value *row = put_object(results->rows, NULL);
        put_text(row, "network", levels->network->name.text);
        put_count(results, row, "class_size", "bits", small_count(class->trees, &results->pool),
                  NULL);
        put_integer(row, "leaves", class->leaves);
        put_text(row, "shape", text.items);
        free(text.items);
    }
    results_note(results,
                 "A shape has a pair of brackets for each host, round those of its children.");
    drawing_close(&drawing);
    shapes_free(&shapes);
    return ok;
}

static bool list_trees(Options *options, const Levels *levels, Results *results, Error *error) {
    WordList names = read_tree_names(options, levels);
    Shapes shapes;
    Error reach;
    uint64_t seed = (uint64_t)option_int64(options, &SEED_FLAG);
    bool sorted = shapes_create(levels, &shapes, &reach),
         *has_child = POOL_ARRAY(&results->pool, bool, levels->network->graph.vertices);
    Drawing drawing = {0};
    bool ok = (has_child || FAIL_RUN(error, "out of memory")) &&
              drawing_open(results, levels->network, NULL, &drawing, error);
    for (int i = 0; ok && i < names.count; i++) {
        Tree tree;
        int trees = 0;
        ok = tree_create(names.word[i], levels, seed, &tree, error) &&
             (!sorted || shapes_class_of(&shapes, tree.parent, &trees, error)) &&
             draw_tree(&drawing, levels, names.word[i], tree.parent, error);
        if (ok) {
            Value *row = put_object(results->rows, NULL);
            put_text(row, "network", levels->network->name.text);
            put_text(row, "tree", names.word[i]);
            put_count(results, row, "class_size", "bits", small_count(trees, &results->pool),
                      sorted ? NULL : reach.message);
            put_tree(results, row, levels, &tree, has_child);
        }
        tree_free(&tree);
    }
    drawing_close(&drawing);
    shapes_free(&shapes);
    return ok;
}

static bool run_entropy(Options *options, Results *results, Error *error) {
    bool of_trees = option_is_given(options, &TREE_FLAG),
         of_spectrum = option_is_given(options, &SPECTRUM_FLAG),
         of_shapes = option_is_given(options, &SHAPES_FLAG);
    const char **sources;
    int count;
    if (!read_sources(options, &sources, &count, error))
        return false;
    if (results->svg_path && (!of_trees || count > 1))
        return FAIL_INPUT(error, "--svg draws the last --tree of one network");
    if (count == 0)
        return FAIL_INPUT(error, "entropy needs a network, as in: %s", ENTROPY_COMMAND.example);
    if (of_trees + of_shapes + of_spectrum + option_is_given(options, &TO_FLAG) > 1)
        return FAIL_INPUT(
            error,
            "--tree, --shapes, --spectrum and --to print different rows; give one at a time");
    bool ok =
        !option_is_given(options, &LENGTH_FLAG) || option_require(options, &TO_FLAG, "HOST", error);
    for (int i = 0; ok && i < count; i++) {
        Network network = {0};
        Levels levels = {0};
        int root;
        ok = open_network(read_network_request(options), sources[i], &network, error) &&
             read_root_host(options, &network, &root, error) &&
             levels_create(&network, root, &levels, error) &&
             (of_trees      ? list_trees
              : of_shapes   ? list_shapes
              : of_spectrum ? list_spectrum
                            : list_entropies)(options, &levels, results, error);
        note_network(results, &network, "");
        if (ok && levels.count < network.graph.vertices - network_failed_nodes(&network, 0))
            results_note(results,
                         "The root cannot reach all of %s; its trees span the part that it can.",
                         network.name.text);
        levels_free(&levels);
        network_free(&network);
    }
    return ok;
}

const Command ENTROPY_COMMAND = {
    .name = "entropy",
    .usage = "NETWORK... [FLAGS]",
    .summary = "Count shortest-path trees, paths and automorphisms exactly, and give their bits",
    .example = "topocast entropy mesh:5x5 --root 12",
    .flags = {&ROOT_HOST_FLAG, &TREE_FLAG, &SHAPES_FLAG, &SPECTRUM_FLAG, &TO_FLAG, &LENGTH_FLAG,
              &SEED_FLAG, &SVG_FLAG, &NETWORK_FLAG, &NETWORK_FLAGS, &OUTPUT_FLAGS},
    .operands = OPERANDS_SOME,
    .run = run_entropy,
    .more_help = help_trees,
};
