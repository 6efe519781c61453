/* A priority queue of the items 0..capacity-1, largest key first, whose keys can change. */
#pragma once

#include "base/memory.h"

typedef struct {
    int count;
    int *items;    /* items[0] has the largest key */
    int *position; /* of each item in `items`, or -1 */
    double *key;   /* by item */
} Heap;

/* The heap lives in the pool; check the pool before use. */
Heap heap_create(Pool *pool, int capacity);

/* Inserts the item, or changes its key. */
void heap_set(Heap *heap, int item, double key);
int heap_pop(Heap *heap);
void heap_clear(Heap *heap);

static inline bool heap_holds(const Heap *heap, int item) {
    return heap->position[item] >= 0;
}
