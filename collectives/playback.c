/* Plays a schedule in order of time, by the executor's rules.
 *
 * A rank does one thing at a time: it takes its next step if the message for that has come, or else
 * starts its next send if the gate is open. Each direction of a link is a queue that works off its
 * bytes at its rate. A message crosses in chunks, each of which joins the queues of its flow when
 * the one before has cleared them all. Messages that meet therefore take turns, which shares the
 * links max-min fairly as the chunks get small. */
#include "collectives/playback.h"

#include <math.h>

#include "base/heap.h"
#include "base/random.h"
#include "collectives/pacing.h"
#include "topo/route.h"

enum {
    CHUNKS_PER_MESSAGE = 16, /* of the mean length, as long as there are at most */
    MOST_CHUNKS = 1 << 16,   /* in all */
    PORT_MEMORY = 32,        /* earlier sends of a rank that one may have to wait behind */
    NO_PORT = -1,
};

/* A rank's core, or a direction of a link. */
typedef struct {
    double free_at, busy_for;
} Server;

typedef struct {
    Server core;
    int sent, applied, confirmed; /* each counts a prefix of its sends or steps */
    double confirmed_at;
} Player;

typedef struct {
    double arrival; /* INFINITY until its last chunk is under way */
    int chunks;     /* that are under way or through */
    int port;       /* the first direction that it takes */
    int follower;   /* the transfer that waits for that port, plus 1 */
} Message;

/* What a message takes, besides the time for its bytes. */
typedef struct {
    double overhead; /* at each end */
    double flight;
} Delays;

typedef struct {
    const Collective *collective;
    const Transfer *transfers;
    double element; /* bytes that one stands for */
    double chunk;
    Delays between, inside;
    Router router;
    ByRank sends, steps;
    Gate *gates;       /* by position in `sends` */
    Message *messages; /* by transfer */
    Player *players;
    Server *links, *shared_cores;
    Heap events; /* the ranks and then the transfers, by minus the time of their next move */
} Playback;

static Delays delays_of(const Model *model, double latency) {
    double overhead = fmin(model->costs.overhead, latency / 2);
    return (Delays){overhead, latency - 2 * overhead};
}

static double serve(Server *server, double now, double seconds) {
    server->busy_for += seconds;
    return server->free_at = max_real(server->free_at, now) + seconds;
}

static double work(Playback *p, int rank, double now, double seconds) {
    Server *own = &p->players[rank].core, *first_free = p->shared_cores;
    for (int i = 1; i < p->collective->model.cores; i++)
        if (p->shared_cores[i].free_at < first_free->free_at)
            first_free = &p->shared_cores[i];
    if (p->collective->model.cores > 0)
        now = serve(first_free, now, seconds) - seconds;
    return serve(own, now, seconds);
}

static bool is_inside(const Playback *p, const Transfer *t) {
    return p->collective->placement[t->from] == p->collective->placement[t->to];
}

/* Hashed routes are played in one outcome, so that their collisions cost time. */
static Flow route(Playback *p, const Transfer *t) {
    const Collective *c = p->collective;
    if (c->network->multipath == MULTIPATH_HASHED)
        return flow_along(&p->router, p->router.path,
                          router_hashed_path(&p->router, c->placement[t->from], c->placement[t->to],
                                             random_mix(c->network->seed) +
                                                 ((uint64_t)t->from << 32) + (uint64_t)t->to));
    return router_flow(&p->router, p->collective->placement[t->from],
                       p->collective->placement[t->to]);
}

/* These two give INFINITY while they cannot tell. */
static double step_ready_at(const Playback *p, int rank) {
    int position = p->steps.first[rank] + p->players[rank].applied;
    if (position == p->steps.first[rank + 1])
        return INFINITY;
    int index = p->steps.index[position];
    return is_message(&p->transfers[index]) ? p->messages[index].arrival : 0;
}

static double send_ready_at(Playback *p, int rank) {
    Player *player = &p->players[rank];
    int first = p->sends.first[rank];
    if (first + player->sent == p->sends.first[rank + 1])
        return INFINITY;
    const Gate *gate = &p->gates[first + player->sent];
    for (; player->confirmed < gate->confirmed; player->confirmed++) {
        if (!p->gates[first + player->confirmed].wants_receipt)
            continue;
        double arrival = p->messages[p->sends.index[first + player->confirmed]].arrival;
        if (isinf(arrival))
            return INFINITY;
        player->confirmed_at =
            max_real(player->confirmed_at, arrival + p->between.overhead * 3 + p->between.flight);
    }
    return gate->steps > player->applied ? INFINITY : player->confirmed_at;
}

static void wake(Playback *p, int rank) {
    double step = step_ready_at(p, rank), send = send_ready_at(p, rank);
    double when = max_real(p->players[rank].core.free_at, step < send ? step : send);
    if (!isinf(when))
        heap_set(&p->events, rank, -when);
}

static void cross_at(Playback *p, int index, double when) {
    heap_set(&p->events, p->collective->ranks + index, -when);
}

/* A shaper lets a packet go at once, and charges for it afterwards. */
static double head_start(const Model *model, double bytes) {
    return model->burst > 0 ? (fmod(bytes - 1, (double)model->burst) + 1) / model->bandwidth : 0;
}

static void cross(Playback *p, int index, Flow flow, double now) {
    const Transfer *t = &p->transfers[index];
    const Model *model = &p->collective->model;
    Message *message = &p->messages[index];
    double bytes = (double)t->length * p->element, left = bytes - message->chunks++ * p->chunk;
    bool is_last = left < 1.5 * p->chunk;
    double seconds = (is_last ? left : p->chunk) / model->bandwidth, cleared = now;
    for (int i = 0; i < flow.links; i++) {
        const Network *network = p->collective->network; /* a background takes its fair share */
        double weight = direction_weight(&network->graph, flow.direction[i]) /
                        (1 + network_background(network, flow.direction[i]));
        cleared = max_real(
            cleared, serve(&p->links[flow.direction[i]], now, seconds * flow.share[i] / weight));
    }
    if (!is_last) {
        cross_at(p, index, cleared);
        return;
    }
    cleared = max_real(now, cleared - head_start(model, bytes));
    message->arrival = cleared + p->between.flight;
    if (message->follower > 0)
        cross_at(p, message->follower - 1, cleared);
    wake(p, t->to);
    wake(p, t->from);
}

/* A rank's messages leave by a link one after another, but for those of one round to different
 * ranks. Returns the one that this position's must follow, or NULL. */
static Message *message_ahead(const Playback *p, int rank, int position) {
    const int *index = p->sends.index;
    const Transfer *t = &p->transfers[index[position]];
    for (int i = position - 1; i >= max_int(p->sends.first[rank], position - PORT_MEMORY); i--) {
        const Transfer *earlier = &p->transfers[index[i]];
        if (p->messages[index[i]].port == p->messages[index[position]].port)
            return earlier->round < t->round || earlier->to == t->to ? &p->messages[index[i]]
                                                                     : NULL;
    }
    return NULL;
}

static void start_send(Playback *p, int rank, double now) {
    int position = p->sends.first[rank] + p->players[rank].sent++, index = p->sends.index[position];
    const Transfer *t = &p->transfers[index];
    Message *message = &p->messages[index];
    if (is_inside(p, t)) {
        message->arrival = work(p, rank, now, p->inside.overhead) + p->inside.flight;
        wake(p, t->to);
        return;
    }
    now = work(p, rank, now, p->between.overhead);
    Flow flow = route(p, t);
    message->port = flow.links > 0 ? flow.direction[0] : NO_PORT;
    Message *ahead = message_ahead(p, rank, position);
    if (ahead && isinf(ahead->arrival))
        ahead->follower = index + 1;
    else if (ahead && ahead->arrival - p->between.flight > now)
        cross_at(p, index, ahead->arrival - p->between.flight);
    else
        cross(p, index, flow, now);
}

/* Inside a host it is the receiver that copies. */
static void take_step(Playback *p, int rank, double now) {
    const HostCosts *costs = &p->collective->model.costs;
    const Transfer *t =
        &p->transfers[p->steps.index[p->steps.first[rank] + p->players[rank].applied++]];
    double bits = 8 * (double)t->length * p->element, seconds = 0;
    bool combines = t->action != ACTION_COPY;
    if (is_message(t))
        seconds += is_inside(p, t) ? p->inside.overhead : p->between.overhead;
    if (is_inside(p, t) && (is_message(t) || !combines) && costs->copy_rate > 0)
        seconds += bits / costs->copy_rate;
    if (combines && costs->combine_rate > 0)
        seconds += bits / costs->combine_rate;
    work(p, rank, now, seconds);
}

static void play(Playback *p) {
    int ranks = p->collective->ranks;
    for (int rank = 0; rank < ranks; rank++)
        wake(p, rank);
    while (p->events.count > 0) {
        int item = heap_pop(&p->events);
        double now = -p->events.key[item];
        if (item >= ranks) {
            cross(p, item - ranks, route(p, &p->transfers[item - ranks]), now);
            continue;
        }
        if (step_ready_at(p, item) <= now)
            take_step(p, item, now);
        else
            start_send(p, item, now);
        wake(p, item);
    }
}

static void prepare(Playback *p, const Schedule *schedule, double shrink) {
    Collective paced = *p->collective;
    paced.model.window = (int64_t)((double)paced.model.window * shrink);
    for (int rank = 0; rank < schedule->ranks; rank++)
        pacing_gates(schedule, &paced, p->sends, p->steps, rank, p->gates + p->sends.first[rank]);

    double bytes = 0, crossing = 0;
    for (int i = 0; i < schedule->transfers.count; i++) {
        p->messages[i] = (Message){.arrival = INFINITY, .port = NO_PORT};
        if (!is_inside(p, &p->transfers[i])) {
            bytes += (double)p->transfers[i].length * p->element;
            crossing++;
        }
    }
    p->chunk = fmax(bytes / fmax(1, fmin(CHUNKS_PER_MESSAGE * crossing, MOST_CHUNKS)),
                    (double)paced.model.burst);
}

static Timing timing_of(const Playback *p) {
    Timing timing = {0};
    for (int rank = 0; rank < p->collective->ranks; rank++) {
        timing.seconds = max_real(timing.seconds, p->players[rank].core.free_at);
        timing.busiest = max_real(timing.busiest, p->players[rank].core.busy_for);
    }
    for (int i = 0; i < p->collective->model.cores; i++)
        timing.busiest = max_real(timing.busiest, p->shared_cores[i].busy_for);
    for (int d = 0; d < network_directions(p->collective->network); d++)
        timing.busiest = max_real(timing.busiest, p->links[d].busy_for);
    return timing;
}

bool playback_time(const Schedule *schedule, const Collective *collective, double shrink,
                   Timing *timing, Error *error) {
    Pool pool = {0};
    const Model *model = &collective->model;
    int count = (int)schedule->transfers.count;
    Playback p = {.collective = collective,
                  .transfers = schedule->transfers.items,
                  .element = collective->element / shrink,
                  .between = delays_of(model, model->latency),
                  .inside = delays_of(model, model->costs.inside_latency),
                  .sends = schedule_sends(schedule, &pool),
                  .steps = schedule_steps(schedule, &pool),
                  .gates = POOL_ARRAY(&pool, Gate, count),
                  .messages = POOL_ARRAY(&pool, Message, count),
                  .players = POOL_ARRAY(&pool, Player, schedule->ranks),
                  .links = POOL_ARRAY(&pool, Server, network_directions(collective->network)),
                  .shared_cores = POOL_ARRAY(&pool, Server, model->cores),
                  .events = heap_create(&pool, schedule->ranks + count)};
    bool ok = pool_ready(&pool, error) && router_create(collective->network, &p.router, error);
    if (ok) {
        prepare(&p, schedule, shrink);
        play(&p);
        *timing = timing_of(&p);
    }
    router_free(&p.router);
    pool_free(&pool);
    return ok;
}
