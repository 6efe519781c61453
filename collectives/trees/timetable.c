/* List scheduling: in order of urgency, each move takes the first step in which its piece is there
 * and its whole route has room. A move is as urgent as the longest chain of moves that wait for it.
 *
 * In an allreduce that would send all pieces up before any comes down, and a link that mostly
 * carries one of the two would idle through the other. So there the pieces are staggered. */
#include "collectives/trees/timetable.h"

#include <math.h>
#include <string.h>

enum {
    PAGE = 64,          /* steps */
    WHOLE = 1 << 14,    /* of a link's step */
    FULL = WHOLE - 400, /* so that a piece that is a little short still fills one */
    MOST_STEPS = 2048,  /* for the busiest link; beyond that, steps grow longer */
};

static const double LEADS[] = {0.05, 0.3};
#define NEAR_ENOUGH 1.04 /* to the busiest link's load, for no other lead to be tried */

typedef struct {
    uint64_t full; /* a bit for each step */
    uint16_t used[PAGE];
} Page;

typedef struct {
    const Grove *grove;
    double step_time;
    VECTOR(Page) pages; /* the first of every link, then the second, and so on */
    int *ready;         /* [piece][host]: the first step in which it can send the piece */
    int steps;
} Diary;

/* Lists the moves, with the longest chain that each begins in place of its step. */
static void list_moves(const Grove *grove, int stagger, int *depth, int *height, Move *move) {
    for (int p = 0; p < grove->count; p++) {
        const Piece *piece = &grove->pieces[p];
        memset(height, 0, (size_t)grove->hosts * sizeof *height);
        for (int i = grove->hosts - 1; i > 0; i--) {
            int host = piece->order[i], parent = piece_parent(grove, piece, host);
            height[parent] = max_int(height[parent], height[host] + 1);
        }
        int lead = (int)((int64_t)stagger * (grove->count - 1 - p) / grove->count);
        depth[piece->root] = lead + (grove->spreads ? height[piece->root] : 0);
        for (int i = 1; i < grove->hosts; i++) {
            int host = piece->order[i];
            depth[host] = depth[piece_parent(grove, piece, host)] + 1;
            if (grove->combines)
                *move++ = (Move){p, depth[host], (int16_t)host, true};
            if (grove->spreads)
                *move++ = (Move){p, lead + height[host] + 1, (int16_t)host, false};
        }
    }
}

/* A stable counting sort by step, all of which are below `steps`. */
static bool sort_moves(const Move *moves, int count, int steps, bool is_falling, Move *sorted,
                       Error *error) {
    Pool pool = {0};
    int *place = POOL_ARRAY(&pool, int, steps);
    if (!pool_ready(&pool, error))
        return false;
    for (int i = 0; i < count; i++)
        place[moves[i].step]++;
    for (int i = 0, before = 0; i < steps; i++) {
        int *first = &place[is_falling ? steps - 1 - i : i], size = *first;
        *first = before;
        before += size;
    }
    for (int i = 0; i < count; i++)
        sorted[place[moves[i].step]++] = moves[i];
    pool_free(&pool);
    return true;
}

static int64_t page_index(const Diary *d, int link, int step) {
    return step / PAGE * d->grove->pairs->directions.count + link;
}

static int first_free_step(const Diary *d, int direction, int step) {
    for (;; step += PAGE - step % PAGE) {
        uint64_t full = 0;
        FOR_EACH_USE (use, d->grove->pairs, direction)
            if (d->pages.items && page_index(d, use->link, step) < d->pages.count)
                full |= d->pages.items[page_index(d, use->link, step)].full;
        uint64_t open = ~full >> step % PAGE;
        if (open != 0)
            return step + __builtin_ctzll(open);
    }
}

/* What does not fit the step spills into later ones. Raises `end` to the step after the last. */
static bool book(Diary *d, int link, int step, double time, int *end, Error *error) {
    int64_t left = (int64_t)(WHOLE * time / d->step_time);
    do {
        while (!d->pages.items || d->pages.count <= page_index(d, link, step))
            if (!VECTOR_PUSH(&d->pages, error, (Page){0}))
                return false;
        Page *page = &d->pages.items[page_index(d, link, step)];
        uint16_t *used = &page->used[step % PAGE];
        int64_t taken = min_int64(left, WHOLE - *used);
        *used = (uint16_t)(*used + taken);
        page->full |= (uint64_t)(*used >= FULL) << step % PAGE;
        left -= taken;
        *end = max_int(*end, ++step);
    } while (left > WHOLE - FULL);
    return true;
}

static bool place_move(Diary *d, Move *move, Error *error) {
    const Grove *grove = d->grove;
    int direction = move_direction(grove, *move);
    int *ready = d->ready + (int64_t)move->piece * grove->hosts;
    move->step =
        first_free_step(d, direction, ready[direction_tail(&grove->pairs->graph, direction)]);
    int *end = &ready[direction_head(&grove->pairs->graph, direction)];
    *end = max_int(*end, move->step + 1);
    FOR_EACH_USE (use, grove->pairs, direction)
        if (!book(d, use->link, move->step, use->time * grove->pieces[move->piece].weight, end,
                  error))
            return false;
    d->steps = max_int(d->steps, *end);
    return true;
}

/* The first piece is ahead of the last by `lead`, as a share of the whole time. */
static bool create_with(const Grove *grove, double lead, Timetable *timetable, Error *error) {
    int count = grove->count * (grove->hosts - 1) * (grove->combines + grove->spreads);
    *timetable = (Timetable){.count = count};
    Move *moves = timetable->moves = POOL_ARRAY(&timetable->pool, Move, count);
    Pool pool = {0};
    Move *by_urgency = POOL_ARRAY(&pool, Move, count);
    int *depth = POOL_ARRAY(&pool, int, grove->hosts),
        *height = POOL_ARRAY(&pool, int, grove->hosts);
    Diary d = {.grove = grove,
               .step_time = fmax(1, grove->load / MOST_STEPS),
               .ready = POOL_ARRAY(&pool, int, (int64_t)grove->count * grove->hosts)};
    bool ok = pool_ready(&timetable->pool, error) && pool_ready(&pool, error);
    int stagger = (int)(lead * grove->load / d.step_time);
    if (ok)
        list_moves(grove, stagger, depth, height, moves);
    ok = ok && sort_moves(moves, count, 2 * grove->hosts + stagger, true, by_urgency, error);
    for (int i = 0; ok && i < count; i++)
        ok = place_move(&d, &by_urgency[i], error);
    ok = ok && sort_moves(by_urgency, count, d.steps, false, moves, error);
    timetable->time = d.steps * d.step_time;
    free(d.pages.items);
    pool_free(&pool);
    return ok;
}

bool timetable_create(const Grove *grove, Timetable *timetable, Error *error) {
    bool ok = create_with(grove, 0, timetable, error);
    for (int i = 0; ok && grove->combines && grove->spreads && i < COUNT_OF(LEADS) &&
                    timetable->time > NEAR_ENOUGH * grove->load;
         i++) {
        Timetable other;
        ok = create_with(grove, LEADS[i], &other, error);
        bool is_better = ok && other.time < timetable->time;
        timetable_free(is_better ? timetable : &other);
        if (is_better)
            *timetable = other;
    }
    return ok;
}

void timetable_free(Timetable *timetable) {
    pool_free(&timetable->pool);
}
