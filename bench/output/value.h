/* The values that results are made of: a JSON-shaped tree in which a missing figure has a reason.
 *
 * Building needs no checks. If memory runs out the pool is marked, later calls do nothing, and
 * writing the results fails. Keys are kept by pointer, and texts are copied. */
#pragma once

#include "base/names.h"

typedef enum {
    VALUE_MISSING,
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_SIZE,
    VALUE_REAL,
    VALUE_TEXT, /* the scalars */
    VALUE_MATRIX,
    VALUE_LIST,
    VALUE_OBJECT,
} ValueKind;

#define MATRIX_NULL INT64_MIN /* a cell with no value */

/* Rows of integers, held compactly. With no headers it is one flat list. */
typedef struct {
    const char *const *headers;
    int columns;
    int64_t rows, *cells;
} Matrix;

typedef struct Value {
    ValueKind kind;
    const char *key; /* NULL in a list */
    struct Value *next;
    union {
        int64_t integer;
        double real;
        const char *text; /* of a missing value: why, or NULL if it just does not apply */
        Matrix *matrix;
        struct {
            struct Value *first, *last;
            Pool *pool;
        };
    };
} Value;

Value *value_root(Pool *pool, ValueKind kind);
Value *put_object(Value *parent, const char *key);
Value *put_list(Value *parent, const char *key);
void put_bool(Value *parent, const char *key, bool truth);
void put_integer(Value *parent, const char *key, int64_t number);
void put_size(Value *parent, const char *key, int64_t bytes);
void put_real(Value *parent, const char *key, double number);
void put_text(Value *parent, const char *key, const char *text);
void put_missing(Value *parent, const char *key, const char *reason);

/* The number, unless there is a reason why it is missing. */
void put_figure(Value *parent, const char *key, double number, const char *reason);

/* NaN stands for a figure that does not apply. */
void put_optional(Value *parent, const char *key, double number);

/* Returns the cells to fill, row by row, or NULL. */
int64_t *put_matrix(Value *parent, const char *key, const char *const *headers, int columns,
                    int64_t rows);

/* Shares a value of a tree that lives as long as this one. NULL gives a missing value. */
void put_value(Value *parent, const char *key, const Value *value);

/* NULL, NaN and "" stand for a member that is absent or of another kind. `object` may be either
 * too. */
const Value *value_find(const Value *object, const char *key);
double value_number(const Value *object, const char *key);
const char *value_text(const Value *object, const char *key);
double value_as_number(const Value *value);
const Value *value_first(const Value *list);

static inline bool value_is_scalar(const Value *value) {
    return value->kind < VALUE_MATRIX;
}
