#include "runtime/executor.h"

#include <stdatomic.h>
#include <string.h>

#include "base/arithmetic.h"
#include "collectives/pacing.h"
#include "runtime/span.h"

/* Messages between two ranks match in schedule order, so the tag is free to say whether the
 * sender is waiting for a receipt. */
enum { TAG_PLAIN, TAG_CONFIRM };

/* Receives posted ahead of need. Posting them all would make MPI's matching slow. When summing,
 * each needs a landing place of its own, so large ones get fewer. */
enum { LOOKAHEAD = 32, LANDING_BYTES = 8 << 20 };

typedef struct {
    int peer;
    int64_t offset, length;
    Span span;    /* what MPI moves: nothing, if the bytes go through shared memory */
    char *shared; /* their place there, or NULL */
    bool publish; /* this is the first send of these bytes, which puts them there */
} Message;

struct Executor {
    Channel channel;
    MPI_Win window;
    bool is_relay;
    int send_count, receive_count;
    int confirm_count; /* the first so many sends have to be confirmed */
    int lookahead;
    Message *sends, *receives;
    Gate *gates;
    MPI_Request *sending; /* by send */
    MPI_Request *awaited; /* a ring of `lookahead` receives, then the next receipt */
    MPI_Status *statuses;
    int *completed;
    uint64_t *landing; /* when summing: `landing_words` for each place in the ring */
    int64_t landing_words;
    atomic_int awaited_peer;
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

static Message describe(const Transfer *transfer, int peer, const SharedMemory *shared) {
    Message message = {.peer = peer, .offset = transfer->offset, .length = transfer->length};
    if (shared && shared_with(shared, peer))
        message.shared = shared_stretch(shared, transfer->from) + transfer->offset;
    message.span = span_create(message.shared ? 0 : transfer->length);
    return message;
}

/* Returns the most receives in one round, which should be able to proceed together. */
static int list_messages(const Schedule *part, const SharedMemory *shared, Executor *executor) {
    int most = 0;
    for (int first = 0, end; first < part->transfers.count; first = end) {
        end = schedule_round_end(part, first);
        int before = executor->receive_count;
        for (const Transfer *t = &part->transfers.items[first]; t < &part->transfers.items[end];
             t++) {
            if (t->from == part->only)
                executor->sends[executor->send_count++] = describe(t, t->to, shared);
            else
                executor->receives[executor->receive_count++] = describe(t, t->from, shared);
        }
        most = max_int(most, executor->receive_count - before);
    }
    return most;
}

/* A piece is written once for all its readers. Each reader confirms its last piece, so that the
 * next run cannot overwrite what is still being read. */
static void arrange_sharing(Executor *executor, bool *has_later_send) {
    const Message *previous = NULL;
    for (Message *m = executor->sends; m < executor->sends + executor->send_count; m++) {
        if (!m->shared)
            continue;
        m->publish = !previous || previous->offset != m->offset || previous->length != m->length;
        previous = m;
    }
    for (int i = executor->send_count - 1; i >= 0; i--) {
        if (!executor->sends[i].shared || has_later_send[executor->sends[i].peer])
            continue;
        has_later_send[executor->sends[i].peer] = executor->gates[i].wants_receipt = true;
        executor->confirm_count = max_int(executor->confirm_count, i + 1);
    }
}

static void arrange_landing(Executor *executor) {
    int64_t longest = ELEMENT_BYTES;
    for (int i = 0; i < executor->receive_count; i++)
        longest = max_int64(longest, executor->receives[i].length);
    executor->lookahead =
        (int)min_int64(executor->lookahead, max_int64(2, LANDING_BYTES / longest));
    executor->landing_words = longest / ELEMENT_BYTES;
    executor->landing =
        POOL_ARRAY(&executor->pool, uint64_t, executor->lookahead * executor->landing_words);
}

/* With one receive to forward and no receipts to wait for, there is nothing to keep track of.
 * This is every small broadcast, where each request would show in the time. */
static bool can_relay(const Executor *executor) {
    if (executor->confirm_count > 0 || executor->landing || executor->receive_count > 1)
        return false;
    return executor->receive_count == 0 || executor->send_count == 0 ||
           executor->gates[0].received == 1;
}

static bool prepare(const Schedule *part, const Task *task, const SharedMemory *shared,
                    Executor *executor, Error *error) {
    Pool *pool = &executor->pool, scratch = {0};
    ByRank sends = schedule_sends(part, &scratch), receives = schedule_receives(part, &scratch);
    bool *has_later_send = POOL_ARRAY(&scratch, bool, part->ranks);
    if (!pool_ready(&scratch, error))
        return false;
    int send_count = sends.first[part->only + 1] - sends.first[part->only];
    int receive_count = (int)part->transfers.count - send_count;
    executor->sends = POOL_ARRAY(pool, Message, send_count);
    executor->gates = POOL_ARRAY(pool, Gate, send_count);
    executor->sending = POOL_ARRAY(pool, MPI_Request, send_count);
    executor->receives = POOL_ARRAY(pool, Message, receive_count);
    executor->awaited = POOL_ARRAY(pool, MPI_Request, receive_count + 1);
    executor->statuses = POOL_ARRAY(pool, MPI_Status, receive_count + 1);
    executor->completed = POOL_ARRAY(pool, int, receive_count + 1);
    if (!pool->failed) {
        executor->lookahead =
            min_int(receive_count, max_int(LOOKAHEAD, list_messages(part, shared, executor)));
        if (task)
            pacing_gates(part, task, sends, receives, part->only, executor->gates);
        executor->confirm_count = send_count ? executor->gates[send_count - 1].confirmed : 0;
        arrange_sharing(executor, has_later_send);
        if (task && task->operation == OPERATION_REDUCE)
            arrange_landing(executor);
        executor->is_relay = can_relay(executor);
    }
    pool_free(&scratch);
    return pool_ready(pool, error);
}

Executor *executor_create(const Schedule *part, const Task *task, Channel channel,
                          const SharedMemory *shared, Error *error) {
    Executor prepared = {.channel = channel, .window = shared ? shared->window : MPI_WIN_NULL};
    Executor *executor = POOL_ARRAY(&prepared.pool, Executor, 1);
    if (!prepare(part, task, shared, &prepared, error)) {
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
    if (m->publish) {
        memcpy(m->shared, buffer + m->offset, (size_t)m->length);
        MPI_Win_sync(executor->window);
    }
    MPI_Isend(buffer + m->offset, m->span.count, m->span.type, m->peer,
              executor->gates[index].wants_receipt ? TAG_CONFIRM : TAG_PLAIN,
              executor->channel.data, &executor->sending[index]);
}

static void *landing_of(const Executor *executor, int index, char *buffer) {
    if (!executor->landing)
        return buffer + executor->receives[index].offset;
    return executor->landing + index % executor->lookahead * executor->landing_words;
}

static void add_words(uint64_t *restrict sum, const uint64_t *restrict words, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        sum[i] += words[i];
}

static void finish_receive(const Executor *executor, int index, const MPI_Status *status,
                           char *buffer) {
    const Message *m = &executor->receives[index];
    if (m->shared) {
        MPI_Win_sync(executor->window);
        memcpy(buffer + m->offset, m->shared, (size_t)m->length);
    }
    if (status->MPI_TAG == TAG_CONFIRM) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, m->peer, 0, executor->channel.receipts, &request);
        MPI_Request_free(&request);
    }
    if (executor->landing)
        add_words((void *)(buffer + m->offset), landing_of(executor, index, buffer),
                  m->length / ELEMENT_BYTES);
}

static void note_awaited(Executor *executor, const Message *message) {
    atomic_store_explicit(&executor->awaited_peer, message->peer, memory_order_relaxed);
}

int executor_awaited_peer(const Executor *executor) {
    return executor->awaited_peer;
}

static void finish_sends(Executor *executor, int count) {
    for (int i = 0; i < count; i++) {
        note_awaited(executor, &executor->sends[i]);
        MPI_Wait(&executor->sending[i], MPI_STATUS_IGNORE);
    }
}

static void relay(Executor *executor, char *buffer) {
    if (executor->receive_count == 1) {
        const Message *m = executor->receives;
        note_awaited(executor, m);
        MPI_Recv(buffer + m->offset, m->span.count, m->span.type, m->peer, MPI_ANY_TAG,
                 executor->channel.data, executor->statuses);
        finish_receive(executor, 0, executor->statuses, buffer);
    }
    int last = executor->send_count - 1;
    if (last < 0)
        return;
    for (int i = 0; i < last; i++)
        start_send(executor, i, buffer);
    const Message *m = &executor->sends[last];
    note_awaited(executor, m);
    MPI_Send(buffer + m->offset, m->span.count, m->span.type, m->peer, TAG_PLAIN,
             executor->channel.data);
    finish_sends(executor, last);
}

/* How far each of the four streams has got. Each counts a prefix. */
typedef struct {
    int posted, received, sent, confirmed;
} Progress;

static void start_what_can(Executor *executor, Progress *p, char *buffer) {
    for (; p->posted < min_int(executor->receive_count, p->received + executor->lookahead);
         p->posted++) {
        const Message *m = &executor->receives[p->posted];
        MPI_Irecv(landing_of(executor, p->posted, buffer), m->span.count, m->span.type, m->peer,
                  MPI_ANY_TAG, executor->channel.data,
                  &executor->awaited[p->posted % executor->lookahead]);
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

static void await_any(Executor *executor, Progress *p, char *buffer) {
    int count, ring = executor->lookahead;
    note_awaited(executor, p->received < executor->receive_count ? &executor->receives[p->received]
                                                                 : &executor->sends[p->confirmed]);
    MPI_Waitsome(ring + 1, executor->awaited, &count, executor->completed, executor->statuses);
    for (int i = 0; i < count; i++) {
        int place = executor->completed[i];
        if (place == ring)
            p->confirmed++;
        else
            finish_receive(executor, p->received + wrap(place - p->received, ring),
                           &executor->statuses[i], buffer);
    }
    while (p->received < p->posted && executor->awaited[p->received % ring] == MPI_REQUEST_NULL)
        p->received++;
}

void executor_run(Executor *executor, char *buffer) {
    if (executor->is_relay) {
        relay(executor, buffer);
        return;
    }
    Progress progress = {0};
    executor->awaited[executor->lookahead] = MPI_REQUEST_NULL;
    start_what_can(executor, &progress, buffer);
    while (progress.received < executor->receive_count || progress.sent < executor->send_count ||
           progress.confirmed < executor->confirm_count) {
        await_any(executor, &progress, buffer);
        start_what_can(executor, &progress, buffer);
    }
    finish_sends(executor, executor->send_count);
}
