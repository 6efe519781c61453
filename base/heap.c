#include "base/heap.h"

Heap heap_create(Pool *pool, int capacity) {
    return (Heap){.items = POOL_ARRAY(pool, int, capacity),
                  .position = pool_ints(pool, capacity, -1),
                  .key = POOL_ARRAY(pool, double, capacity)};
}

static void put(Heap *heap, int at, int item) {
    heap->items[at] = item;
    heap->position[item] = at;
}

/* Moves the hole at `at` up or down to where `item` belongs, and fills it. */
static void settle(Heap *heap, int at, int item) {
    const double *key = heap->key, own = key[item];
    while (at > 0 && key[heap->items[(at - 1) / 2]] < own) {
        put(heap, at, heap->items[(at - 1) / 2]);
        at = (at - 1) / 2;
    }
    for (int child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && key[heap->items[child + 1]] > key[heap->items[child]];
        if (key[heap->items[child]] <= own)
            break;
        put(heap, at, heap->items[child]);
    }
    put(heap, at, item);
}

void heap_set(Heap *heap, int item, double key) {
    heap->key[item] = key;
    settle(heap, heap_holds(heap, item) ? heap->position[item] : heap->count++, item);
}

int heap_pop(Heap *heap) {
    int top = heap->items[0];
    heap->position[top] = -1;
    if (--heap->count > 0)
        settle(heap, 0, heap->items[heap->count]);
    return top;
}

void heap_clear(Heap *heap) {
    while (heap->count > 0)
        heap->position[heap->items[--heap->count]] = -1;
}
