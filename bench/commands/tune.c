/* tune: turns measured broadcasts into rules for the preload layer, MPICH or Open MPI. */
#include "base/saving.h"
#include "bench/commands/command.h"
#include "bench/tuning/exports.h"
#include "bench/tuning/gains.h"

static bool save_rules(const Options *options, Target target, const Tuning *tuning,
                       Results *results, Error *error) {
    static const char *const uses[] = {
        [TARGET_TOPOCAST] = "LD_PRELOAD=libtopocast-preload.so TOPOCAST_TUNING",
        [TARGET_MPICH] = "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE",
        [TARGET_OPEN_MPI] =
            "OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_dynamic_rules_filename"};
    const char *path = options->value[FLAG_SAVE_RULES];
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    if (target != TARGET_MPICH)
        (target == TARGET_TOPOCAST ? tuning_write : export_open_mpi)(saving.stream, tuning);
    bool ok = target != TARGET_MPICH ||
              export_mpich(saving.stream, tuning, options->value[FLAG_BASE], error);
    results->is_written = !saving_replaces(path);
    results_note(results, "Saved %s. Run with %s=%s", count_label(tuning->count, "rule").text,
                 uses[target], path ? path : "FILE");
    if (target == TARGET_MPICH)
        results_note(results, "With several ranks on a host, also set "
                              "MPIR_CVAR_BCAST_DEVICE_COLLECTIVE=0, which affects every size.");
    return saving_conclude(&saving, ok, error);
}

static bool run_tune(Options *options, Results *results, Error *error) {
    Runs runs = {0};
    Tuning tuning = {0};
    int target = TARGET_TOPOCAST;
    double threshold = DEFAULT_THRESHOLD;
    const char *path = options->value[FLAG_SAVE_RULES];
    bool ok =
        (options->operand_count > 0 ||
         FAIL_INPUT(error, "tune needs results, as in: %s", TUNE_COMMAND.example)) &&
        option_choice(options, FLAG_FOR, &target, error) &&
        option_percent(options, FLAG_THRESHOLD, &threshold, error) &&
        (!options->value[FLAG_BASE] || target == TARGET_MPICH ||
         FAIL_INPUT(error, "--base goes with --for mpich")) &&
        runs_read(options->operands, options->operand_count, path, &options->pool, &runs, error) &&
        gains_find(&runs, (Target)target, threshold, &tuning, results, error) &&
        save_rules(options, (Target)target, &tuning, results, error);
    free(runs.items);
    return ok;
}

const Command TUNE_COMMAND = {
    .name = "tune",
    .usage = "RESULTS... [FLAGS]",
    .summary = "Turn measured broadcasts into rules for the preload layer, MPICH or Open MPI",
    .example = "topocast tune bcast.json --for mpich -o selection.json",
    .flags = (const Flag[]){FLAG_FOR, FLAG_SAVE_RULES, FLAG_THRESHOLD, FLAG_BASE, FLAG_FORMAT,
                            FLAG_HELP, FLAG_END},
    .operands = OPERANDS_SOME,
    .run = run_tune,
};
