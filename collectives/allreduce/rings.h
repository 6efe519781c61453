/* An allgather round one ring of ranks, in pieces, one way or both. */
#pragma once

#include "collectives/blocks.h"

typedef struct {
    int size;
    const int *ranks; /* by position */

    /* A piece then goes half-way round in each direction, in half the steps. The position opposite
     * its start gets half of it from each side. */
    bool is_two_way;

    int pieces; /* that each position starts with */
    Span (*piece)(const void *cargo, int position, int index);
    const void *cargo;

    /* One piece moves in each beat. With one port, the two ways take a round each. */
    int64_t first_round;
    int rounds_per_beat;
} Ring;

static inline int ring_ways(const Ring *ring) {
    return ring->is_two_way && ring->size > 2 ? 2 : 1;
}

static inline int64_t ring_beats(const Ring *ring) {
    return (int64_t)(ring_ways(ring) == 2 ? ring->size / 2 : ring->size - 1) * ring->pieces;
}

void ring_add(const Collective *collective, const Ring *ring, Schedule *schedule);

/* How many segments to cut a block into. Every link of a ring is busy from the start, so a few are
 * enough: one is on the wire while the other is combined and passed on. */
int ring_segments(const Collective *collective, int64_t length);

/* For the schedule's `links`. Between hosts that are linked to each other a ring paces itself, as a
 * rank passes on what it has just received. Receipts would queue behind the other way's data. */
static inline int ring_links(const Collective *collective) {
    return collective->network->switches == 0 ? UNPACED : 1;
}
