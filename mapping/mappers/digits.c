/* The structured mappers, which are all one scheme.
 *
 * Each coordinate of the pattern's grid is written in digits of prime radix. The digits are dealt
 * to the dimensions of the slots, and read there as coordinates again. Writing and reading can be
 * reflected, as in a Gray code, so that a step in the pattern changes one digit by one.
 *
 * The result may be sheared: one dimension of the slots is turned round by an amount that rises
 * evenly along another, which spreads a seam over many links.
 *
 * The slots of a whole grid have its dimensions, after one for the slots of a host. Any others lie
 * along one line, in the network's order.
 */
#include <assert.h>
#include <math.h>

#include "base/random.h"
#include "mapping/mappers/mapper.h"
#include "mapping/mappers/rivals.h"
#include "mapping/shape.h"

enum {
    DIGIT_LIMIT = 24,
    AXIS_LIMIT = DIMENSION_LIMIT + 1,
    SHEAR_LIMIT = 9,
    PATIENCE = 8 /* fruitless changes per digit */
};

#define EFFORT 4e8        /* links crossed, over all the arrangements scored */
#define FABRIC_SHARE 0.02 /* of that, where `partition` does better */
#define SCORE_LIMIT 4000

typedef struct {
    int count;
    int radix[DIGIT_LIMIT],
        source[DIGIT_LIMIT]; /* by digit, least significant first in each dimension */
    int order[DIGIT_LIMIT];  /* the digits as read, least significant first */
    bool fold[AXIS_LIMIT], reflect_source[AXIS_LIMIT], reflect_target[AXIS_LIMIT];
    int shear, sheared, along; /* `sheared` turns by `shear` over the length of `along` */
} Arrangement;

typedef struct {
    Shape shape;
    int axes, side[AXIS_LIMIT]; /* of the slots */
    int *host_at;
    bool shears; /* they are a torus, and this search tries that */
} Frame;

static bool fills_grid(const Job *job) {
    for (int host = 0; host < job->network->hosts; host++)
        if (job->slots[host] != job->slots[0])
            return false;
    return job->network->grid.kind != GRID_NONE && job->slot_count == job->ranks;
}

static bool frame_create(const MappingProblem *problem, bool as_line, Frame *frame, Error *error) {
    const Job *job = problem->job;
    *frame = (Frame){.axes = 1, .side = {job->ranks}};
    if (!shape_find(problem->pattern, &frame->shape, error))
        return false;
    if (frame->shape.grid.kind == GRID_NONE)
        return FAIL_INPUT(error, "it needs a pattern that is a grid");
    frame->host_at = POOL_ARRAY(&frame->shape.pool, int, job->ranks);
    if (!pool_ready(&frame->shape.pool, error))
        return false;
    if (as_line || !fills_grid(job))
        return slots_in_network_order(job, frame->host_at, error);
    frame->side[0] = job->slots[0];
    for (int d = 0; d < job->network->grid.dimensions; d++)
        frame->side[frame->axes++] = job->network->grid.side[d];
    for (int slot = 0; slot < job->ranks; slot++)
        frame->host_at[slot] = slot / job->slots[0];
    return true;
}

/* Deals the digits to the slots' dimensions in turn. To `tile`, the first of those takes each digit
 * from the pattern's dimension in which the block is still shortest. Before a shear, each takes its
 * own dimension's digits first. */
static Arrangement arrange(const Frame *frame, bool reflect, bool tile) {
    const Grid *grid = &frame->shape.grid;
    Arrangement a = {0};
    int block[AXIS_LIMIT] = {0}, dealt = 0;
    bool used[DIGIT_LIMIT] = {0};
    for (int d = 0; d < grid->dimensions; d++) {
        block[d] = 1;
        for (int rest = grid->side[d], prime = 2; rest > 1; prime++)
            for (; rest % prime == 0; rest /= prime, a.count++) {
                a.radix[a.count] = prime;
                a.source[a.count] = d;
            }
    }
    for (int axis = 0; axis < AXIS_LIMIT; axis++)
        a.reflect_source[axis] = a.reflect_target[axis] = reflect;
    for (int axis = 0; axis < frame->axes; axis++) {
        for (int rest = frame->side[axis], best; rest > 1; rest /= a.radix[best]) {
            best = -1;
            for (int digit = 0; digit < a.count; digit++)
                if (!used[digit] && rest % a.radix[digit] == 0 &&
                    (best < 0 ||
                     (frame->shears && a.source[digit] == axis - 1 && a.source[best] != axis - 1) ||
                     (tile && axis == 0 && block[a.source[digit]] < block[a.source[best]])))
                    best = digit;
            if (best < 0)
                return a; /* not reached: both grids have the same prime factors */
            used[a.order[dealt++] = best] = true;
            block[a.source[best]] *= a.radix[best];
        }
    }
    return a;
}

static void place(const Frame *frame, const Arrangement *a, int ranks, int *placement) {
    const Grid *grid = &frame->shape.grid;
    for (int point = 0; point < ranks; point++) {
        int value[DIGIT_LIMIT] = {0}, at[AXIS_LIMIT] = {0}, slot = 0;
        for (int d = grid->dimensions - 1, digit = a->count - 1, stride = ranks; d >= 0; d--) {
            int size = grid->side[d], c = point / (stride /= size) % size;
            if (a->fold[d])
                c = 2 * c < size ? 2 * c : 2 * (size - 1 - c) + 1;
            for (; size > 1; digit--) {
                size /= a->radix[digit];
                value[digit] = c / size;
                c = a->reflect_source[d] && value[digit] % 2 ? size - 1 - c % size : c % size;
            }
        }
        for (int axis = 0, next = 0; axis < frame->axes; axis++) {
            int c = 0;
            for (int size = 1; size < frame->side[axis]; size *= a->radix[a->order[next++]]) {
                int digit = value[a->order[next]];
                c = digit * size + (a->reflect_target[axis] && digit % 2 ? size - 1 - c : c);
            }
            at[axis] = c;
        }
        at[a->sheared] += (int)((int64_t)at[a->along] * a->shear / frame->side[a->along]);
        for (int axis = frame->axes - 1; axis >= 0; axis--)
            slot = slot * frame->side[axis] + at[axis] % frame->side[axis];
        placement[frame->shape.rank_at[point]] = frame->host_at[slot];
    }
}

typedef enum { SNAKE, FOLDED, GRAY, TILE } Style;

static bool map_in_style(Style style, const MappingProblem *problem, Mapping *mapping,
                         Error *error) {
    Frame frame;
    bool ok = frame_create(problem, style == SNAKE, &frame, error);
    if (ok) {
        Arrangement arrangement = arrange(&frame, style == SNAKE || style == GRAY, style == TILE);
        for (int d = 0; d < frame.shape.grid.dimensions; d++)
            arrangement.fold[d] = style == FOLDED && grid_wraps(&frame.shape.grid, d);
        place(&frame, &arrangement, problem->job->ranks, mapping->placement);
    }
    shape_free(&frame.shape);
    return ok;
}

bool map_snake(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return map_in_style(SNAKE, problem, mapping, error);
}

bool map_folded(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return map_in_style(FOLDED, problem, mapping, error);
}

bool map_gray(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return map_in_style(GRAY, problem, mapping, error);
}

bool map_tile(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return map_in_style(TILE, problem, mapping, error);
}

/* Whether the digits, in the order read, still fill each dimension of the slots exactly. */
static bool fits(const Frame *frame, const Arrangement *a) {
    for (int axis = 0, next = 0; axis < frame->axes; axis++) {
        int size = 1;
        while (size < frame->side[axis])
            size *= a->radix[a->order[next++]];
        if (size != frame->side[axis])
            return false;
    }
    return true;
}

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

static int count_shears(const Frame *frame) {
    return frame->shears ? (frame->axes - 1) * (frame->axes - 2) * SHEAR_LIMIT : 0;
}

static Arrangement with_shear(const Frame *frame, Arrangement a, int number) {
    assert(frame->axes > 2); /* or there is no shear to number */
    int axes = frame->axes - 1, first = number % axes;
    a.sheared = 1 + first;
    a.along = 1 + (first + 1 + number / axes % (axes - 1)) % axes;
    a.shear = number / axes / (axes - 1);
    return a;
}

/* Swaps two digits as they are read or as they are written, moves one, or turns a switch. */
static Arrangement changed(const Frame *frame, Arrangement a, Random *random) {
    Arrangement before = a;
    int i = random_below(random, a.count), j = random_below(random, a.count),
        kind = random_below(random, frame->shears ? 12 : 10);
    bool *switches[] = {&a.fold[a.source[i]], &a.reflect_source[a.source[i]],
                        &a.reflect_target[random_below(random, frame->axes)]};
    if (kind < COUNT_OF(switches))
        *switches[kind] = !*switches[kind];
    else if (kind == 3 && a.source[i] == a.source[j] && a.radix[i] != a.radix[j])
        swap(&a.radix[i], &a.radix[j]);
    else if (kind >= 10)
        a = with_shear(frame, a, random_below(random, count_shears(frame)));
    else if (kind < 7)
        swap(&a.order[i], &a.order[j]);
    else
        for (int step = i < j ? 1 : -1; i != j; i += step)
            swap(&a.order[i], &a.order[i + step]);
    return fits(frame, &a) ? a : before;
}

/* Unlike the congestion itself, this falls with every busy link that is relieved. */
static double strain(const Network *network, const Loads *loads) {
    double total = 0;
    for (int direction = 0; direction < network_directions(network); direction++) {
        double load = loads->traffic[direction] / direction_weight(&network->graph, direction);
        total += load * load * load;
    }
    return total;
}

/* Climbs from the Gray code, from the tiling, and then from random arrangements. */
static bool climb(const MappingProblem *problem, const Frame *frame, Mapping *best, Mapping *trial,
                  Loads *loads, Error *error) {
    Random random = {problem->seed};
    Arrangement current = arrange(frame, !frame->shears, false);
    double least = INFINITY, budget = EFFORT * problem->effort;
    if (frame->axes == 1 && problem->job->network->switches > 0)
        budget *= FABRIC_SHARE;
    for (int scored = 0, idle = 0, restarts = 0;
         scored == 0 || (budget > 0 && scored < SCORE_LIMIT * problem->effort && current.count > 0);
         scored++) {
        if (idle > PATIENCE * current.count) {
            current = arrange(frame, !frame->shears, ++restarts % 2);
            for (int i = 0; restarts > 1 && i < current.count; i++)
                current = changed(frame, current, &random);
            least = INFINITY;
        }
        Arrangement next = scored < count_shears(frame) ? with_shear(frame, current, scored)
                           : isinf(least)               ? current
                                                        : changed(frame, current, &random);
        place(frame, &next, problem->job->ranks, trial->placement);
        if (!mapping_score(problem, trial, loads, error))
            return false;
        budget -= (double)loads->crossed + 10 * (double)problem->pattern->arcs.count +
                  network_directions(problem->job->network);
        double value = strain(problem->job->network, loads);
        idle = value < least ? 0 : idle + 1;
        if (value <= least)
            current = next;
        least = fmin(least, value);
        if (scored == 0 || mapping_beats(trial, best))
            mapping_copy(problem, trial, best);
        if (!problem_goes_on(problem, "split", best->congestion))
            break;
    }
    return true;
}

static bool climb_as_rival(const MappingProblem *whole, int index, const void *context,
                           Mapping *mapping, Error *error) {
    (void)context;
    MappingProblem own = rival_problem(whole, index), *problem = &own;
    Frame frame;
    Mapping trial = {0};
    Loads loads = {0};
    bool ok = frame_create(problem, false, &frame, error) &&
              mapping_create(problem, &trial, error) &&
              loads_create(problem->job->network, &loads, error);
    trial.mapper = mapping->mapper;
    frame.shears = index % 2 && frame.axes > 2 && problem->job->network->grid.kind == GRID_TORUS;
    ok = ok && climb(problem, &frame, mapping, &trial, &loads, error);
    loads_free(&loads);
    mapping_free(&trial);
    shape_free(&frame.shape);
    return ok;
}

bool map_split(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return rivals_run(problem, rivals_for_effort(problem), climb_as_rival, NULL, mapping, error);
}
