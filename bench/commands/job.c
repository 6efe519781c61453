/* job: one of the scripts in jobs/, made whole with the site's settings and the user's flags. */
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/quoting.h"
#include "base/saving.h"
#include "base/spelling.h"
#include "base/text.h"
#include "bench/build.h"
#include "bench/cluster/child.h"
#include "bench/commands/directives.h"
#include "bench/commands/job_check.h"
#include "bench/commands/table.h"
#include "bench/embedded.h"
#include "collectives/operations/operation.h"
#include "topo/formats/hostfile.h"

/* In a script of jobs/, the lines that find and read the other two files lie between these. */
#define PREAMBLE_START "\n# Slurm runs a copy"
#define PREAMBLE_END "common.sh\"\n\n"

typedef struct {
    const char *name, *summary;
    const char *runs; /* a command */
} Script;

/* It serves every operation that has no script of its own, and takes that as its first word. */
#define ANY_COLLECTIVE "collective"

static const Script JOBS[] = {
    {"bcast", "compares the broadcasts", "bcast"},
    {"mapping", "measures a pattern's congestion under several placements", "exchange"},
    {"probe", "measures the network, and saves it", "probe"},
    {"acceptance", "fails if a host is slow, and lists those", "probe"},
    {"profile", "profiles the program after --, and saves the advice", "profile"},
    {"congest", "times canaries beside congestors; it slows other users", "congest"},
    {"sweep", "compares the broadcasts on ever fewer nodes, as a job array", "bcast"},
};

static const Flag NODE_COUNT_FLAG = {
    .name = "nodes",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = 1 << 20,
    .help = "how many nodes to ask for",
};
static const Flag TASKS_PER_NODE_FLAG = {
    .name = "ranks-per-host",
    .argument = "N",
    .type = FLAG_INTEGER,
    .least = 1,
    .most = 1 << 16,
    .help = "how many ranks to start on each",
};
/* A duration, or a time in one of Slurm's own spellings. */
static const Flag TIME_LIMIT_FLAG = {
    .name = "time",
    .argument = "TIME",
    .type = FLAG_TEXT,
    .help = "the job's time limit, as in 20min or 0:20:00",
};
static const Flag ACCOUNT_FLAG = {
    .name = "account",
    .argument = "NAME",
    .type = FLAG_TEXT,
    .help = "Slurm's account",
};
static const Flag PARTITION_FLAG = {
    .name = "partition",
    .argument = "NAME",
    .type = FLAG_TEXT,
    .help = "Slurm's partition",
};
static const Flag LAUNCHES_FLAG = {
    .name = "launches",
    .argument = "N",
    .type = FLAG_INTEGER,
    .fallback = "5",
    .least = 1,
    .most = 1000,
    .help = "of a collective's or a mapping's job, for compare to pool (default 5)",
};

static const Flag NO_CHECK_FLAG = {
    .name = "no-check",
    .type = FLAG_SWITCH,
    .help = "check only the flags' spelling, as for files that do not exist yet",
};

static const Flag SITE_FLAG = {
    .name = "site",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "the site's settings, like jobs/site.sh (default: $TOPOCAST_SITE)",
};
static const Flag SUBMIT_FLAG = {
    .name = "submit",
    .type = FLAG_SWITCH,
    .help = "submit the script, instead of printing it",
};

static bool find_script(const Options *options, Script *script, Error *error) {
    const char *name = options->operand_count > 0 ? options->operands[0] : "";
    const Operation *operation = operation_find(name);
    Label known = operation_names();
    *script = (Script){ANY_COLLECTIVE, .runs = operation ? operation->name : NULL};
    for (int i = 0; i < COUNT_OF(JOBS); i++) {
        if (!operation_find(JOBS[i].name))
            label_list(&known, JOBS[i].name);
        if (strcmp(name, JOBS[i].name) == 0)
            *script = JOBS[i];
    }
    return script->runs || FAIL_INPUT(error, "job needs one of %s, as in: %s%s", known.text,
                                      JOB_COMMAND.example, spelling_hint(name, known.text).text);
}

/* Finds a slip now, rather than after a wait in the queue. */
static bool check_flags(const Options *options, Script script, Error *error) {
    Options inner = {0};
    Command command;
    bool ok =
        command_find(script.runs, &command, error) &&
        command_parse(&command, options->operands + 1, &inner, error) &&
        (!inner.has_bare_network ||
         FAIL_INPUT(error, "in a job, give the network as --network NETWORK")) &&
        (!option_is_given(&inner, &OUTPUT_FLAG) ||
         FAIL_INPUT(error,
                    "a job saves its rows in its own folder; leave out the --output after --"));
    options_free(&inner);
    return ok;
}

/* A list of nodes gives their number, unless the user does. */
static bool gather_directives(const Options *options, const char *text, Directives *directives,
                              Error *error) {
    const char *time = option_text(options, &TIME_LIMIT_FLAG), *list;
    double seconds = 0;
    Names nodes = {0};
    bool ok =
        directives_read(text, strstr(text, PREAMBLE_START), options, directives, error) &&
        (!time || parse_job_time(time, &seconds, error) || FAIL_IN(error, "--time")) &&
        (!(list = directives_find(directives, "nodelist")) || hostfile_load(list, &nodes, error) ||
         FAIL_IN(error, "--nodelist")) &&
        directives_set(directives, "nodes",
                       nodes.count > 0 ? label_format("%d", nodes.count).text : NULL, error) &&
        directives_set(directives, "nodes", option_text(options, &NODE_COUNT_FLAG), error) &&
        directives_set(directives, "ntasks-per-node", option_text(options, &TASKS_PER_NODE_FLAG),
                       error) &&
        directives_set(directives, "time",
                       time && time[strspn(time, "0123456789:-")]
                           ? label_format("%.0f", ceil(seconds / 60)).text
                           : time,
                       error) &&
        directives_set(directives, "account", option_text(options, &ACCOUNT_FLAG), error) &&
        directives_set(directives, "partition", option_text(options, &PARTITION_FLAG), error);
    names_free(&nodes);
    return ok;
}

/* A time limit that the user did not give grows to twice the expected time. */
static bool check_job(const Options *options, Script script, const char *text,
                      Directives *directives, Error *error) {
    Command command;
    JobRequest request = {&command, text, options->operands + 1, 0, 0};
    int launches = strstr(text, "\nrepeat ") ? option_int(options, &LAUNCHES_FLAG) : 1;
    double seconds, limit;
    const char *nodes = directives_find(directives, "nodes"),
               *per_host = directives_find(directives, "ntasks-per-node"),
               *time = directives_find(directives, "time");
    if (!command_find(script.runs, &command, error) ||
        !parse_int(nodes ? nodes : "", 1, 1 << 20, &request.nodes, error) ||
        !parse_int(per_host ? per_host : "", 1, 1 << 16, &request.per_host, error) ||
        !parse_job_time(time ? time : "", &limit, error))
        return false;
    if ((int64_t)request.nodes * request.per_host > VERTEX_LIMIT)
        return FAIL_LIMIT(error, "a job has at most %d ranks", VERTEX_LIMIT);
    if (!job_check(&request, &seconds, error))
        return false;
    if (isnan(seconds))
        return true;
    seconds *= launches;
    if (option_is_given(options, &TIME_LIMIT_FLAG) && limit > 0 && seconds > limit)
        return FAIL_INPUT(error,
                          "--time: the job would take about %s (%.0f s); allow more, or give fewer "
                          "sizes, algorithms or --launches",
                          duration_label(seconds).text, seconds);
    fprintf(stderr,
            "topocast: the job should take about %s (%.0f s) in %s, planning included, and %.3g "
            "node-hours\n",
            duration_label(seconds).text, seconds, count_label(launches, "launch").text,
            seconds * request.nodes / 3600);
    return option_is_given(options, &TIME_LIMIT_FLAG) || 2 * seconds <= limit ||
           directives_set(directives, "time", label_format("%.0f", ceil(2 * seconds / 60)).text,
                          error);
}

static bool add_settings(const Options *options, char **words, CharVector *script, Error *error) {
    const char *path = option_text(options, &SITE_FLAG) ? option_text(options, &SITE_FLAG)
                                                        : getenv("TOPOCAST_SITE");
    char self[PATH_MAX];
    Text site = {.whole = embedded_text("jobs/site.sh")};
    bool ok = (!path || !*path || text_read(path, &site, error)) &&
              chars_print(script, error, "\n%s\n", site.whole);
    text_free(&site);
    /* The directives must not lose to the site's, which a script that submits itself passes on. */
    return ok &&
           (!option_is_given(options, &ACCOUNT_FLAG) || chars_print(script, error, "ACCOUNT=\n")) &&
           (!option_is_given(options, &PARTITION_FLAG) ||
            chars_print(script, error, "PARTITION=\n")) &&
           (!option_is_given(options, &LAUNCHES_FLAG) ||
            chars_print(script, error, "LAUNCHES=%d\n", option_int(options, &LAUNCHES_FLAG))) &&
           chars_print(script, error, "[ -n \"${TOPOCAST:-}\" ] || TOPOCAST=") &&
           quote_word(build_find_program(self) ? self : "topocast", script, error) &&
           chars_print(script, error, "\n[ -z \"${SLURM_JOB_ID:-}\" ] || set --") &&
           quote_words(words, script, error) && chars_print(script, error, " \"$@\"\n\n");
}

static bool compose(const Options *options, Script source, CharVector *script, Error *error) {
    const char *text = embedded_text(label_format("jobs/%s.sbatch", source.name).text);
    char **words = options->operands + (strcmp(source.name, ANY_COLLECTIVE) != 0);
    Directives directives = {0};
    bool ok = gather_directives(options, text, &directives, error) &&
              (option_is_given(options, &NO_CHECK_FLAG) ||
               check_job(options, source, text, &directives, error)) &&
              chars_append(script, text, strstr(text, "#SBATCH") - text, error) &&
              directives_write(&directives, script, error) &&
              add_settings(options, words, script, error) &&
              chars_print(script, error, "%s\n%s", embedded_text("jobs/common.sh"),
                          strstr(text, PREAMBLE_END) + strlen(PREAMBLE_END));
    directives_free(&directives);
    return ok;
}

/* Outside a job the script submits itself. */
static bool submit(const char *path, const char *script, Error *error) {
    if (!child_exists("sbatch"))
        return FAIL_INPUT(error, "--submit needs sbatch, which is not on the PATH");
    char temporary[] = "topocast-job-XXXXXX";
    int file = saving_replaces(path) ? -1 : mkstemp(temporary), status;
    if (file >= 0)
        close(file);
    char *used = saving_replaces(path) ? (char *)path : temporary;
    unsetenv("SLURM_JOB_ID");
    bool ok = saving_text(used, script, error) &&
              child_run((char *[]){"bash", "--", used, NULL}, &status, error) &&
              (status == 0 || FAIL_RUN(error, "sbatch refused the job"));
    if (file >= 0)
        unlink(temporary);
    return ok;
}

static bool run_job(Options *options, Results *results, Error *error) {
    results->is_written = true;
    CharVector script = {0};
    Script source;
    bool ok = find_script(options, &source, error) && check_flags(options, source, error) &&
              compose(options, source, &script, error) &&
              (option_is_given(options, &SUBMIT_FLAG) ? submit : saving_text)(results->path,
                                                                              script.items, error);
    free(script.items);
    return ok;
}

static void help_jobs(FILE *stream) {
    fputs("\nJobs:\n", stream);
    for (int i = 0; i < COUNT_OF(JOBS); i++)
        help_entry(stream, JOBS[i].name, JOBS[i].summary);
    for (int i = 0; OPERATIONS[i]; i++)
        if (OPERATIONS[i] != &BCAST)
            help_entry(stream, OPERATIONS[i]->name, "compares that collective's algorithms");
}

const Command JOB_COMMAND = {
    .name = "job",
    .usage = "JOB [FLAGS] [-- FLAGS OF ITS COMMAND]",
    .summary = "Write or submit a Slurm job",
    .example = "topocast job bcast --nodes 8 --partition short --submit -- --sizes 8:16M",
    .flags = {&NODE_COUNT_FLAG, &TASKS_PER_NODE_FLAG, &TIME_LIMIT_FLAG, &ACCOUNT_FLAG,
              &PARTITION_FLAG, &SBATCH_FLAGS, &LAUNCHES_FLAG, &NO_CHECK_FLAG, &SITE_FLAG,
              &SUBMIT_FLAG, &OUTPUT_FLAG, &HELP_FLAG},
    .operands = OPERANDS_SOME,
    .run = run_job,
    .more_help = help_jobs,
};
