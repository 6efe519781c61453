#include "collectives/check.h"

#include <inttypes.h>

#define BYTES "bytes %" PRId64 " to %" PRId64

/* A stretch of the message, and the round in which a rank gets it: -1 if it had it all along. */
typedef struct {
    int64_t start, end;
    int round;
} Piece;

static bool check_ranges(const Schedule *schedule, const Task *task, Error *error) {
    for (int64_t i = 0; i < schedule->transfers.count; i++) {
        const Transfer *t = &schedule->transfers.items[i];
        if (t->from < 0 || t->from >= task->ranks || t->to < 0 || t->to >= task->ranks ||
            t->from == t->to)
            return FAIL_INPUT(
                error, "round %d sends from %d to %d, which are not two of the ranks 0 to %d",
                t->round, t->from, t->to, task->ranks - 1);
        if (t->offset < 0 || t->length < 0 || t->length > task_bytes(task) - t->offset)
            return FAIL_INPUT(error,
                              "in round %d rank %d sends bytes outside the message of %" PRId64,
                              t->round, t->from, task_bytes(task));
    }
    return true;
}

static bool check_one_port(const Schedule *schedule, ByRank group, int rank, const char *verb,
                           Error *error) {
    const Transfer *transfers = schedule->transfers.items;
    for (int i = group.first[rank] + 1; i < group.first[rank + 1]; i++)
        if (transfers[group.index[i]].round == transfers[group.index[i - 1]].round)
            return FAIL_INPUT(error, "rank %d %s twice in round %d, which needs --ports all", rank,
                              verb, transfers[group.index[i]].round);
    return true;
}

static int compare_pieces(const void *a, const void *b) {
    return COMPARE(((const Piece *)a)->start, ((const Piece *)b)->start);
}

/* The sorted pieces must tile the message. */
static bool check_tiling(const Piece *pieces, int count, int rank, int64_t size, Error *error) {
    int64_t covered = 0;
    for (int i = 0; i <= count; i++) {
        int64_t start = i < count ? pieces[i].start : size;
        if (start > covered)
            return FAIL_INPUT(error, "rank %d never receives " BYTES, rank, covered, start - 1);
        if (start < covered)
            return FAIL_INPUT(error, "rank %d receives byte %" PRId64 ", which it gets twice", rank,
                              start);
        if (i < count)
            covered = pieces[i].end;
    }
    return true;
}

static bool check_held(const Piece *pieces, int count, const Transfer *send, Error *error) {
    int at = 0;
    for (int high = count - 1; at < high;) {
        int middle = at + (high - at) / 2;
        if (pieces[middle].end <= send->offset)
            at = middle + 1;
        else
            high = middle;
    }
    for (; at < count && pieces[at].start < send->offset + send->length; at++)
        if (pieces[at].round >= send->round)
            return FAIL_INPUT(error,
                              "rank %d sends " BYTES
                              " in round %d, but does not hold them all until after round %d",
                              send->from, send->offset, send->offset + send->length - 1,
                              send->round, pieces[at].round);
    return true;
}

static bool check_spreading(const Schedule *schedule, const Task *task, Error *error) {
    if (!check_ranges(schedule, task, error))
        return false;
    const Transfer *transfers = schedule->transfers.items;
    Pool pool = {0};
    ByRank sends = schedule_sends(schedule, &pool), receives = schedule_receives(schedule, &pool);
    Piece *pieces = POOL_ARRAY(&pool, Piece, schedule->transfers.count + 1);
    bool ok = pool_ready(&pool, error);
    for (int rank = 0; ok && rank < task->ranks; rank++) {
        int count = 0;
        if (task->operation == OPERATION_ALLGATHER)
            pieces[count++] = (Piece){rank * task->size, (rank + 1) * task->size, -1};
        else if (rank == task->root)
            pieces[count++] = (Piece){0, task->size, -1};
        for (int i = receives.first[rank]; i < receives.first[rank + 1]; i++) {
            const Transfer *t = &transfers[receives.index[i]];
            pieces[count++] = (Piece){t->offset, t->offset + t->length, t->round};
        }
        sort_items(pieces, count, sizeof *pieces, compare_pieces);
        ok = check_tiling(pieces, count, rank, task_bytes(task), error);
        for (int i = sends.first[rank]; ok && i < sends.first[rank + 1]; i++)
            ok = check_held(pieces, count, &transfers[sends.index[i]], error);
        if (ok && task->ports == PORTS_ONE)
            ok = check_one_port(schedule, sends, rank, "sends", error) &&
                 check_one_port(schedule, receives, rank, "receives", error);
    }
    pool_free(&pool);
    return ok;
}

/* A reduction counts every rank's every byte exactly once just if, backwards, it is a broadcast. */
bool schedule_check(const Schedule *schedule, const Task *task, Error *error) {
    if (task->operation != OPERATION_REDUCE)
        return check_spreading(schedule, task, error);
    Schedule backwards = schedule_begin(schedule->ranks, ALL_RANKS);
    for (int64_t i = 0; i < schedule->transfers.count; i++) {
        const Transfer *t = &schedule->transfers.items[i];
        if (t->offset % ELEMENT_BYTES != 0 || t->length % ELEMENT_BYTES != 0)
            error_set(&backwards.error, ERROR_INPUT, "in round %d rank %d sends part of an element",
                      t->round, t->from);
        schedule_add(&backwards, t->round, t->from, t->to, t->offset, t->length);
    }
    schedule_reverse(&backwards);
    bool ok = schedule_finish(&backwards, error) &&
              (check_spreading(&backwards, task, error) || FAIL_IN(error, "run backwards"));
    schedule_free(&backwards);
    return ok;
}
