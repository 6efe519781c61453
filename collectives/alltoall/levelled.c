/* An all-to-all that keeps the busiest links of any network evenly and constantly loaded.
 *
 * relays.h says which way the data go. This is the order. The hosts stand as they do in the network
 * (hosts.h), and in one turn each sends to the host a given distance on. A sweep has a turn for
 * every distance, shuffled so that consecutive turns load different links. It takes one slice of
 * the blocks, for one matching of the ranks on two hosts, so it loads the links in the same
 * proportions as the whole. The window holds several turns, which then share the network.
 *
 * What is relayed leaves ahead of its turn and is passed on behind it, so that no relay waits. */
#include "collectives/alltoall/alltoall.h"
#include "collectives/alltoall/relays.h"
#include "collectives/cost.h"

/* A rank with this many turns needs no more slices to mix its traffic. */
enum { ENOUGH_TURNS = 512 };

/* A rank keeps so many slices under way. A relay's lag is half as long again as they take. On a
 * direct network the routes differ in length, and a receipt queues at every hop. Keeping all of a
 * host's links busy then takes more slices, and longer ones. */
enum { IN_FLIGHT_SWITCHED = 16, IN_FLIGHT_DIRECT = 128 };

typedef enum { LEG_TO_RELAY, LEG_DIRECT, LEG_FROM_RELAY, LEGS } Leg;

/* Hosts are numbered as groups. */
typedef struct {
    int from, via, to;
    int place; /* among those of its turn that have the same relay */
} Way;

/* The ways through relays in one turn of a sweep, for one share. */
typedef struct {
    Span wanted; /* in the list of all */
    int busiest; /* the most that have one relay */
} Detours;

typedef struct {
    const Collective *collective;
    Schedule *schedule;
    HostGroups hosts;
    int own_host, own_slot; /* of a part's rank, or -1 */
    int fullest;            /* the most ranks on a host */
    int slices, shares;
    int stride;         /* from the distance of one turn to that of the next */
    int turns, lag;     /* of all sweeps; and between the two legs of a detour */
    Detours *detours;   /* by turn, for as many sweeps as there are shares; then they repeat */
    VECTOR(Way) ways;   /* of the detours */
    int (*round)[LEGS]; /* by turn: the first of each leg */
    int64_t *relayed;   /* by rank: elements of its scratch so far */
} Levelling;

static int greatest_divisor(int a, int b) {
    return b ? greatest_divisor(b, a % b) : a;
}

static int distance_of(const Levelling *l, int turn) {
    return (int)((int64_t)turn * l->stride % l->hosts.count);
}

static Detours detours_of(const Levelling *l, int turn) {
    return l->detours[turn % (l->shares * l->hosts.count)];
}

static void survey(Levelling *l) {
    const HostGroups *hosts = &l->hosts;
    for (int host = 0; host < hosts->count; host++) {
        l->fullest = max_int(l->fullest, group_size(hosts, host));
        for (int slot = 0; slot < group_size(hosts, host); slot++) {
            if (hosts->ranks[hosts->first[host] + slot] == l->schedule->only) {
                l->own_host = host;
                l->own_slot = slot;
            }
        }
    }
    /* Multiples of the golden section spread most evenly. */
    l->stride = (382 * hosts->count + 500) / 1000;
    while (greatest_divisor(l->stride, hosts->count) != 1)
        l->stride++;
}

/* Shares are whole sweeps, which must be equal. Matchings are equal only between equal hosts. */
static void cut_blocks(Levelling *l) {
    const Collective *c = l->collective;
    int hosts = l->hosts.count;
    l->slices = hosts == 1 ? 1 : model_segments(c, c->count, 1.0 / hosts);
    if (c->segment == 0)
        l->slices = min_int(l->slices, (int)divide_up(ENOUGH_TURNS, c->ranks));
    if (c->segment == 0 && c->network->switches == 0)
        l->slices = min_int(l->slices, MOST_SHARES);
    if (c->segment == 0 && l->slices > MOST_SHARES / 2)
        l->slices = MOST_SHARES * (int)divide_up(l->slices, MOST_SHARES);
    bool are_equal = (int64_t)hosts * l->fullest == c->ranks;
    l->shares = greatest_divisor(MOST_SHARES, l->slices % MOST_SHARES *
                                                  (are_equal ? l->fullest % MOST_SHARES : 1));
}

static void set_window(Levelling *l) {
    int64_t slice = max_int64(1, collective_size(l->collective) / l->slices),
            window = l->collective->model.window;
    int in_flight = l->collective->network->switches > 0 ? IN_FLIGHT_SWITCHED : IN_FLIGHT_DIRECT;
    l->schedule->links = (int)divide_up(min_int64(in_flight * slice, window << 16), window);
    l->lag = (int)min_int64(l->turns, 3 * divide_up(l->schedule->links * window, slice) / 2);
}

/* `passing` is by host, and holds zeros. */
static void list_detours(Levelling *l, const Relays *relays, int turn, int *passing) {
    int hosts = l->hosts.count, own = l->own_host;
    Detours *detours = &l->detours[turn];
    detours->wanted.first = (int)l->ways.count;
    for (int from = 0; from < hosts; from++) {
        int to = (from + distance_of(l, turn)) % hosts,
            via = relay_of(relays, from, to, turn / hosts);
        if (via == NO_RELAY)
            continue;
        Way way = {from, via, to, l->collective->ports == PORTS_ONE ? passing[via]++ : 0};
        detours->busiest = max_int(detours->busiest, way.place + 1);
        if (own < 0 || own == from || own == via || own == to)
            (void)VECTOR_PUSH(&l->ways, &l->schedule->error, way);
    }
    detours->wanted.end = (int)l->ways.count;
    for (int host = 0; host < hosts; host++)
        passing[host] = 0;
}

/* In turns, times l->turns. */
static int64_t time_of(const Levelling *l, int turn, Leg leg) {
    if (leg == LEG_DIRECT)
        return (int64_t)turn * l->turns;
    return (int64_t)turn * (l->turns - l->lag) +
           (leg == LEG_FROM_RELAY) * (int64_t)l->lag * l->turns;
}

/* Merges the three sequences of legs by their times. */
static void number_rounds(const Levelling *l) {
    int next[LEGS] = {0};
    for (int done = 0, round = 0; done < LEGS * l->turns; done++) {
        Leg first = LEGS;
        for (Leg leg = 0; leg < LEGS; leg++)
            if (next[leg] < l->turns &&
                (first == LEGS || time_of(l, next[leg], leg) < time_of(l, next[first], first)))
                first = leg;
        int turn = next[first]++;
        l->round[turn][first] = round;
        round += first == LEG_DIRECT ? 1 : detours_of(l, turn).busiest;
    }
}

static int rank_at(const Levelling *l, int host, int slot) {
    return l->hosts.ranks[l->hosts.first[host] + slot];
}

static void add_slice(const Levelling *l, int turn, Way way, int from_slot) {
    int sweep = turn / l->hosts.count, slice = sweep % l->slices,
        slices = way.from == way.to ? 1 : l->slices,
        to_slot = (from_slot + sweep / l->slices) % l->fullest,
        senders = group_size(&l->hosts, way.from), receivers = group_size(&l->hosts, way.to);
    if (from_slot >= senders || to_slot >= receivers || slice >= slices)
        return;
    int from = rank_at(l, way.from, from_slot), to = rank_at(l, way.to, to_slot);
    int64_t count = l->collective->count, start = part_start(count, slices, slice);
    Transfer t = {l->round[turn][LEG_DIRECT],
                  from,
                  to,
                  .source_buffer = BUFFER_INPUT,
                  .source = to * count + start,
                  .target = from * count + start,
                  .length = part_start(count, slices, slice + 1) - start};
    if (way.via != NO_RELAY) {
        Transfer there = t;
        there.round = l->round[turn][LEG_TO_RELAY] + way.place;
        t.round = l->round[turn][LEG_FROM_RELAY] + way.place;
        there.to = t.from = rank_at(l, way.via, senders <= receivers ? from_slot : to_slot);
        there.target_buffer = t.source_buffer = BUFFER_SCRATCH;
        there.target = t.source = l->relayed[there.to];
        l->relayed[there.to] += t.length;
        schedule_put(l->schedule, there);
    }
    schedule_put(l->schedule, t);
}

/* Of `count` senders in a circle, which each send `distance` on: the next after `previous` that is
 * `own` or sends to it, or any if that is negative. `count` if there is none. */
static int next_sender(int own, int distance, int count, int previous) {
    if (own < 0)
        return previous + 1;
    int feeder = wrap(own - distance, count);
    return min_int(own > previous ? own : count, feeder > previous ? feeder : count);
}

static void add_way(const Levelling *l, int turn, Way way) {
    int matching = turn / l->hosts.count / l->slices;
    for (int slot = -1; (slot = next_sender(l->own_slot, matching, l->fullest, slot)) < l->fullest;)
        add_slice(l, turn, way, slot);
}

static void add_turn(const Levelling *l, const Relays *relays, int turn) {
    int hosts = l->hosts.count, distance = distance_of(l, turn);
    for (int from = -1; (from = next_sender(l->own_host, distance, hosts, from)) < hosts;) {
        int to = (from + distance) % hosts;
        if (relay_of(relays, from, to, turn / hosts % l->shares) == NO_RELAY)
            add_way(l, turn, (Way){from, NO_RELAY, to, 0});
    }
    Span wanted = detours_of(l, turn).wanted;
    for (int i = wanted.first; i < wanted.end; i++)
        add_way(l, turn, l->ways.items[i]);
}

static void add_turns(Levelling *l) {
    Error *error = &l->schedule->error;
    Pool *pool = &l->hosts.pool;
    int hosts = l->hosts.count, *passing = POOL_ARRAY(pool, int, hosts);
    l->detours = POOL_ARRAY(pool, Detours, l->shares * hosts);
    l->round = pool_take(pool, l->turns, sizeof *l->round);
    l->relayed = POOL_ARRAY(pool, int64_t, l->collective->ranks);
    Relays relays;
    if (!pool_ready(pool, error) ||
        !relays_choose(l->collective, &l->hosts, l->shares, &relays, error))
        return;
    for (int turn = 0; relays.via && turn < l->shares * hosts; turn++)
        list_detours(l, &relays, turn, passing);
    number_rounds(l);
    for (int turn = 0; turn < l->turns && error->kind == ERROR_NONE; turn++)
        add_turn(l, &relays, turn);
}

void alltoall_levelled(const Collective *collective, Schedule *schedule) {
    Levelling l = {collective, schedule, .own_host = -1, .own_slot = -1};
    if (!schedule_has_room(schedule, (double)collective->ranks * collective->ranks) ||
        !host_groups_create(collective, &l.hosts, &schedule->error))
        return;
    survey(&l);
    cut_blocks(&l);
    int64_t turns = (int64_t)l.slices * l.fullest * l.hosts.count;
    if (turns > schedule->limit) {
        (void)FAIL_LIMIT(&schedule->error, "its schedule passes the limit of %d rounds",
                         schedule->limit);
    } else if (schedule_has_room(schedule, (double)l.slices * collective->ranks *
                                               (collective->ranks - l.fullest))) {
        l.turns = (int)turns;
        set_window(&l);
        add_turns(&l);
    }
    free(l.ways.items);
    host_groups_free(&l.hosts);
}
