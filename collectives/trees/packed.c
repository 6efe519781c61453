#include "collectives/trees/packed.h"

#include <math.h>
#include <string.h>

#include "collectives/blocks.h"
#include "collectives/trees/timetable.h"

enum { HOST_LIMIT = 1024 }; /* every rank works out the trees of all hosts */

/* The moves of one step. With one port they take several rounds, at most 64. */
typedef struct {
    const Move *moves;
    int count, rounds;
    uint8_t *round;                /* by move */
    uint64_t *sending, *receiving; /* by host: a bit for each round */
} Batch;

/* Takes as many of the next moves as it can, each in the first round that is free at both ends. */
static void fill_batch(const Grove *grove, Ports ports, const Move *end, Batch *batch) {
    memset(batch->sending, 0, (size_t)grove->hosts * sizeof *batch->sending);
    memset(batch->receiving, 0, (size_t)grove->hosts * sizeof *batch->receiving);
    batch->count = batch->rounds = 0;
    for (const Move *move = batch->moves; move < end && move->step == batch->moves->step; move++) {
        int direction = move_direction(grove, *move);
        uint64_t *sending = &batch->sending[direction_tail(&grove->pairs->graph, direction)],
                 *receiving = &batch->receiving[direction_head(&grove->pairs->graph, direction)];
        uint64_t open = ports == PORTS_ALL ? 1 : ~(*sending | *receiving);
        if (open == 0)
            return;
        int round = __builtin_ctzll(open);
        *sending |= (uint64_t)1 << round;
        *receiving |= (uint64_t)1 << round;
        batch->round[batch->count++] = (uint8_t)round;
        batch->rounds = max_int(batch->rounds, round + 1);
    }
}

/* Each segment takes the batch's rounds once. */
static void put_batch(const Grove *grove, const Batch *batch, int64_t first, Schedule *schedule) {
    for (int i = 0; i < batch->count; i++) {
        Move move = batch->moves[i];
        const Piece *piece = &grove->pieces[move.piece];
        int direction = move_direction(grove, move);
        Transfer t = {.from = direction_tail(&grove->pairs->graph, direction),
                      .to = direction_head(&grove->pairs->graph, direction),
                      .action = move.is_upward ? ACTION_COMBINE : ACTION_COPY};
        for (int s = 0; s < grove->segments && schedule_wants(schedule, t.from, t.to); s++) {
            int64_t start = part_start(piece->length, grove->segments, s);
            t.round = (int)min_int64(first + (int64_t)s * batch->rounds + batch->round[i],
                                     TRANSFER_LIMIT);
            t.source = t.target = piece->offset + start;
            t.length = part_start(piece->length, grove->segments, s + 1) - start;
            schedule_put(schedule, t);
        }
    }
}

/* Where every pair has a link to itself, the links keep the timetable's order. Receipts would only
 * queue behind the data that come the other way. `sends` is by host, and holds zeros. */
static int links_to_pace(const Grove *grove, const Timetable *timetable, int *sends) {
    const Pairs *pairs = grove->pairs;
    int most = 0;
    bool shares_links = false;
    for (const Move *move = timetable->moves; move < timetable->moves + timetable->count; move++) {
        int direction = move_direction(grove, *move);
        most = max_int(most, ++sends[direction_tail(&pairs->graph, direction)]);
        shares_links |= pairs->first_use[direction + 1] - pairs->first_use[direction] > 1;
    }
    return shares_links ? (int)ceil(most / timetable->time) : UNPACED;
}

static void put_timetable(const Collective *collective, const Grove *grove,
                          const Timetable *timetable, Schedule *schedule) {
    Pool pool = {0};
    int *sends = POOL_ARRAY(&pool, int, grove->hosts);
    Batch batch = {.moves = timetable->moves,
                   .round = POOL_ARRAY(&pool, uint8_t, timetable->count),
                   .sending = POOL_ARRAY(&pool, uint64_t, grove->hosts),
                   .receiving = POOL_ARRAY(&pool, uint64_t, grove->hosts)};
    if (!pool_ready(&pool, &schedule->error))
        return;
    const Move *end = timetable->moves + timetable->count;
    for (int64_t round = 0; batch.moves < end; batch.moves += batch.count) {
        fill_batch(grove, collective->ports, end, &batch);
        put_batch(grove, &batch, round, schedule);
        round += (int64_t)batch.rounds * grove->segments;
    }
    schedule->links = links_to_pace(grove, timetable, sends);
    pool_free(&pool);
}

static double transfers_of(const Grove *grove) {
    return (double)grove->count * grove->segments * (grove->hosts - 1) *
           (grove->combines + grove->spreads);
}

void build_packed_trees(const Collective *collective, Schedule *schedule) {
    Error *error = &schedule->error;
    if (collective->ranks == 1 || block_start(collective, collective->ranks) == 0)
        return;
    if (collective->ranks > HOST_LIMIT) {
        error_set(error, ERROR_INPUT, "it packs trees for at most %d hosts, and the job has %d",
                  HOST_LIMIT, collective->ranks);
        return;
    }
    Pairs pairs;
    Grove grove = {0};
    Timetable timetable = {0};
    if (pairs_create(collective, &pairs, error) &&
        grove_create(collective, &pairs, &grove, error) &&
        schedule_has_room(schedule, transfers_of(&grove)) &&
        grove_pack(collective, &grove, error) && timetable_create(&grove, &timetable, error))
        put_timetable(collective, &grove, &timetable, schedule);
    timetable_free(&timetable);
    grove_free(&grove);
    pairs_free(&pairs);
}
