#include "topo/path_tree.h"

#include <math.h>

static void forget_all(PathTree *tree) {
    for (int v = 0; v < tree->graph->vertices; v++)
        tree->heap.key[v] = -INFINITY;
}

PathTree path_tree_create(Pool *pool, const Graph *graph) {
    PathTree tree = {.graph = graph,
                     .order = POOL_ARRAY(pool, int, graph->vertices),
                     .arrival = POOL_ARRAY(pool, int, graph->vertices),
                     .carried = POOL_ARRAY(pool, double, graph->vertices),
                     .heap = heap_create(pool, graph->vertices)};
    if (!pool->failed)
        forget_all(&tree);
    return tree;
}

void path_tree_grow(PathTree *tree, int source, const double *length) {
    path_tree_grow_near(tree, source, length, tree->graph->vertices);
}

void path_tree_grow_near(PathTree *tree, int source, const double *length, int most) {
    const Graph *graph = tree->graph;
    const int *kind = tree->kind;
    Heap *heap = &tree->heap;
    for (int i = 0; i < tree->reached; i++)
        heap->key[tree->order[i]] = -INFINITY;
    heap_set(heap, source, 0);
    for (tree->reached = 0; heap->count > 0 && tree->reached < most;) {
        int vertex = tree->order[tree->reached++] = heap_pop(heap);
        for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++) {
            int direction = graph->direction[i];
            double key = heap->key[vertex] - length[kind ? kind[direction] : direction];
            if (key > heap->key[graph->peer[i]]) {
                heap_set(heap, graph->peer[i], key);
                tree->arrival[graph->peer[i]] = direction;
            }
        }
    }
    for (int i = 0; i < heap->count; i++)
        heap->key[heap->items[i]] = -INFINITY;
    heap_clear(heap);
}

void path_tree_carry(PathTree *tree, const int *mass) {
    for (int i = 0; i < tree->reached; i++)
        tree->carried[tree->order[i]] = mass[tree->order[i]];
    for (int i = tree->reached - 1; i > 0; i--) {
        int vertex = tree->order[i];
        tree->carried[direction_tail(tree->graph, tree->arrival[vertex])] += tree->carried[vertex];
    }
}
