#include "bench/measure/setup.h"

#include <string.h>

#include "base/quoting.h"
#include "bench/cli/command.h"
#include "bench/measure/counting.h"
#include "bench/measure/locate.h"
#include "runtime/agree.h"
#include "runtime/numa.h"

const Flag HOST_MAP_FLAG = {
    .name = "host-map",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "lines of 'MACHINE HOST' or 'RANK HOST', where names differ",
};
static const Flag BIND_FLAG = {
    .name = "bind",
    .type = FLAG_SWITCH,
    .help = "bind each rank to a core, within the launcher's binding",
};
static const Flag PAPI_FLAG = {
    .name = "papi",
    .argument = "EVENTS",
    .type = FLAG_WORDS,
    .help = "count these PAPI events, as in PAPI_TOT_CYC,perf::TASK-CLOCK",
};
static const Flag RESUME_FLAG = {
    .name = "resume",
    .type = FLAG_SWITCH,
    .is_incidental = true,
    .help = "keep the sizes that --output holds, and measure the rest",
};
const Flag DRY_RUN_FLAG = {
    .name = "dry-run",
    .type = FLAG_SWITCH,
    .help = "only predict the time and memory; needs no launcher",
};
const Flag RUN_RANKS_FLAG = {
    .name = "ranks",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 2,
    .most = RANK_LIMIT,
    .help = "how many ranks (default: one in every slot)",
};

const Flag SESSION_FLAGS =
    FLAG_GROUP_OF(&NETWORK_FLAG, &NETWORK_FLAGS, &HOST_MAP_FLAG, &RANKS_PER_HOST_FLAG, &BIND_FLAG,
                  &SEED_FLAG, &TIMEOUT_FLAG);
const Flag DRY_RUN_FLAGS = FLAG_GROUP_OF(&DRY_RUN_FLAG, &RUN_RANKS_FLAG);
const Flag RUN_FLAGS = FLAG_GROUP_OF(&SESSION_FLAGS, &METHOD_FLAGS, &PAPI_FLAG, &RESUME_FLAG,
                                     &DRY_RUN_FLAGS, &LINKS_FLAG);

/* Saved runs of format 1 spell these flags in this order, and --resume compares the spelling. Any
 * other flag follows them, so this list never grows. */
static const char *const SAVED_ORDER[] = {
    "network", "topology",  "nodes",          "link-rate",    "uplinks", "routes",
    "fail",    "host-map",  "ranks-per-host", "algo",         "root",    "ports",
    "segment", "radix",     "type",           "op",           "latency", "window",
    "pattern", "mapper",    "effort",         "communicator", "method",  "repetitions",
    "time",    "precision", "warm-up",        "sync",         "cold",    "rotate-root",
    "samples", "bind",      "papi",           "seed",         "links"};

static int saved_position(const Flag *flag) {
    int position = 0;
    while (position < COUNT_OF(SAVED_ORDER) && strcmp(SAVED_ORDER[position], flag->name) != 0)
        position++;
    return position;
}

static bool spell_invocation(const Options *options, Session *session, Error *error) {
    bool ok = chars_print(&session->command_line, error, "topocast %s", options->command) &&
              quote_words(options->words, &session->command_line, error) &&
              chars_print(&session->setup, error, "%s on %d ranks of %s, %s:", options->command,
                          session->ranks, session->network.name.text, session->platform->name);
    for (int position = 0; position <= COUNT_OF(SAVED_ORDER); position++) {
        for (int i = 0; ok && i < options->count; i++) {
            const Flag *flag = options->items[i].flag;
            const char *text = options->items[i].text;
            if (text && !flag->is_incidental && saved_position(flag) == position)
                ok = chars_print(&session->setup, error, " --%s%s%s", flag->name,
                                 flag->argument ? " " : "", text);
        }
    }
    return ok;
}

/* Not collective. */
static bool check_request(const Options *options, Session *session, Error *error) {
    if (!method_read(options, session->platform, &session->method, error) ||
        !launch_check(session->ranks, error))
        return false;
    return !option_is_given(options, &RUN_RANKS_FLAG) ||
           FAIL_INPUT(error, "--ranks is for --dry-run; in a run the launcher sets the count");
}

static bool open_communicator(Session *session, Error *error) {
    bool has_processors = session->platform->has_processors;
    if (!communicator_open(session->comm, &session->network, session->job.identity[session->rank],
                           has_processors ? numa_own_node() : -1, &session->communicator, error))
        return false;
    session->communicator.has_tried_sharing = !has_processors; /* its copies would take no time */
    return true;
}

static bool open_counters(Session *session, Error *error) {
    if (!session->platform->counts_every_link) {
        counting_open_ports(session);
        return true;
    }
    bool ok = session->rank > 0 || link_counters_open(&session->network, &session->counters, error);
    return agree(session->comm, ok, error);
}

static bool open_events(WordList names, Session *session, Error *error) {
    _Static_assert((int)WORD_LIST_LIMIT <= (int)EVENT_LIMIT, "every named event has room");
    if (names.count == 0)
        return true;
    if (!session->platform->has_processors)
        return FAIL_INPUT(error, "--papi: simulated ranks have no processor to count on");
    return events_open(session->comm, names.word, names.count, &session->events, error);
}

bool session_open(const Options *options, Session *session, Results *results, Error *error) {
    const Platform *platform = platform_in_use();
    *session = (Session){.comm = MPI_COMM_WORLD,
                         .platform = platform,
                         .resumes = option_is_given(options, &RESUME_FLAG),
                         .clock.leaders = MPI_COMM_NULL};
    MPI_Comm_rank(session->comm, &session->rank);
    MPI_Comm_size(session->comm, &session->ranks);
    results->is_writer = false;
    bool ok = check_request(options, session, error);
    if (!agree(session->comm, ok, error))
        return false;
    if (!locate_ranks(read_network_request(options), option_text(options, &HOST_MAP_FLAG), session,
                      error))
        return false;

    /* From here on, the communicator has only the ranks that take part. */
    results->is_writer = session->rank == 0;
    session->is_open = true;
    if (!launch_open(platform, session->comm, option_is_given(options, &BIND_FLAG),
                     &session->launch, error))
        return false;
    if (!open_communicator(session, error))
        return false;
    ok = spell_invocation(options, session, error);
    if (ok && platform->has_processors)
        ok = watchdog_start(&session->watchdog, session->rank, session->method.timeout, error);
    if (!agree(session->comm, ok, error))
        return false;

    session->clock = clock_create(session->comm, session->launch.machine, platform->sleep);
    session->model = platform->model(&session->network);
    if (!open_counters(session, error))
        return false;
    return open_events(option_words(options, &PAPI_FLAG), session, error);
}

void session_close(Session *session) {
    watchdog_stop(&session->watchdog);
    events_close(&session->events);
    ports_close(&session->ports);
    link_counters_close(&session->counters);
    job_free(&session->job);
    network_free(&session->network);
    machines_free(&session->machines);
    free(session->command_line.items);
    free(session->setup.items);
    if (!session->is_open)
        return;
    communicator_close(&session->communicator);
    clock_free(&session->clock);
    launch_close(&session->launch);
    if (session->comm != MPI_COMM_WORLD)
        MPI_Comm_free(&session->comm);
}
