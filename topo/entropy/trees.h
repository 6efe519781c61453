/* Shortest-path trees of high, low and random entropy. */
#pragma once

#include "base/text.h"
#include "topo/entropy/levels.h"

typedef struct {
    int *parent;        /* by node; -1 for the root, and for what it cannot reach */
    double *favour;     /* by node: of two equally near parents, the rule prefers the higher */
    const char *method; /* how it was found */
    Pool pool;
} Tree;

/* An ERROR_LIMIT says that this tree is out of reach. */
typedef bool TreeRule(const Levels *levels, uint64_t seed, Tree *tree, Error *error);

typedef struct {
    const char *name, *summary;
    TreeRule *rule;
    bool needs_shapes; /* it is found by listing all trees */
} TreeKind;

/* Ends with an entry that has no name. */
extern const TreeKind TREE_KINDS[];

/* Of the kind with this name, or from the file at this path. Call tree_free also after a failure.
 */
bool tree_create(const char *name, const Levels *levels, uint64_t seed, Tree *tree, Error *error);

/* From lines of two nodes, in either order, which must make a shortest-path tree. */
bool tree_parse(Text *text, const Levels *levels, Tree *tree, Error *error);
void tree_free(Tree *tree);
