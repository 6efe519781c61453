/* A pipelined ring through the hosts in the network's order, so that it enters each switch once.
 * Each host takes in only what it lacks, which on a switched network is the limit. Where hosts are
 * linked to each other, sending both ways halves the time. */
#include "collectives/allreduce/allreduce.h"
#include "collectives/allreduce/box.h"
#include "collectives/allreduce/rings.h"

typedef struct {
    const Collective *collective;
    const int *ranks;
    int segments;
} Cargo;

static Span segment_of(const void *context, int position, int index) {
    const Cargo *cargo = context;
    int block = cargo->ranks[position];
    return span_part(block_span(cargo->collective, block, block + 1), cargo->segments, index);
}

static void through_network(const Collective *collective, bool is_two_way, Schedule *schedule) {
    Pool pool = {0};
    Box line;
    if (!box_create_line(collective, &pool, &line, &schedule->error))
        return;
    Cargo cargo = {collective, line.rank_at, ring_segments(collective, longest_block(collective))};
    Ring ring = {collective->ranks, line.rank_at, is_two_way,
                 cargo.segments,    segment_of,   .cargo = &cargo};
    ring.rounds_per_beat = collective->ports == PORTS_ONE ? ring_ways(&ring) : 1;
    schedule->links = ring_links(collective);
    ring_add(collective, &ring, schedule);
    pool_free(&pool);
}

void gather_host_ring(const Collective *collective, Schedule *schedule) {
    through_network(collective, false, schedule);
}

void gather_two_way_ring(const Collective *collective, Schedule *schedule) {
    through_network(collective, true, schedule);
}
