#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct PoolBlock {
    struct PoolBlock *older;
    max_align_t items[];
};

void *pool_take(Pool *pool, int64_t count, size_t item_size) {
    struct PoolBlock *block = NULL;
    if (count >= 0 && (uint64_t)count <= (PTRDIFF_MAX - sizeof *block) / item_size)
        block = calloc(1, sizeof *block + (size_t)count * item_size);
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->older = pool->newest;
    pool->newest = block;
    return block->items;
}

int *pool_ints(Pool *pool, int64_t count, int value) {
    int *items = POOL_ARRAY(pool, int, count);
    for (int64_t i = 0; items && i < count; i++)
        items[i] = value;
    return items;
}

void *pool_copy(Pool *pool, const void *items, int64_t count, size_t item_size) {
    void *copy = pool_take(pool, count, item_size);
    if (copy && count > 0)
        memcpy(copy, items, (size_t)count * item_size);
    return copy;
}

char *pool_format(Pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *text = POOL_ARRAY(pool, char, length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool pool_ready(Pool *pool, Error *error) {
    if (!pool->failed)
        return true;
    pool_free(pool);
    return FAIL_RUN(error, "out of memory");
}

void pool_free(Pool *pool) {
    for (struct PoolBlock *block = pool->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *pool = (Pool){0};
}

bool vector_grow(void *items_address, int64_t *capacity, size_t item_size, Error *error) {
    void *items;
    memcpy(&items, items_address, sizeof items);
    int64_t larger = *capacity ? 2 * *capacity : 16;
    if ((uint64_t)larger > PTRDIFF_MAX / item_size)
        return FAIL_RUN(error, "out of memory");
    items = realloc(items, (size_t)larger * item_size);
    if (!items)
        return FAIL_RUN(error, "out of memory");
    memcpy(items_address, &items, sizeof items);
    *capacity = larger;
    return true;
}

bool chars_append(CharVector *chars, const void *bytes, int64_t length, Error *error) {
    while (chars->count + length >= chars->capacity)
        if (!vector_grow(&chars->items, &chars->capacity, 1, error))
            return false;
    if (length > 0)
        memcpy(chars->items + chars->count, bytes, (size_t)length);
    chars->count += length;
    chars->items[chars->count] = '\0';
    return true;
}

void sort_items(void *items, int64_t count, size_t item_size,
                int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, (size_t)count, item_size, compare);
}

typedef struct {
    double key;
    int index;
} Keyed;

static int compare_keyed(const void *left, const void *right) {
    const Keyed *a = left, *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->index, b->index);
}

bool sort_by_key(const double *key, int count, int *order, Error *error) {
    Pool pool = {0};
    Keyed *keyed = POOL_ARRAY(&pool, Keyed, count);
    if (!keyed)
        return pool_ready(&pool, error);
    for (int i = 0; i < count; i++)
        keyed[i] = (Keyed){key[i], i};
    sort_items(keyed, count, sizeof *keyed, compare_keyed);
    for (int i = 0; i < count; i++)
        order[i] = keyed[i].index;
    pool_free(&pool);
    return true;
}

static int compare_reals(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

void sort_reals(double *items, int64_t count) {
    sort_items(items, count, sizeof *items, compare_reals);
}

bool chars_print(CharVector *chars, Error *error, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    bool ok = true;
    while (ok && chars->capacity <= chars->count + length)
        ok = vector_grow(&chars->items, &chars->capacity, 1, error);
    if (ok)
        chars->count += vsnprintf(chars->items + chars->count, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return ok;
}
