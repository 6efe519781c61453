/* A root's shortest-path trees, sorted by their rooted shape. The entropy of one tree is the bits
 * of its class: the number of trees with its shape. No faster way is known than to list them all.
 */
#pragma once

#include <math.h>

#include "topo/entropy/levels.h"

/* The most trees times nodes that are listed: a few seconds' work. */
#define SHAPE_LIMIT 0x1p25

typedef struct {
    int trees; /* of this shape, as a whole tree */
    int leaves;
    int first_tree; /* the number of one */
} ShapeClass;

typedef struct {
    const Levels *levels;
    Names shapes; /* each is an earlier one with one more child, which is an earlier one too */
    VECTOR(ShapeClass) classes; /* by shape */
    int class_count, largest,
        smallest; /* the last two are shapes; of the rarest, one with fewest leaves */
    int *shape, *child, *sibling, *parent; /* by node: scratch */
    Pool pool;
} Shapes;

static inline bool shapes_are_within(const Levels *levels, double limit) {
    return levels_tree_bits(levels) + log2(levels->count) <= log2(limit) + 1e-9;
}

/* An ERROR_LIMIT says that there are too many. Call shapes_free also after a failure. */
bool shapes_create(const Levels *levels, Shapes *shapes, Error *error);
void shapes_free(Shapes *shapes);

/* The size of this tree's class. A tree gives each node's parent, and -1 for the root. */
bool shapes_class_of(Shapes *shapes, const int *parent, int *trees, Error *error);

/* A tree of this shape. */
void shapes_example(const Shapes *shapes, int shape, int *parent);
