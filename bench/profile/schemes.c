#include "bench/profile/schemes.h"

#include <string.h>

#include "collectives/operations/operation.h"

/* The sizes at which MPICH changes its algorithm. */
enum { SHORT_BCAST = 12288, SHORT_REDUCTION = 2048, LONG_VECTOR = 512 << 10, FEW_RANKS = 8 };

void messages_add(Messages *messages, int from, int to, double bytes, double count) {
    EdgeVector *list = &messages->bytes;
    if (from == to || messages->error.kind != ERROR_NONE)
        return;
    messages->messages += count;
    bool is_full = list->count == EDGE_LIMIT;
    if (is_full)
        edges_simplify(list, true, MERGE_SUM);
    if (is_full && list->count > EDGE_LIMIT / 2)
        error_set(&messages->error, ERROR_LIMIT,
                  "more pairs of ranks exchange messages than can be routed");
    else if (bytes > 0)
        (void)VECTOR_PUSH(list, &messages->error, (Edge){from, to, bytes});
}

typedef struct {
    const SchemeCalls *calls;
    Messages *messages;
    int ranks, power; /* the largest power of two within them */
} Expansion;

/* Ranks count from the root. */
static void transfer(const Expansion *e, int from, int to, double bytes) {
    const SchemeCalls *c = e->calls;
    messages_add(e->messages, c->members[(from + c->root) % e->ranks],
                 c->members[(to + c->root) % e->ranks], bytes * c->calls, c->calls);
}

/* Each edge carries `whole`, and `each` for every rank below it. */
static void binomial(const Expansion *e, bool is_inward, double whole, double each) {
    for (int rank = 1; rank < e->ranks; rank++) {
        int span = rank & -rank, parent = rank - span;
        transfer(e, is_inward ? rank : parent, is_inward ? parent : rank,
                 whole + each * min_int(span, e->ranks - rank));
    }
}

/* The ranks past a power of two hand their vector to a neighbour first. */
static int unfolded(const Expansion *e, int rank) {
    int extra = e->ranks - e->power;
    return rank < extra ? 2 * rank + 1 : rank + extra;
}

/* Partners at distance d exchange `whole`, and `halved` / 2d. */
static void butterfly(const Expansion *e, double whole, double halved) {
    for (int distance = 1; distance < e->power; distance *= 2)
        for (int rank = 0; rank < e->power; rank++)
            transfer(e, unfolded(e, rank), unfolded(e, rank ^ distance),
                     whole + halved / 2 / distance);
}

static void fold(const Expansion *e, double in, double out) {
    for (int pair = 0; pair < e->ranks - e->power; pair++) {
        transfer(e, 2 * pair, 2 * pair + 1, in);
        if (out > 0)
            transfer(e, 2 * pair + 1, 2 * pair, out);
    }
}

/* A short vector goes by doubling, or else by Bruck's algorithm if that `may_shift`. */
static void allgather(const Expansion *e, double block, bool may_shift) {
    bool is_short = block * e->ranks < LONG_VECTOR && (e->power == e->ranks || may_shift);
    for (int rank = 0; rank < e->ranks; rank++) {
        for (int distance = 1; is_short && distance < e->ranks; distance *= 2)
            transfer(e, rank,
                     e->power == e->ranks ? rank ^ distance : wrap(rank - distance, e->ranks),
                     block * min_int(distance, e->ranks - distance));
        if (!is_short)
            transfer(e, rank, (rank + 1) % e->ranks, block * (e->ranks - 1));
    }
}

static void all_pairs(const Expansion *e, double block) {
    for (int from = 0; from < e->ranks && e->messages->error.kind == ERROR_NONE; from++)
        for (int to = 0; to < e->ranks; to++)
            transfer(e, from, to, block);
}

static void expand_bcast(const Expansion *e, double size) {
    bool is_short = size < SHORT_BCAST || e->ranks < FEW_RANKS;
    binomial(e, false, is_short ? size : 0, is_short ? 0 : size / e->ranks);
    if (!is_short)
        allgather(e, size / e->ranks, false);
}

static void expand_reduce(const Expansion *e, double size) {
    if (size <= SHORT_REDUCTION) {
        binomial(e, true, size, 0);
        return;
    }
    fold(e, size, 0);
    butterfly(e, 0, size);
    for (int distance = 1; distance < e->power; distance *= 2)
        for (int rank = distance; rank < 2 * distance; rank++)
            transfer(e, unfolded(e, rank), unfolded(e, rank - distance), size / 2 / distance);
}

static void expand_allreduce(const Expansion *e, double size) {
    fold(e, size, size);
    butterfly(e, size <= SHORT_REDUCTION ? size : 0, size <= SHORT_REDUCTION ? 0 : 2 * size);
}

static void expand_allgather(const Expansion *e, double size) {
    allgather(e, size, size * e->ranks < 81920);
}

static void expand_reduce_scatter(const Expansion *e, double size) {
    if (size >= LONG_VECTOR) {
        all_pairs(e, size / e->ranks);
        return;
    }
    fold(e, size, size / e->ranks);
    for (int distance = 1; distance < e->power; distance *= 2)
        for (int rank = 0; rank < e->power; rank++)
            transfer(e, unfolded(e, rank), unfolded(e, rank ^ distance),
                     size * distance / e->power);
}

static void expand_gather(const Expansion *e, double size) {
    binomial(e, true, 0, size);
}

static void expand_scatter(const Expansion *e, double size) {
    binomial(e, false, 0, size);
}

static void expand_scan(const Expansion *e, double size) {
    for (int distance = 1; distance < e->ranks; distance *= 2)
        for (int rank = 0; rank < e->ranks; rank++)
            if ((rank ^ distance) < e->ranks)
                transfer(e, rank, rank ^ distance, size);
}

static const struct {
    void (*expand)(const Expansion *e, double size);
    const Operation *operation;
    const char *call;
} MODELS[SCHEMES] = {
    [SCHEME_BCAST] = {expand_bcast, &BCAST, "MPI_Bcast"},
    [SCHEME_REDUCE] = {expand_reduce, &REDUCE, "MPI_Reduce"},
    [SCHEME_ALLGATHER] = {expand_allgather, &ALLGATHER, "MPI_Allgather"},
    [SCHEME_REDUCE_SCATTER] = {expand_reduce_scatter, &REDUCE_SCATTER, "MPI_Reduce_scatter_block"},
    [SCHEME_ALLREDUCE] = {expand_allreduce, &ALLREDUCE, "MPI_Allreduce"},
    [SCHEME_ALLTOALL] = {all_pairs, &ALLTOALL, "MPI_Alltoall"},
    [SCHEME_GATHER] = {expand_gather, NULL, "MPI_Gather"},
    [SCHEME_SCATTER] = {expand_scatter, NULL, "MPI_Scatter"},
    [SCHEME_SCAN] = {expand_scan, NULL, "MPI_Scan"},
};

const Operation *scheme_operation(Scheme scheme) {
    return MODELS[scheme].operation;
}

const Operation *operation_of_call(const char *name) {
    for (Scheme scheme = 0; scheme < SCHEMES; scheme++)
        if (strcmp(name, MODELS[scheme].call) == 0)
            return MODELS[scheme].operation;
    return strcmp(name, "MPI_Reduce_scatter") == 0 ? &REDUCE_SCATTER : NULL;
}

void scheme_expand(const SchemeCalls *calls, Messages *messages) {
    Expansion e = {calls, messages, calls->ranks, (1 << log2_up(calls->ranks + 1)) / 2};
    MODELS[calls->scheme].expand(&e, calls->size);
}
