#include "topo/entropy/shapes.h"

#include <string.h>

/* A tree's number holds each node's choice of parent as a digit. */
static void decode(const Levels *levels, int number, int *parent) {
    memset(parent, -1, (size_t)levels->network->graph.vertices * sizeof *parent);
    for (const int *node = levels->order + 1; node < levels->order + levels->count; node++) {
        parent[*node] =
            levels->parent[levels->first[*node] + number % levels_choices(levels, *node)];
        number /= levels_choices(levels, *node);
    }
}

/* Two numbers as a name, which may hold no zero byte. */
static int intern(Shapes *shapes, int so_far, int child, Error *error) {
    char name[11] = "";
    for (int i = 0; i < 5; i++) {
        name[i] = (char)(0x80 | so_far >> 7 * i);
        name[5 + i] = (char)(0x80 | child >> 7 * i);
    }
    int shape = names_add(&shapes->shapes, name, error);
    return shape < shapes->classes.count || VECTOR_PUSH(&shapes->classes, error, (ShapeClass){0})
               ? shape
               : -1;
}

/* Aho, Hopcroft and Ullman's canonical form: from the leaves up, with children in the order of
 * their own shapes. Returns -1 on failure. */
static int shape_of(Shapes *shapes, const int *parent, Error *error) {
    const Levels *levels = shapes->levels;
    for (int i = 0; i < levels->count; i++)
        shapes->child[levels->order[i]] = -1;
    for (int i = levels->count - 1;; i--) {
        int node = levels->order[i],
            shape = intern(shapes, -1, node < levels->network->hosts, error);
        for (int child = shapes->child[node]; shape >= 0 && child >= 0;
             child = shapes->sibling[child])
            shape = intern(shapes, shape, shapes->shape[child], error);
        if (shape < 0 || i == 0)
            return shape;
        int *place = &shapes->child[parent[node]];
        while (*place >= 0 && shapes->shape[*place] < shape)
            place = &shapes->sibling[*place];
        shapes->shape[node] = shape;
        shapes->sibling[node] = *place;
        *place = node;
    }
}

bool shapes_create(const Levels *levels, Shapes *shapes, Error *error) {
    *shapes = (Shapes){.levels = levels, .largest = -1, .smallest = -1};
    if (!shapes_are_within(levels, SHAPE_LIMIT))
        return FAIL_LIMIT(error,
                          "out of reach: shapes are sorted only while the trees times the nodes "
                          "are at most 2^%.0f",
                          log2(SHAPE_LIMIT));
    int nodes = levels->network->graph.vertices,
        trees = (int)lround(exp2(levels_tree_bits(levels)));
    shapes->shape = POOL_ARRAY(&shapes->pool, int, nodes);
    shapes->child = POOL_ARRAY(&shapes->pool, int, nodes);
    shapes->sibling = POOL_ARRAY(&shapes->pool, int, nodes);
    shapes->parent = POOL_ARRAY(&shapes->pool, int, nodes);
    if (!pool_ready(&shapes->pool, error))
        return false;
    for (int tree = 0; tree < trees; tree++) {
        decode(levels, tree, shapes->parent);
        int shape = shape_of(shapes, shapes->parent, error);
        if (shape < 0)
            return false;
        ShapeClass *found = &shapes->classes.items[shape];
        if (found->trees++ > 0)
            continue;
        found->first_tree = tree;
        for (int i = 0; i < levels->count; i++)
            found->leaves += shapes->child[levels->order[i]] < 0;
    }
    const ShapeClass *classes = shapes->classes.items;
    for (int shape = 0; shape < shapes->classes.count; shape++) {
        if (classes[shape].trees == 0)
            continue;
        if (shapes->class_count++ == 0)
            shapes->largest = shapes->smallest = shape;
        if (classes[shape].trees > classes[shapes->largest].trees)
            shapes->largest = shape;
        const ShapeClass *rarest = &classes[shapes->smallest];
        if (classes[shape].trees < rarest->trees ||
            (classes[shape].trees == rarest->trees && classes[shape].leaves < rarest->leaves))
            shapes->smallest = shape;
    }
    return true;
}

void shapes_free(Shapes *shapes) {
    names_free(&shapes->shapes);
    free(shapes->classes.items);
    pool_free(&shapes->pool);
}

bool shapes_class_of(Shapes *shapes, const int *parent, int *trees, Error *error) {
    int shape = shape_of(shapes, parent, error);
    *trees = shape < 0 ? 0 : shapes->classes.items[shape].trees;
    return shape >= 0;
}

void shapes_example(const Shapes *shapes, int shape, int *parent) {
    decode(shapes->levels, shapes->classes.items[shape].first_tree, parent);
}
