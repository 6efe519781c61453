/* Checked allocation: pools of blocks that are freed together, and arrays that grow. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A zeroed Pool is empty and ready. Take all that you need, then ask pool_ready once. */
typedef struct {
    struct PoolBlock *newest;
    bool failed;
} Pool;

/* `count` zeroed items, or NULL, which marks the pool as failed. */
void *pool_take(Pool *pool, int64_t count, size_t item_size);
#define POOL_ARRAY(pool, Type, count) ((Type *)pool_take(pool, count, sizeof(Type)))

/* `count` ints that all hold `value`. */
int *pool_ints(Pool *pool, int64_t count, int value);
void *pool_copy(Pool *pool, const void *items, int64_t count, size_t item_size);
char *pool_format(Pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);

/* True if every request was met. Otherwise frees the pool and sets the error. */
bool pool_ready(Pool *pool, Error *error);
void pool_free(Pool *pool);

/* A growing array. Zero it to start, and free(vector.items) to finish. */
#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */          \
        int64_t count, capacity;                                                                   \
    }

/* An expression that appends a value, and is false if memory ran out. */
#define VECTOR_PUSH(vector, error, ...)                                                            \
    (((vector)->count < (vector)->capacity ||                                                      \
      vector_grow(&(vector)->items, &(vector)->capacity, sizeof((vector)->items[0]), error)) &&    \
     ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count++, true))

bool vector_grow(void *items_address, int64_t *capacity, size_t item_size, Error *error);

typedef VECTOR(int) IntVector;
typedef VECTOR(char) CharVector;

/* Appends bytes, and keeps a NUL after the last, outside the count. */
bool chars_append(CharVector *chars, const void *bytes, int64_t length, Error *error);
bool chars_print(CharVector *chars, Error *error, const char *format, ...) PRINTF_LIKE(3, 4);

/* qsort that also accepts an empty array with no storage. */
void sort_items(void *items, int64_t count, size_t item_size,
                int (*compare)(const void *, const void *));

void sort_reals(double *items, int64_t count);

/* Writes 0..count-1 to `order`, by rising key; equal keys keep their order. */
bool sort_by_key(const double *key, int count, int *order, Error *error);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
