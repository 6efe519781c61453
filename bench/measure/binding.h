/* The adapter for hwloc's view of where this process may run. */
#pragma once

#include "base/names.h"

enum { MASK_WORDS = 128 };

typedef struct {
    unsigned long mask[MASK_WORDS]; /* its processors; none if this system cannot tell */
    Label list;                     /* the same, as in "0-3,8" */
    int numa;                       /* the NUMA node that holds them all, or -1 */
    bool is_free;                   /* it may run on every core, and there are several */
} Binding;

Binding binding_read(void);

/* Binds this process to core `index` of `count`, which are spread evenly over those in `mask`. */
bool binding_set(const unsigned long *mask, int index, int count, Error *error);
