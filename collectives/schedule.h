/* A schedule is data: who sends which bytes to whom, in which round. The same schedule is
 * checked, routed, predicted and run. */
#pragma once

#include "base/memory.h"

enum { ALL_RANKS = -1, TRANSFER_LIMIT = 1 << 25 };

typedef struct {
    int round, from, to;
    int64_t offset, length;
} Transfer;

/* The whole of a schedule, or one rank's part: the transfers that it sends or receives. */
typedef struct {
    int ranks;
    int only; /* that rank, or ALL_RANKS */
    int rounds;
    int limit;          /* on the number of transfers */
    int links;          /* that a rank is meant to keep busy at once; each gets a pacing window */
    bool shares_memory; /* transfers inside a host should go through shared memory */
    VECTOR(Transfer) transfers; /* by round, once finished */
    Error error;                /* the first thing that went wrong while building */
} Schedule;

static inline Schedule schedule_begin(int ranks, int only) {
    return (Schedule){.ranks = ranks, .only = only, .limit = TRANSFER_LIMIT, .links = 1};
}

/* Whether transfers between these ranks are kept. An algorithm may skip those that are not. */
static inline bool schedule_wants(const Schedule *schedule, int from, int to) {
    return schedule->error.kind == ERROR_NONE &&
           (schedule->only == ALL_RANKS || schedule->only == from || schedule->only == to);
}

/* Adds a transfer, in any order. One of no bytes is dropped. schedule_finish reports failures. */
void schedule_add(Schedule *schedule, int round, int from, int to, int64_t offset, int64_t length);

/* Fails the schedule at once, rather than after filling memory, if the whole of it is wanted and
 * would have too many transfers. */
bool schedule_has_room(Schedule *schedule, double transfers);

/* Makes every transfer go the other way, last round first. A part's rounds keep their order, but
 * not the numbers that they have in the whole. Finish the schedule afterwards. */
void schedule_reverse(Schedule *schedule);

/* Sorts by round, keeping the order within a round. On failure it frees the schedule. */
bool schedule_finish(Schedule *schedule, Error *error);
void schedule_free(Schedule *schedule);

/* The transfers of each rank, as indices in schedule order: those of rank r are
 * index[first[r]] up to index[first[r + 1]]. */
typedef struct {
    int *first, *index;
} ByRank;

/* Both live in the pool; check the pool before use. */
ByRank schedule_sends(const Schedule *schedule, Pool *pool);
ByRank schedule_receives(const Schedule *schedule, Pool *pool);

/* The index after the last transfer in the same round as transfer `first`. */
int schedule_round_end(const Schedule *schedule, int first);
