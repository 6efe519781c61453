/* tune: turns measured collectives into rules for the preload layer, MPICH or Open MPI. */
#include "base/quoting.h"
#include "base/saving.h"
#include "bench/commands/hot_collectives.h"
#include "bench/commands/profiles.h"
#include "bench/commands/table.h"
#include "bench/measure/method.h"
#include "bench/measure/setup.h"
#include "bench/tuning/exports.h"
#include <string.h>

static const Flag FOR_FLAG = {
    .name = "for",
    .argument = "topocast|mpich|openmpi",
    .type = FLAG_CHOICE,
    .fallback = "topocast",
    .help = "the preload layer's tuning file, or a library's own rules",
};
static const Flag SAVE_RULES_FLAG = {
    .name = "output",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "save the rules, and print how they came about",
};
static const Flag BASE_FLAG = {
    .name = "base",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "the MPICH library to take the other defaults from (default: ours)",
};

static const Flag SAME_DATATYPES_FLAG = {
    .name = "same-datatypes",
    .help = "all ranks of a call give the same datatype and count, as some rules need",
};
static const Flag COMMUTING_OPS_FLAG = {
    .name = "commuting-ops",
    .help = "every reduction's operation commutes, as some of Open MPI's rules need",
};

static bool export_ours(Export *export, Error *error) {
    (void)error;
    Tuning tuning;
    findings_as_tuning(export->findings, &tuning);
    tuning_write(export->rules, &tuning);
    put_text(export->settings, "LD_PRELOAD", "libtopocast-preload.so");
    put_text(export->settings, "TOPOCAST_TUNING", export->rules_path);
    return true;
}

typedef struct {
    const Catalogue *catalogue;
    Exporter *write;
    const char *bypass_suffix;
} Target;

/* In the order of the choices of --for. */
static const Target TARGETS[] = {
    {NULL, export_ours, NULL},
    {&MPICH_CATALOGUE, export_mpich, ".ch4"},
    {&OPEN_MPI_CATALOGUE, export_open_mpi, ".han"},
};

/* When the rules take the standard output, the rows are dropped, and the notes go beside them. */
static bool tell_settings(const Export *export, Results *results, Error *error) {
    CharVector line = {0};
    bool ok = true;
    for (const Value *setting = export->settings->first; ok && setting; setting = setting->next)
        ok = chars_print(&line, error, " %s=", setting->key) &&
             quote_word(setting->text, &line, error);
    if (ok)
        results_note(results, "Saved %s. Run with%s",
                     count_label(export->findings->count, "rule").text, line.items);
    free(line.items);
    for (const Value *note = results->notes->first; ok && results->is_written && note;
         note = note->next)
        fprintf(stderr, "%s\n", note->text);
    return ok;
}

static bool save_rules(Options *options, const Target *target, const Runs *runs,
                       const Findings *findings, Results *results, Error *error) {
    const char *path = option_text(options, &SAVE_RULES_FLAG);
    bool is_file = saving_replaces(path), has_bypass = is_file && target->bypass_suffix;
    Export export = {
        .findings = findings,
        .base = option_text(options, &BASE_FLAG),
        .rules_path = is_file ? path : "FILE",
        .bypass_path =
            has_bypass ? pool_format(&options->pool, "%s%s", path, target->bypass_suffix) : NULL,
        .settings = put_object(results->context, "settings"),
        .results = results};
    Saving rules, bypass = {0};
    if (!pool_ready(&options->pool, error) || !pool_ready(&results->pool, error) ||
        !runs_spare(runs, export.bypass_path, error) || !saving_begin(path, &rules, error))
        return false;
    if (has_bypass && !saving_begin(export.bypass_path, &bypass, error))
        return saving_conclude(&rules, false, error);
    export.rules = rules.stream;
    export.bypass = bypass.stream;
    bool ok = target->write(&export, error);
    if (has_bypass) {
        bool is_kept = ok && export.is_bypass_used;
        ok = saving_conclude(&bypass, is_kept, error) == is_kept && ok;
    }
    results->is_written = !is_file;
    return saving_conclude(&rules, ok, error) && pool_ready(&results->pool, error) &&
           tell_settings(&export, results, error);
}

static bool names_a_profile(char **words) {
    for (char **word = words; *word; word++)
        if ((word == words || (strcmp(word[-1], "-o") != 0 && strcmp(word[-1], "--output") != 0)) &&
            is_profile(*word))
            return true;
    return false;
}

static const Flag MEASURING_FLAGS = FLAG_GROUP_OF(&SESSION_FLAGS, &METHOD_FLAGS, &DRY_RUN_FLAG);

static bool find_runs(Options *options, const char *output, Results *results, Runs *runs,
                      Error *error) {
    const Flag *misplaced = option_given_of(options, &MEASURING_FLAGS);
    if (!names_a_profile(options->words))
        return (!misplaced ||
                FAIL_INPUT(error, "--%s is for tuning from a profile", misplaced->name)) &&
               runs_read(options->operands, options->operand_count, output, &options->pool, runs,
                         error);
    if (options->operand_count > 1)
        return FAIL_INPUT(error, "tune takes a profile on its own");
    if (output && saving_is_same_file(output, options->operands[0]))
        return FAIL_INPUT(error, "--output would replace the profile");
    return hot_collectives_measure(options, options->operands[0], results, runs, error);
}

static bool run_tune(Options *options, Results *results, Error *error) {
    Runs runs = {0};
    Findings findings = {0};
    int target = option_int(options, &FOR_FLAG);
    RuleTerms terms = {TARGETS[target].catalogue, option_real(options, &THRESHOLD_FLAG),
                       (option_is_given(options, &SAME_DATATYPES_FLAG) ? COUNTS_ELEMENTS : 0) |
                           (option_is_given(options, &COMMUTING_OPS_FLAG) ? IGNORES_ORDER : 0)};
    const char *path = option_text(options, &SAVE_RULES_FLAG);
    bool ok = (options->operand_count > 0 ||
               FAIL_INPUT(error, "tune needs results, as in: %s", TUNE_COMMAND.example)) &&
              (!option_is_given(options, &BASE_FLAG) || TARGETS[target].write == export_mpich ||
               FAIL_INPUT(error, "--base goes with --for mpich")) &&
              find_runs(options, path, results, &runs, error);
    if (ok && results->is_writer)
        ok = rules_find(&runs, terms, &findings, results, error) &&
             save_rules(options, &TARGETS[target], &runs, &findings, results, error);
    free(runs.items);
    return ok;
}

static bool dry_run_tune(Options *options, Results *results, Error *error) {
    return (options->operand_count == 1 && is_profile(options->operands[0]))
               ? hot_collectives_predict(options, options->operands[0], results, error)
               : FAIL_INPUT(error, "--dry-run is for tuning from a profile");
}

const Command TUNE_COMMAND = {
    .name = "tune",
    .usage = "RESULTS...|PROFILE [FLAGS]",
    .summary = "Turn measured collectives into rules for the preload layer, MPICH or Open MPI",
    .example = "topocast tune bcast.json allreduce.json --for mpich -o selection.json",
    .flags = {&FOR_FLAG, &SAVE_RULES_FLAG, &THRESHOLD_FLAG, &BASE_FLAG, &SAME_DATATYPES_FLAG,
              &COMMUTING_OPS_FLAG, &MEASURING_FLAGS, &FORMAT_FLAG, &HELP_FLAG},
    .operands = OPERANDS_SOME,
    .needs_mpi = names_a_profile,
    .run = run_tune,
    .dry_run = dry_run_tune,
};
