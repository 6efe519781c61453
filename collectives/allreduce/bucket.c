/* The bucket algorithm for tori (Jain and Sabharwal; Sack and Gropp): ring allgathers along one
 * dimension after another, each passing on all that the earlier ones brought.
 *
 * Every block is cut into a share for each dimension. Each share starts in its own dimension, and
 * every ring runs both ways. So on a torus with equal sides every link is busy throughout, and
 * carries just its part of what a host lacks, which is the limit.
 *
 * A share numbers the hosts with its first dimension as the lowest digit. Whatever a host holds is
 * then a run of those numbers: a bundle. An allreduce may lay its blocks out in that order, and so
 * sends a bundle as one stretch. The other two send it block by block. */
#include "collectives/allreduce/allreduce.h"
#include "collectives/allreduce/box.h"
#include "collectives/allreduce/rings.h"

typedef struct {
    const Collective *collective;
    const Box *box;
    int share;
    int held;     /* blocks in a bundle */
    int first;    /* the number of the first block on the ring at hand */
    int segments; /* of each stretch */
    bool is_one_stretch;
} Cargo;

static int dimension_of(const Cargo *cargo, int stage) {
    return (cargo->share + stage) % cargo->box->grid.dimensions;
}

/* The share's numbers are the box's own with their digits rotated. */
static int rank_numbered(const Cargo *cargo, int number) {
    int low = grid_stride(&cargo->box->grid, cargo->share), high = cargo->collective->ranks / low;
    return cargo->box->rank_at[number % high * low + number / high];
}

static int number_of(const Cargo *cargo, int rank) {
    int low = grid_stride(&cargo->box->grid, cargo->share), point = cargo->box->point_of[rank];
    return point % low * (cargo->collective->ranks / low) + point / low;
}

static Span piece_of(const void *context, int position, int index) {
    const Cargo *cargo = context;
    const Collective *collective = cargo->collective;
    int shares = cargo->box->grid.dimensions, number = cargo->first + position * cargo->held;
    Span stretch;
    if (cargo->is_one_stretch) {
        Span share = span_part((Span){0, collective->count}, shares, cargo->share);
        stretch = (Span){span_part(share, collective->ranks, number).start,
                         span_part(share, collective->ranks, number + cargo->held - 1).end};
    } else {
        int block = rank_numbered(cargo, number + index / cargo->segments);
        stretch = span_part(block_span(collective, block, block + 1), shares, cargo->share);
    }
    return span_part(stretch, cargo->segments, index % cargo->segments);
}

/* Adds the ring of the host with this number, which `ranks` has room for. */
static void add_ring(Cargo cargo, Ring ring, int number, int *ranks, Schedule *schedule) {
    cargo.first = number - number % (cargo.held * ring.size);
    for (int position = 0; position < ring.size; position++)
        ranks[position] =
            rank_numbered(&cargo, cargo.first + position * cargo.held + number % cargo.held);
    ring.ranks = ranks;
    ring.cargo = &cargo;
    ring_add(cargo.collective, &ring, schedule);
}

static void add_share(Cargo cargo, int ways, int *ranks, Schedule *schedule) {
    const Collective *collective = cargo.collective;
    const Grid *grid = &cargo.box->grid;
    bool has_one_port = collective->ports == PORTS_ONE;
    int64_t length = divide_up(longest_block(collective), grid->dimensions);
    Ring ring = {.is_two_way = true,
                 .piece = piece_of,
                 .first_round = has_one_port ? cargo.share * ways : 0,
                 .rounds_per_beat = has_one_port ? grid->dimensions * ways : 1};
    for (int stage = 0; stage < grid->dimensions; stage++) {
        int stretches = cargo.is_one_stretch ? 1 : cargo.held;
        cargo.segments = ring_segments(collective, length * (cargo.held / stretches));
        ring.size = grid->side[dimension_of(&cargo, stage)];
        ring.pieces = (int)min_int64((int64_t)stretches * cargo.segments, TRANSFER_LIMIT);
        if (schedule->only != ALL_RANKS)
            add_ring(cargo, ring, number_of(&cargo, schedule->only), ranks, schedule);
        for (int number = 0; schedule->only == ALL_RANKS && number < collective->ranks; number++)
            if (number / cargo.held % ring.size == 0)
                add_ring(cargo, ring, number, ranks, schedule);
        ring.first_round += ring_beats(&ring) * ring.rounds_per_beat;
        cargo.held *= ring.size;
    }
}

void gather_bucket(const Collective *collective, Schedule *schedule) {
    Pool pool = {0};
    Box box;
    int *ranks = POOL_ARRAY(&pool, int, collective->ranks);
    if (!box_create(collective, &pool, &box, &schedule->error))
        return;
    int shares = box.grid.dimensions, ways = collective->ranks > 1 << shares ? 2 : 1;
    for (int share = 0; share < shares; share++)
        add_share((Cargo){collective, &box, share, 1, .is_one_stretch = is_allreduce(collective)},
                  ways, ranks, schedule);
    schedule->links = ring_links(collective);
    pool_free(&pool);
}
