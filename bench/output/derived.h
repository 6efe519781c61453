/* Cells that only the table has, made from a row's own. */
#pragma once

#include "bench/output/value.h"

#define MARK_COLUMN ""      /* * for the fastest at a size, and ~ for one tied with it */
#define SPREAD_COLUMN "+-%" /* half of the median's interval */
#define VIA_COLUMN "via"    /* an exchange's communicator and method */

typedef struct {
    Value value;
    Label text;
} DerivedCell;

/* What the table shows for this key, or NULL. It may live in `room`. */
const Value *table_cell(const Value *row, const char *key, DerivedCell *room);
