/* A schedule is data: who sends which elements to whom, in which round. The same schedule is
 * checked, routed, predicted and run.
 *
 * A message carries what its source held at the start of its round. The round's transfers then
 * take effect in schedule order, so a reduction gives the same bits every time. A transfer from a
 * rank to itself is no message: it reads its source when its turn comes. */
#pragma once

#include "base/memory.h"

enum { ALL_RANKS = -1, TRANSFER_LIMIT = 1 << 25 };

/* As a schedule's `links`: so many windows that no send ever waits for a receipt. */
enum { UNPACED = 1 << 20 };

typedef enum {
    BUFFER_RESULT,
    BUFFER_INPUT,   /* is never written */
    BUFFER_SCRATCH, /* as long as the schedule needs */
    BUFFERS
} Buffer;

typedef enum {
    ACTION_COPY,
    ACTION_COMBINE, /* target = source op target, as in MPI_Reduce_local */
} Action;

/* Offsets and the length count elements. */
typedef struct {
    int round, from, to;
    uint8_t action, source_buffer, target_buffer;
    int64_t source, target, length;
} Transfer;

static inline bool is_message(const Transfer *transfer) {
    return transfer->from != transfer->to;
}

/* A rank's buffers lie in one space of addresses, far enough apart never to meet. */
enum { ADDRESS_BITS = 48 };

static inline int64_t address_of(Buffer buffer, int64_t offset) {
    return ((int64_t)buffer << ADDRESS_BITS) + offset;
}

static inline int64_t offset_of(int64_t address) {
    return address & (((int64_t)1 << ADDRESS_BITS) - 1);
}

static inline int64_t source_address(const Transfer *transfer) {
    return address_of(transfer->source_buffer, transfer->source);
}

static inline int64_t target_address(const Transfer *transfer) {
    return address_of(transfer->target_buffer, transfer->target);
}

/* The whole of a schedule, or one rank's part: the transfers that it sends or receives. A part's
 * rounds keep their order, but need not have the numbers that they have in the whole. */
typedef struct {
    int ranks;
    int only; /* that rank, or ALL_RANKS */
    int rounds;
    int limit;          /* on the number of transfers */
    int links;          /* that a rank is meant to keep busy at once; each gets a pacing window */
    bool shares_memory; /* a piece for several ranks of one host goes through shared memory */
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

/* Adds a transfer, in any order. One of no elements is dropped. schedule_finish reports failures.
 */
void schedule_put(Schedule *schedule, Transfer transfer);

/* The usual transfer: it copies a stretch of the result to the same place on another rank. */
void schedule_add(Schedule *schedule, int round, int from, int to, int64_t offset, int64_t length);

/* Fails the schedule at once, rather than after filling memory, if the whole of it is wanted and
 * would have too many transfers. */
bool schedule_has_room(Schedule *schedule, double transfers);

/* Sorts by round, keeping the order within a round. On failure it frees the schedule. */
bool schedule_finish(Schedule *schedule, Error *error);
void schedule_free(Schedule *schedule);

/* The transfers of each rank, as indices in schedule order: those of rank r are
 * index[first[r]] up to index[first[r + 1]]. */
typedef struct {
    int *first, *index;
} ByRank;

/* A rank's sends are its messages. Its steps are all that it writes: what it receives, and its
 * transfers to itself. Both live in the pool; check the pool before use. */
ByRank schedule_sends(const Schedule *schedule, Pool *pool);
ByRank schedule_steps(const Schedule *schedule, Pool *pool);

/* The index after the last transfer in the same round as transfer `first`. */
int schedule_round_end(const Schedule *schedule, int first);
