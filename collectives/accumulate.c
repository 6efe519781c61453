#include "collectives/accumulate.h"

#include "collectives/stretches.h"

typedef struct {
    Holding result;
    Buffer buffer;     /* that it works in, laid out like the input */
    bool uses_result;  /* for the elements that end there, which saves copying them */
    Stretches written; /* where it no longer works on its input, and since which round */
} Workspace;

typedef struct {
    const Collective *collective;
    Schedule *rewritten;
    Workspace *workspaces; /* by rank, or one for a part */
} Rewriting;

static Workspace *workspace_of(const Rewriting *r, int rank) {
    return &r->workspaces[r->rewritten->only == ALL_RANKS ? rank : 0];
}

static bool is_kept(const Rewriting *r, int rank) {
    return schedule_wants(r->rewritten, rank, rank);
}

static bool is_in_result(const Workspace *w, int64_t item) {
    return item >= w->result.item && item < w->result.item + w->result.count;
}

/* Where the rank works on an element. */
static int64_t working_address(const Rewriting *r, int rank, int64_t item) {
    const Workspace *w = workspace_of(r, rank);
    return w->uses_result && is_in_result(w, item)
               ? address_of(BUFFER_RESULT, w->result.offset + item - w->result.item)
               : address_of(w->buffer, item);
}

static void set_source(Transfer *t, int64_t address) {
    t->source_buffer = (uint8_t)(address >> ADDRESS_BITS);
    t->source = offset_of(address);
}

static void set_target(Transfer *t, int64_t address) {
    t->target_buffer = (uint8_t)(address >> ADDRESS_BITS);
    t->target = offset_of(address);
}

static void put_local(const Rewriting *r, int round, int rank, Action action, int64_t source,
                      int64_t target, int64_t length) {
    Transfer t = {round, rank, rank, (uint8_t)action, .length = length};
    set_source(&t, source);
    set_target(&t, target);
    schedule_put(r->rewritten, t);
}

static bool is_unwritten(const Rewriting *r, int rank, int64_t offset, int64_t length) {
    Stretch first = stretches_at(&workspace_of(r, rank)->written, offset, offset + length);
    return first.value == STRETCH_EMPTY && first.end == offset + length;
}

static void mark_written(const Rewriting *r, int round, int rank, int64_t start, int64_t end) {
    stretches_set(&workspace_of(r, rank)->written, (Stretch){start, end, .value = round},
                  &r->rewritten->error);
}

static void apply_input(const Rewriting *r, int round, int rank, Action action, int64_t start,
                        int64_t end) {
    put_local(r, round, rank, action, address_of(BUFFER_INPUT, start),
              working_address(r, rank, start), end - start);
    mark_written(r, round, rank, start, end);
}

static void copy_unwritten(const Rewriting *r, int round, int rank, int64_t start, int64_t end) {
    FOR_EACH_STRETCH (piece, &workspace_of(r, rank)->written, start, end)
        if (piece.value == STRETCH_EMPTY)
            apply_input(r, round, rank, ACTION_COPY, piece.start, piece.end);
}

/* The rest of a stretch that is partly written is copied in as soon as that part is. Steps go in
 * order, so a later copy would make the send wait for messages that it does not need. */
static void choose_source(const Rewriting *r, Transfer *t) {
    if (is_unwritten(r, t->from, t->source, t->length)) {
        t->source_buffer = BUFFER_INPUT;
        return;
    }
    int round = 0;
    FOR_EACH_STRETCH (piece, &workspace_of(r, t->from)->written, t->source, t->source + t->length)
        round = max_int(round, piece.value);
    copy_unwritten(r, round, t->from, t->source, t->source + t->length);
    set_source(t, working_address(r, t->from, t->source));
}

static void put_message(const Rewriting *r, Transfer t, Action action, int64_t target) {
    t.action = (uint8_t)action;
    set_target(&t, target);
    schedule_put(r->rewritten, t);
}

/* MPI_Reduce_local writes to its right operand. So a message for the right is the place where the
 * two are combined: the workspace if that is still unused, or else a spare stretch of scratch. */
static void put_arrival(const Rewriting *r, Transfer t) {
    int64_t end = t.target + t.length, place = working_address(r, t.to, t.target);
    bool is_first = is_unwritten(r, t.to, t.target, t.length);
    if (t.action == ACTION_COMBINE)
        t.action = (r->collective->is_ordered ? t.from > t.to : is_first) ? COMBINE_ON_RIGHT
                                                                          : COMBINE_ON_LEFT;
    if (t.action == ACTION_COPY) {
        put_message(r, t, ACTION_COPY, place);
        mark_written(r, t.round, t.to, t.target, end);
    } else if (t.action == COMBINE_ON_LEFT) {
        copy_unwritten(r, t.round, t.to, t.target, end);
        put_message(r, t, ACTION_COMBINE, place);
    } else if (is_first) {
        put_message(r, t, ACTION_COPY, place);
        apply_input(r, t.round, t.to, ACTION_COMBINE, t.target, end);
    } else {
        bool is_taken = workspace_of(r, t.to)->buffer == BUFFER_SCRATCH;
        int64_t spare = address_of(BUFFER_SCRATCH, is_taken * r->collective->count + t.target);
        copy_unwritten(r, t.round, t.to, t.target, end);
        put_message(r, t, ACTION_COPY, spare);
        put_local(r, t.round, t.to, ACTION_COMBINE, place, spare, t.length);
        put_local(r, t.round, t.to, ACTION_COPY, spare, place, t.length);
    }
}

static void deliver(const Rewriting *r, int round, int rank) {
    Holding result = workspace_of(r, rank)->result;
    int64_t place = working_address(r, rank, result.item),
            goal = address_of(BUFFER_RESULT, result.offset);
    copy_unwritten(r, round, rank, result.item, result.item + result.count);
    if (place != goal && llabs(place - goal) < result.count) { /* a long block, in place */
        int64_t spare = address_of(BUFFER_SCRATCH, 0);
        put_local(r, round, rank, ACTION_COPY, place, spare, result.count);
        place = spare;
    }
    if (place != goal)
        put_local(r, round, rank, ACTION_COPY, place, goal, result.count);
}

static void open_workspace(const Rewriting *r, int rank) {
    const Collective *collective = r->collective;
    Workspace *w = workspace_of(r, rank);
    bool is_in_place = collective->operation->before(collective, rank).buffer == BUFFER_RESULT;
    w->result = collective->operation->after(collective, rank);
    w->buffer =
        is_in_place || w->result.count == collective->count ? BUFFER_RESULT : BUFFER_SCRATCH;
    w->uses_result = !is_in_place;
    if (is_in_place && collective->count > 0)
        mark_written(r, 0, rank, 0, collective->count);
}

/* A transfer cannot lie in two buffers. */
static void keep_together(const Rewriting *r, int rank, int64_t start, int64_t length) {
    Workspace *w = workspace_of(r, rank);
    int64_t first = w->result.item, end = first + w->result.count;
    if (is_kept(r, rank) && start < end && first < start + length &&
        (start < first || start + length > end))
        w->uses_result = false;
}

static void rewrite_round(const Rewriting *r, Transfer *first, const Transfer *end) {
    for (Transfer *t = first; t < end; t++)
        if (is_kept(r, t->from))
            choose_source(r, t);
    for (const Transfer *t = first; t < end; t++)
        if (is_kept(r, t->to))
            put_arrival(r, *t);
        else
            put_message(r, *t, t->action == ACTION_COPY ? ACTION_COPY : ACTION_COMBINE,
                        target_address(t));
}

bool schedule_accumulate(Schedule *schedule, const Collective *collective, Error *error) {
    Schedule rewritten = *schedule;
    rewritten.transfers.items = NULL;
    rewritten.transfers.count = rewritten.transfers.capacity = 0;
    int kept = schedule->only == ALL_RANKS ? schedule->ranks : 1;
    Pool pool = {0};
    Rewriting r = {collective, &rewritten, POOL_ARRAY(&pool, Workspace, kept)};
    bool ok = pool_ready(&pool, &rewritten.error);

    Transfer *transfers = schedule->transfers.items;
    for (int rank = 0; ok && rank < schedule->ranks; rank++)
        if (is_kept(&r, rank))
            open_workspace(&r, rank);
    for (int i = 0; ok && i < schedule->transfers.count; i++) {
        keep_together(&r, transfers[i].from, transfers[i].source, transfers[i].length);
        keep_together(&r, transfers[i].to, transfers[i].target, transfers[i].length);
    }
    for (int first = 0, end; ok && first < schedule->transfers.count; first = end) {
        end = schedule_round_end(schedule, first);
        rewrite_round(&r, transfers + first, transfers + end);
    }
    for (int rank = 0; ok && rank < schedule->ranks; rank++)
        if (is_kept(&r, rank))
            deliver(&r, max_int(schedule->rounds - 1, 0), rank);
    for (int i = 0; ok && i < kept; i++)
        stretches_free(&r.workspaces[i].written);
    pool_free(&pool);
    schedule_free(schedule);
    *schedule = rewritten;
    return schedule_finish(schedule, error);
}
