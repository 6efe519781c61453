#include "bench/output/value.h"

#include <math.h>
#include <string.h>

Value *value_root(Pool *pool, ValueKind kind) {
    return pool_copy(pool, &(Value){.kind = kind, .pool = pool}, 1, sizeof(Value));
}

static Value *put(Value *parent, const char *key, Value value) {
    value.key = key;
    Value *child = parent ? pool_copy(parent->pool, &value, 1, sizeof value) : NULL;
    if (child) {
        *(parent->last ? &parent->last->next : &parent->first) = child;
        parent->last = child;
    }
    return child;
}

Value *put_object(Value *parent, const char *key) {
    return parent ? put(parent, key, (Value){.kind = VALUE_OBJECT, .pool = parent->pool}) : NULL;
}

Value *put_list(Value *parent, const char *key) {
    return parent ? put(parent, key, (Value){.kind = VALUE_LIST, .pool = parent->pool}) : NULL;
}

void put_bool(Value *parent, const char *key, bool truth) {
    put(parent, key, (Value){.kind = VALUE_BOOL, .integer = truth});
}

void put_integer(Value *parent, const char *key, int64_t number) {
    put(parent, key, (Value){.kind = VALUE_INTEGER, .integer = number});
}

void put_size(Value *parent, const char *key, int64_t bytes) {
    put(parent, key, (Value){.kind = VALUE_SIZE, .integer = bytes});
}

void put_real(Value *parent, const char *key, double number) {
    if (isfinite(number))
        put(parent, key, (Value){.kind = VALUE_REAL, .real = number});
    else
        put_missing(parent, key, "not a finite number");
}

static void put_copy(Value *parent, const char *key, ValueKind kind, const char *text) {
    if (parent)
        put(parent, key,
            (Value){.kind = kind, .text = text ? pool_format(parent->pool, "%s", text) : NULL});
}

void put_text(Value *parent, const char *key, const char *text) {
    put_copy(parent, key, text ? VALUE_TEXT : VALUE_MISSING, text);
}

void put_missing(Value *parent, const char *key, const char *reason) {
    put_copy(parent, key, VALUE_MISSING, reason);
}

void put_figure(Value *parent, const char *key, double number, const char *reason) {
    if (reason)
        put_missing(parent, key, reason);
    else
        put_real(parent, key, number);
}

void put_optional(Value *parent, const char *key, double number) {
    if (isnan(number))
        put_missing(parent, key, NULL);
    else
        put_real(parent, key, number);
}

int64_t *put_matrix(Value *parent, const char *key, const char *const *headers, int columns,
                    int64_t rows) {
    if (!parent)
        return NULL;
    Matrix matrix = {headers, columns, rows, POOL_ARRAY(parent->pool, int64_t, rows * columns)};
    put(parent, key,
        (Value){.kind = VALUE_MATRIX,
                .matrix = pool_copy(parent->pool, &matrix, 1, sizeof matrix)});
    return matrix.cells;
}

const Value *value_find(const Value *object, const char *key) {
    const Value *member = object && object->kind == VALUE_OBJECT ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0)
        member = member->next;
    return member;
}

void put_value(Value *parent, const char *key, const Value *value) {
    Value shared = value ? *value : (Value){0};
    shared.next = NULL;
    put(parent, key, shared);
}

double value_as_number(const Value *value) {
    if (!value || value->kind == VALUE_MISSING || value->kind >= VALUE_TEXT)
        return NAN;
    return value->kind == VALUE_REAL ? value->real : (double)value->integer;
}

double value_number(const Value *object, const char *key) {
    return value_as_number(value_find(object, key));
}

const char *value_text(const Value *object, const char *key) {
    const Value *member = value_find(object, key);
    return member && member->kind == VALUE_TEXT && member->text ? member->text : "";
}

const Value *value_first(const Value *list) {
    return list && list->kind == VALUE_LIST ? list->first : NULL;
}
