#include "topo/entropy/trees.h"

#include <string.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "base/spelling.h"
#include "topo/entropy/shapes.h"

/* Every rank of a broadcast repeats the search for the lowest entropy, so it is kept short. */
#define QUICK_SHAPE_LIMIT 0x1p21

/* Favours nodes by their number of shortest paths to the root. Each level is scaled by a power of
 * two, which keeps ties exact and the numbers in range. */
static void favour_paths(const Levels *levels, double *paths) {
    paths[levels->root] = 1;
    for (int first = 1, end; first < levels->count; first = end) {
        double most = 0;
        for (end = first; end < levels->count && levels->distance[levels->order[end]] ==
                                                     levels->distance[levels->order[first]];
             end++) {
            int node = levels->order[end];
            for (int i = levels->first[node]; i < levels->first[node + 1]; i++)
                paths[node] += paths[levels->parent[i]];
            most = fmax(most, paths[node]);
        }
        for (int i = first; most > 0x1p500 && i < end; i++)
            paths[levels->order[i]] *= 0x1p-500;
    }
}

/* A node's number; on a torus, the one that it would have with the root in the middle. Ties then
 * fall as on a mesh from its centre, and give the tree that Patterson draws. */
static int precedence(const Levels *levels, int node) {
    const Grid *grid = &levels->network->grid;
    int number = grid->kind == GRID_TORUS ? 0 : node;
    for (int d = 0, stride = 1; grid->kind == GRID_TORUS && d < grid->dimensions;
         stride *= grid->side[d++])
        number +=
            stride * wrap(node / stride - levels->root / stride + grid->side[d] / 2, grid->side[d]);
    return number;
}

/* With `children`, a tie goes first to the parent that has fewest so far. */
static bool is_better(const Levels *levels, const Tree *tree, const int *children, int a, int b) {
    if (tree->favour[a] != tree->favour[b])
        return tree->favour[a] > tree->favour[b];
    return children && children[a] != children[b] ? children[a] < children[b]
                                                  : precedence(levels, a) < precedence(levels, b);
}

static void follow_favour(const Levels *levels, int *children, Tree *tree) {
    for (const int *node = levels->order + 1; node < levels->order + levels->count; node++) {
        int best = levels->parent[levels->first[*node]];
        for (int i = levels->first[*node] + 1; i < levels->first[*node + 1]; i++)
            if (is_better(levels, tree, children, levels->parent[i], best))
                best = levels->parent[i];
        tree->parent[*node] = best;
        if (children)
            children[best]++;
    }
}

static bool is_cube(const Grid *grid) {
    for (int d = 0; d < grid->dimensions; d++)
        if (grid->side[d] > 2)
            return false;
    return grid->kind != GRID_NONE;
}

static bool build_patterson(const Levels *levels, uint64_t seed, Tree *tree, Error *error) {
    (void)seed, (void)error;
    if (!is_cube(&levels->network->grid)) {
        tree->method = "the parent with most shortest paths";
        follow_favour(levels, NULL, tree);
        return true;
    }
    /* Two copies of the tree of half the cube, joined at their roots: the lowest bit goes first. */
    tree->method = "doubling";
    for (int node = 0; node < levels->count; node++)
        if (node != levels->root)
            tree->parent[node] = node ^ ((node ^ levels->root) & -(node ^ levels->root));
    return true;
}

static bool take_extreme(const Levels *levels, bool highest, Tree *tree, Error *error) {
    Shapes shapes;
    bool ok = shapes_create(levels, &shapes, error);
    if (ok)
        shapes_example(&shapes, highest ? shapes.largest : shapes.smallest, tree->parent);
    tree->method = "exact";
    shapes_free(&shapes);
    return ok;
}

static bool build_highest(const Levels *levels, uint64_t seed, Tree *tree, Error *error) {
    (void)seed;
    return take_extreme(levels, true, tree, error);
}

static bool build_lowest(const Levels *levels, uint64_t seed, Tree *tree, Error *error) {
    (void)seed;
    int nodes = levels->network->graph.vertices, *children = POOL_ARRAY(&tree->pool, int, nodes);
    if (!pool_ready(&tree->pool, error))
        return false;
    for (int node = 0; node < nodes; node++)
        tree->favour[node] = -tree->favour[node];
    bool has_choice = levels_tree_bits(levels) > 0;
    if (has_choice && shapes_are_within(levels, QUICK_SHAPE_LIMIT))
        return take_extreme(levels, false, tree, error);
    tree->method =
        has_choice ? "the parent with fewest shortest paths; not proven lowest" : "exact";
    follow_favour(levels, children, tree);
    return true;
}

static bool build_random(const Levels *levels, uint64_t seed, Tree *tree, Error *error) {
    (void)error;
    Random random = {seed};
    tree->method = "every tree equally likely";
    for (const int *node = levels->order + 1; node < levels->order + levels->count; node++) {
        tree->parent[*node] = levels->parent[levels->first[*node] +
                                             random_below(&random, levels_choices(levels, *node))];
        tree->favour[*node] = random_unit(&random);
    }
    return true;
}

const TreeKind TREE_KINDS[] = {
    {"entropy", "Patterson's: the parent with most shortest paths, or doubling on a cube",
     build_patterson, false},
    {"max-entropy", "a tree of the commonest shape; small networks only", build_highest, true},
    {"low-entropy", "of the rarest shape, or on large networks by fewest shortest paths",
     build_lowest, false},
    {"random-tree", "a random shortest-path tree, by --seed", build_random, false},
    {0},
};

static bool begin(const Levels *levels, Tree *tree, Error *error) {
    *tree = (Tree){0};
    tree->parent = pool_ints(&tree->pool, levels->network->graph.vertices, -1);
    tree->favour = POOL_ARRAY(&tree->pool, double, levels->network->graph.vertices);
    if (!pool_ready(&tree->pool, error))
        return false;
    favour_paths(levels, tree->favour);
    return true;
}

static bool add_branch(const Levels *levels, char *const *names, int *parent, Error *error) {
    int ends[2];
    for (int i = 0; i < 2; i++)
        if ((ends[i] = network_find_node(levels->network, names[i])) < 0)
            return FAIL_INPUT(error, "%s has no node '%.60s'", levels->network->name.text,
                              names[i]);
    int lower = levels->distance[ends[0]] < levels->distance[ends[1]], child = ends[lower];
    if (parent[child] >= 0 && parent[child] != ends[!lower])
        return FAIL_INPUT(error, "'%s' has two parents", names[lower]);
    for (int i = levels->first[child]; i < levels->first[child + 1]; i++)
        if (levels->parent[i] == ends[!lower])
            parent[child] = ends[!lower];
    return parent[child] >= 0 ||
           FAIL_INPUT(error, "no shortest path from the root takes a link from '%s' to '%s'",
                      names[!lower], names[lower]);
}

bool tree_parse(Text *text, const Levels *levels, Tree *tree, Error *error) {
    const Network *network = levels->network;
    if (!begin(levels, tree, error))
        return false;
    tree->method = "given";
    for (int line = 0, seen = 0; line < text->count; line++) {
        char *names[2];
        int count = split_words(strip_comment(text->lines[line], "#"), BLANKS ",;\"", names, 2);
        if (count == 0 || (seen++ == 0 && count >= 2 && network_find_node(network, names[0]) < 0 &&
                           network_find_node(network, names[1]) < 0))
            continue; /* a blank line, or a header */
        if (count != 2)
            return FAIL_LINE(error, text, line, "write a node and its parent");
        if (!add_branch(levels, names, tree->parent, error))
            return FAIL_IN_LINE(error, text, line);
    }
    for (int i = 1; i < levels->count; i++)
        if (tree->parent[levels->order[i]] < 0)
            return FAIL_INPUT(error, "%s: '%s' has no parent", text->path,
                              network_node_name(network, levels->order[i]).text);
    return true;
}

bool tree_create(const char *name, const Levels *levels, uint64_t seed, Tree *tree, Error *error) {
    Speller speller = {.word = name};
    *tree = (Tree){0};
    for (const TreeKind *kind = TREE_KINDS; kind->name; kind++) {
        if (strcmp(name, kind->name) == 0)
            return begin(levels, tree, error) && kind->rule(levels, seed, tree, error);
        speller_offer(&speller, kind->name);
    }
    if (strcmp(name, "-") != 0 && access(name, F_OK) != 0)
        return speller_fail(&speller, "a file", error) || FAIL_IN(error, "--tree");
    Text text;
    bool ok = text_read(name, &text, error) && tree_parse(&text, levels, tree, error);
    text_free(&text);
    return ok;
}

void tree_free(Tree *tree) {
    pool_free(&tree->pool);
}
