#include "runtime/executor.h"

#include "base/arithmetic.h"
#include "collectives/pacing.h"
#include "runtime/span.h"

/* Messages between two ranks match in schedule order, so the tag is free to say whether the
 * sender is waiting for a receipt. */
enum { TAG_PLAIN, TAG_CONFIRM };

/* Receives posted ahead of need. Posting them all would make MPI's matching slow. */
enum { LOOKAHEAD = 32 };

typedef struct {
    int peer;
    int64_t offset;
    Span span;
} Message;

struct Executor {
    Channel channel;
    int send_count, receive_count;
    int confirm_count; /* the first so many sends have to be confirmed */
    int lookahead;
    Message *sends, *receives;
    Gate *gates;
    MPI_Request *sending; /* by send */
    MPI_Request *awaited; /* a ring of `lookahead` receives, then the next receipt */
    MPI_Status *statuses;
    int *completed;
    Pool pool;
};

Channel channel_open(MPI_Comm comm) {
    Channel channel;
    MPI_Comm_dup(comm, &channel.data);
    MPI_Comm_dup(comm, &channel.receipts);
    return channel;
}

void channel_close(Channel *channel) {
    MPI_Comm_free(&channel->data);
    MPI_Comm_free(&channel->receipts);
}

/* Returns the most receives in one round, all of which must be able to proceed together. */
static int list_messages(const Schedule *part, Executor *executor) {
    int most = 0;
    for (int first = 0, end; first < part->transfers.count; first = end) {
        end = schedule_round_end(part, first);
        int before = executor->receive_count;
        for (const Transfer *t = &part->transfers.items[first]; t < &part->transfers.items[end];
             t++) {
            if (t->from == part->only)
                executor->sends[executor->send_count++] =
                    (Message){t->to, t->offset, span_create(t->length)};
            else
                executor->receives[executor->receive_count++] =
                    (Message){t->from, t->offset, span_create(t->length)};
        }
        most = max_int(most, executor->receive_count - before);
    }
    return most;
}

static bool prepare(const Schedule *part, int64_t window, Executor *executor, Error *error) {
    Pool *pool = &executor->pool, scratch = {0};
    ByRank sends = schedule_sends(part, &scratch), receives = schedule_receives(part, &scratch);
    if (!pool_ready(&scratch, error))
        return false;
    int send_count = sends.first[part->only + 1] - sends.first[part->only];
    int receive_count = (int)part->transfers.count - send_count;
    executor->sends = POOL_ARRAY(pool, Message, send_count);
    executor->gates = POOL_ARRAY(pool, Gate, send_count);
    executor->sending = POOL_ARRAY(pool, MPI_Request, send_count);
    executor->receives = POOL_ARRAY(pool, Message, receive_count);
    executor->awaited = POOL_ARRAY(pool, MPI_Request, receive_count + 1);
    executor->statuses = POOL_ARRAY(pool, MPI_Status, max_int(receive_count + 1, send_count));
    executor->completed = POOL_ARRAY(pool, int, receive_count + 1);
    bool ok = pool_ready(pool, error);
    if (ok) {
        executor->lookahead =
            min_int(receive_count, max_int(LOOKAHEAD, list_messages(part, executor)));
        pacing_gates(part, sends, receives, part->only, window, executor->gates);
        executor->confirm_count = send_count ? executor->gates[send_count - 1].confirmed : 0;
    }
    pool_free(&scratch);
    return ok;
}

Executor *executor_create(const Schedule *part, Channel channel, int64_t window, Error *error) {
    Pool pool = {0};
    Executor *executor = POOL_ARRAY(&pool, Executor, 1), prepared = {.channel = channel};
    if (!pool_ready(&pool, error))
        return NULL;
    prepared.pool = pool;
    if (!prepare(part, window, &prepared, error)) {
        pool_free(&prepared.pool);
        return NULL;
    }
    *executor = prepared;
    return executor;
}

void executor_free(Executor *executor) {
    if (!executor)
        return;
    for (int i = 0; i < executor->send_count; i++)
        span_free(&executor->sends[i].span);
    for (int i = 0; i < executor->receive_count; i++)
        span_free(&executor->receives[i].span);
    Pool pool = executor->pool;
    pool_free(&pool);
}

static void start_send(Executor *executor, int index, const char *buffer) {
    const Message *m = &executor->sends[index];
    MPI_Isend(buffer + m->offset, m->span.count, m->span.type, m->peer,
              executor->gates[index].wants_receipt ? TAG_CONFIRM : TAG_PLAIN,
              executor->channel.data, &executor->sending[index]);
}

static void confirm(const Executor *executor, const MPI_Status *status) {
    if (status->MPI_TAG != TAG_CONFIRM)
        return;
    MPI_Request request;
    MPI_Isend(NULL, 0, MPI_BYTE, status->MPI_SOURCE, 0, executor->channel.receipts, &request);
    MPI_Request_free(&request);
}

/* With one receive to forward and no receipts to wait for, there is nothing to keep track of.
 * This is every small broadcast, where each request would show in the time. */
static bool is_relay(const Executor *executor) {
    return executor->confirm_count == 0 &&
           (executor->receive_count == 0 ||
            (executor->receive_count == 1 &&
             (executor->send_count == 0 || executor->gates[0].received == 1)));
}

static void relay(Executor *executor, char *buffer) {
    if (executor->receive_count == 1) {
        const Message *m = executor->receives;
        MPI_Recv(buffer + m->offset, m->span.count, m->span.type, m->peer, MPI_ANY_TAG,
                 executor->channel.data, executor->statuses);
        confirm(executor, executor->statuses);
    }
    int last = executor->send_count - 1;
    if (last < 0)
        return;
    for (int i = 0; i < last; i++)
        start_send(executor, i, buffer);
    const Message *m = &executor->sends[last];
    MPI_Send(buffer + m->offset, m->span.count, m->span.type, m->peer, TAG_PLAIN,
             executor->channel.data);
    if (last > 0)
        MPI_Waitall(last, executor->sending, executor->statuses);
}

/* How far each of the four streams has got. Each counts a prefix. */
typedef struct {
    int posted, received, sent, confirmed;
} Progress;

static void start_what_can(Executor *executor, Progress *p, char *buffer) {
    for (; p->posted < min_int(executor->receive_count, p->received + executor->lookahead);
         p->posted++) {
        const Message *m = &executor->receives[p->posted];
        MPI_Irecv(buffer + m->offset, m->span.count, m->span.type, m->peer, MPI_ANY_TAG,
                  executor->channel.data, &executor->awaited[p->posted % executor->lookahead]);
    }
    for (; p->sent < executor->send_count; start_send(executor, p->sent++, buffer)) {
        const Gate *gate = &executor->gates[p->sent];
        if (gate->received > p->received || gate->confirmed > p->confirmed)
            break;
    }
    /* A gate opens only just after a send that gets a receipt, so none opens by this skipping. */
    int confirmable = min_int(p->sent, executor->confirm_count);
    while (p->confirmed < confirmable && !executor->gates[p->confirmed].wants_receipt)
        p->confirmed++;
    MPI_Request *receipt = &executor->awaited[executor->lookahead];
    if (*receipt == MPI_REQUEST_NULL && p->confirmed < confirmable)
        MPI_Irecv(NULL, 0, MPI_BYTE, executor->sends[p->confirmed].peer, 0,
                  executor->channel.receipts, receipt);
}

static void await_any(Executor *executor, Progress *p) {
    int count;
    MPI_Waitsome(executor->lookahead + 1, executor->awaited, &count, executor->completed,
                 executor->statuses);
    for (int i = 0; i < count; i++) {
        if (executor->completed[i] == executor->lookahead)
            p->confirmed++;
        else
            confirm(executor, &executor->statuses[i]);
    }
    while (p->received < p->posted &&
           executor->awaited[p->received % executor->lookahead] == MPI_REQUEST_NULL)
        p->received++;
}

void executor_run(Executor *executor, char *buffer) {
    if (is_relay(executor)) {
        relay(executor, buffer);
        return;
    }
    Progress progress = {0};
    executor->awaited[executor->lookahead] = MPI_REQUEST_NULL;
    start_what_can(executor, &progress, buffer);
    while (progress.received < executor->receive_count || progress.sent < executor->send_count) {
        await_any(executor, &progress);
        start_what_can(executor, &progress, buffer);
    }
    MPI_Waitall(executor->send_count, executor->sending, executor->statuses);
}
