#include "bench/commands/job_check.h"

#include <string.h>

#include "base/text.h"
#include "bench/cluster/child.h"
#include "bench/cluster/slurm.h"
#include "bench/measure/setup.h"
#include "bench/networks.h"

/* For starting the ranks, on top of what a dry run counts. */
#define LAUNCH_SECONDS 3
#define LAUNCH_SECONDS_A_RANK 1e-3

static bool gives(char **words, const char *flag) {
    for (; *words; words++)
        if (strncmp(*words, flag, strlen(flag)) == 0 && strchr("=", (*words)[strlen(flag)]))
            return true;
    return false;
}

static char **with_default(Pool *pool, char **words, char *flag, char *value) {
    return !words || gives(words, flag) ? words
                                        : words_join(pool, words, (char *[]){flag, value, NULL});
}

/* A script gives its defaults as "default FLAG VALUE", at the start of a line or of a case's
 * branch. */
static char **with_scripts_defaults(const JobRequest *request, Pool *pool) {
    char **words = request->words, *cursor = pool_format(pool, "%s", request->script);
    for (char *line; cursor && (line = next_word(&cursor, "\n"));) {
        char *start = strstr(line, "default --"), *parts[3];
        const char *named = strstr(line, request->command->name);
        if (start &&
            (start == line || line[0] == '*' || (named && named < start && line[0] != '#')) &&
            !strchr(start, '$') && split_words(start, " ", parts, 3) >= 3)
            words = with_default(pool, words, parts[1], parts[2]);
    }
    int ranks = request->nodes * request->per_host, side = 1;
    for (int n = 2; n <= ranks / n; n++)
        side = ranks % n ? side : n;
    return strcmp(request->command->name, "exchange") == 0
               ? with_default(pool, words, "--pattern",
                              pool_format(pool, "torus:%dx%d", ranks / side, side))
               : words;
}

static void take_back(Options *options, const Flag *flag) {
    for (Option *option = options->items; option < options->items + options->count; option++)
        option->text = option->flag == flag ? NULL : option->text;
}

/* Slurm's topology is that of nodes not yet chosen, so one switch stands for it. */
static bool check_options(Options *options, Error *error) {
    const char *network = option_text(options, &NETWORK_FLAG),
               *host_map = option_text(options, &HOST_MAP_FLAG);
    Text text = {0};
    bool ok = !host_map || text_read(host_map, &text, error);
    text_free(&text);
    if (network && strcmp(network, SLURM_NETWORK) != 0)
        return ok;
    take_back(options, &NETWORK_FLAG);
    const Flag *const amending[] = {&NETWORK_FLAGS, NULL}, *flag;
    for (int i = 0; (flag = flag_at(amending, i)); i++)
        if (is_among(flag->name, "topology nodes uplinks fail add-links"))
            take_back(options, flag);
    return ok;
}

bool job_check(const JobRequest *request, double *seconds, Error *error) {
    const Command *command = request->command;
    int ranks = request->nodes * request->per_host;
    Results results;
    Options options = {0};
    results_begin(&results, command->name);
    Pool *pool = &results.pool;
    char **words = words_join(pool, (char *[]){"--dry-run", NULL}, request->words);
    if (!command->runs_on_ranks)
        words = with_default(pool,
                             with_default(pool, with_scripts_defaults(request, pool), "--ranks",
                                          pool_format(pool, "%d", max_int(ranks, 2))),
                             "--ranks-per-host", pool_format(pool, "%d", request->per_host));
    bool ok = pool_ready(pool, error) &&
              (ranks > 1 || command->runs_on_ranks ||
               FAIL_INPUT(error, "a run needs at least 2 ranks; ask for more --nodes")) &&
              command_parse(command, words, &options, error) && check_options(&options, error) &&
              command->dry_run(&options, &results, error);
    *seconds = value_number(results.context, "predicted_seconds") + LAUNCH_SECONDS +
               LAUNCH_SECONDS_A_RANK * ranks;
    options_free(&options);
    results_free(&results);
    return ok;
}
