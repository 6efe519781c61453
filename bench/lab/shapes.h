/* Tells from its messages which algorithm a program is. */
#pragma once

#include "base/names.h"

enum { TRACED_RANK_LIMIT = 256 };

typedef struct {
    double bytes, messages;
} Sent;

/* The broadcasts that these messages are, by [sender][receiver], between blanks: flat, binomial,
 * ring or divide. `times` is its time in units of one message's. */
Label broadcast_shapes(const Sent *sent, int ranks, int root, double size, double times);

/* Whether every rank sends one edge to each of four others. */
bool is_halo_shape(const Sent *sent, int ranks, double size);
