/* profile: runs a program under the profiler, and turns its ranks' records into results. */
#include <string.h>

#include "base/quoting.h"
#include "base/saving.h"
#include "bench/cluster/child.h"
#include "bench/cluster/slurm.h"
#include "bench/commands/table.h"
#include "bench/measure/context.h"
#include "bench/measure/locate.h"
#include "bench/measure/setup.h"
#include "bench/profile/profile.h"
#include "bench/profile/watcher.h"

enum { ROWS_SHOWN = 12 };
static const char *const COLUMNS[] = {"call",         "ranks",       "size",    "calls", "bytes",
                                      "mean_seconds", "max_seconds", "waiting", NULL};

static const Flag TUNING_FLAG = {
    .name = "tuning",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "run the program's collectives by this tuning file, in any language",
};

static const Flag NO_SAMPLING_FLAG = {
    .name = "no-sampling",
    .type = FLAG_SWITCH,
    .help = "never put a barrier before a collective to time the waiting",
};

static const Flag COLLECT_FLAG = {
    .name = "collect",
    .type = FLAG_SWITCH,
    .help = "run nothing, and make the profile of a job that was killed outright",
};

typedef struct {
    const Options *options;
    Results *results;
    const char *folder;
    Tuning *tuning; /* or NULL */
} Collection;

/* Only some of a session is needed to find the hosts. The run has been paid for, so a network that
 * does not fit it gives way to one switch. */
static bool locate(const Collection *c, const Records *records, Session *session, Error *error) {
    Machines *machines = &session->machines;
    *session = (Session){.ranks = records->ranks, .platform = platform_in_use()};
    machines->of_rank = POOL_ARRAY(&machines->pool, const char *, records->ranks);
    bool ok = pool_ready(&machines->pool, error);
    for (int rank = 0; ok && rank < records->ranks; rank++) {
        const Record *record = &records->of_rank[rank];
        machines->of_rank[rank] = record->path ? record->header.machine.text : "unknown";
        ok = names_add(&machines->names, machines->of_rank[rank], error) >= 0;
    }
    if (!ok || locate_job(read_network_request(c->options), option_text(c->options, &HOST_MAP_FLAG),
                          session, error))
        return ok;
    results_warn(c->results, "The hosts are taken to share one switch: %s.", error->message);
    job_free(&session->job);
    network_free(&session->network);
    session->platform = &PLATFORMS[PLATFORM_HARDWARE];
    return locate_job((NetworkRequest){0}, NULL, session, error);
}

static void warn_of_gaps(const Records *records, Results *results) {
    bool is_full = false;
    for (int rank = 0; rank < records->ranks; rank++)
        is_full = is_full || records->of_rank[rank].header.is_full;
    put_bool(results->context, "complete", records->is_complete && !is_full);
    if (records->found < records->ranks)
        results_warn(results,
                     "Only %d of the %d ranks' records were found; put --output on a file system "
                     "that all hosts share.",
                     records->found, records->ranks);
    else if (!records->is_complete)
        results_warn(
            results,
            "The run was cut short. This is its profile up to each rank's last finished call.");
    if (is_full)
        results_warn(results, "Some calls were not recorded, for want of memory or disk space.");
}

/* The words that the advice repeats in its commands. */
static bool spell(const Collection *c, Profile *profile, Pool *pool, Error *error) {
    CharVector network = {0}, program = {0};
    const char *path = c->results->path, *ending = strrchr(path, '.');
    bool ok = quote_words(c->options->operand_count > 0 ? c->options->operands
                                                        : (char *[]){"PROGRAM", NULL},
                          &program, error);
    for (const Option *option = c->options->items;
         ok && option < c->options->items + c->options->count; option++)
        if (option->text && option->flag->argument && !option->flag->is_incidental &&
            option->flag != &TUNING_FLAG)
            ok = chars_print(&network, error, " --%s ", option->flag->name) &&
                 quote_word(option->text, &network, error);
    profile->stem = pool_format(
        pool, "%.*s", (int)(ending && !strchr(ending, '/') ? ending - path : (long)strlen(path)),
        path);
    profile->network = pool_format(pool, "%s", network.items ? network.items : "");
    profile->program = pool_format(pool, "%s", ok ? program.items : "");
    free(network.items);
    free(program.items);
    return ok && pool_ready(pool, error);
}

static bool describe(const Collection *c, const Records *records, Session *session, Error *error) {
    Results *results = c->results;
    Pool pool = {0};
    Profile profile = {records, session->platform, &session->job, .was_tuned = c->tuning};
    bool ok = spell(c, &profile, &pool, error) && times_find(records, &profile.times, error) &&
              chars_print(&session->command_line, error, "topocast profile") &&
              quote_words(c->options->words, &session->command_line, error) &&
              context_put_provenance(session, results, error);
    if (ok) {
        describe_job(
            results,
            label_format("Profile of%s, %s", profile.program, session->platform->name).text,
            &session->job);
        put_text(results->context, "source", session->platform->name);
        put_text(results->context, "program", profile.program + 1);
        warn_of_gaps(records, results);
        times_put(&profile.times, records->found, results);
    }
    /* The times are safe on disk before the searches begin, which a dying job may not outlast. */
    ok = ok && results_checkpoint(results, error);
    if (ok && !(traffic_find(records, c->tuning, &session->network, &session->job, &profile.traffic,
                             error) &&
                profile_put_links(&profile, results, error) && results_checkpoint(results, error) &&
                profile_put_advice(&profile, results, error)))
        results_warn(results, "The links' loads and the advice are not complete: %s.",
                     error->message);
    traffic_free(&profile.traffic);
    free(profile.times.rows.items);
    pool_free(&pool);
    return ok;
}

/* Standard output is the program's own. */
static void summarise_run(Results *results) {
    Value *last = results->rows->first;
    for (int shown = 1; last && last->next && shown < ROWS_SHOWN; shown++)
        last = last->next;
    if (last && last->next) {
        last->next = NULL;
        results_note(results, "These are the %d longest rows, and %s has all.", ROWS_SHOWN,
                     results->path);
    }
    fputc('\n', stderr);
    write_table(stderr, results);
    for (const Value *advice = value_first(value_find(results->context, "advice")); advice;
         advice = advice->next) {
        double seconds = value_number(advice, "seconds_saved");
        fputc('\n', stderr);
        write_wrapped(
            stderr,
            label_format("%s%s",
                         seconds > 0 ? label_format("To save about %.3g s: ", seconds).text : "",
                         value_text(advice, "text"))
                .text);
        if (*value_text(advice, "command"))
            fprintf(stderr, "    %s\n", value_text(advice, "command"));
    }
}

static bool collect(const Collection *c, uint64_t run, Error *error) {
    Records records;
    Session session = {0};
    bool ok = records_read(c->folder, run, &records, error) &&
              locate(c, &records, &session, error) && describe(c, &records, &session, error) &&
              results_write(c->results, error);
    if (ok) {
        summarise_run(c->results);
        records_remove(c->folder, &records);
    }
    c->results->is_writer = false;
    session_close(&session);
    records_free(&records);
    return ok;
}

static void collect_for_watcher(void *context, uint64_t run) {
    const Collection *c = context;
    Error error;
    c->results->is_writer = true;
    if (!collect(c, run, &error))
        fprintf(
            stderr,
            "topocast: warning: there is no profile: %s. The records stay in %s, for --collect.\n",
            error.message, c->folder);
}

/* Every rank finds a slip, so that none starts the program. Slurm is asked only once, at the end.
 */
static bool check_request(Options *options, Collection *c, Error *error) {
    NetworkRequest request = read_network_request(options);
    const char *tuning = option_text(options, &TUNING_FLAG);
    Network network = {0};
    Text text = {0};
    c->tuning = tuning ? POOL_ARRAY(&options->pool, Tuning, 1) : NULL;
    bool ok =
        pool_ready(&options->pool, error) &&
        (saving_replaces(c->results->path) ||
         FAIL_INPUT(error, "--output: a profile needs a file")) &&
        (!request.failed ||
         FAIL_INPUT(error,
                    "--fail: a program's ranks cannot sit out; launch it on the sound hosts")) &&
        (!request.source || strcmp(request.source, SLURM_NETWORK) == 0 ||
         open_network(request, request.source, &network, error)) &&
        (!tuning || (text_read(tuning, &text, error) && tuning_parse(&text, c->tuning, error)));
    text_free(&text);
    network_free(&network);
    return ok;
}

static bool run_profile(Options *options, Results *results, Error *error) {
    results->columns = COLUMNS;
    results->path = results->path ? results->path : "profile.json";
    if (results->style == STYLE_TABLE)
        results->style = STYLE_JSON;
    Collection c = {options, results, pool_format(&options->pool, "%s.ranks", results->path), NULL};
    if (!check_request(options, &c, error))
        return false;
    if (option_is_given(options, &COLLECT_FLAG))
        return collect(&c, 0, error);
    if (options->operand_count == 0)
        return FAIL_INPUT(error, "profile needs a program, as in: %s", PROFILE_COMMAND.example);
    if (!child_exists(options->operands[0]))
        return FAIL_INPUT(error, "'%s' is not a program that can be run", options->operands[0]);
    if (option_is_given(options, &DRY_RUN_FLAG)) {
        results->is_written = true;
        if (results->is_writer)
            puts("The flags are sound, and the run would take as long as the program does.");
        return true;
    }
    return watch_program(&(Watch){options->operands, c.folder,
                                  !option_is_given(options, &NO_SAMPLING_FLAG),
                                  platform_in_use()->has_real_links,
                                  option_text(options, &TUNING_FLAG), collect_for_watcher, &c},
                         error);
}

const Command PROFILE_COMMAND = {
    .name = "profile",
    .usage = "[FLAGS] -- PROGRAM [ARGUMENTS]",
    .summary =
        "Find where an MPI program's time goes, which link holds it back, and what to change",
    .example = "srun topocast profile --network slurm -o run.json -- ./app input",
    .flags = {&NETWORK_FLAG, &NETWORK_FLAGS, &HOST_MAP_FLAG, &RANKS_PER_HOST_FLAG, &TUNING_FLAG,
              &NO_SAMPLING_FLAG, &COLLECT_FLAG, &DRY_RUN_FLAG, &OUTPUT_FLAG, &HELP_FLAG},
    .operands = OPERANDS_COMMAND,
    .runs_on_ranks = true,
    .run = run_profile,
    .dry_run = run_profile,
};
