#include "bench/commands/program.h"

#include <string.h>
#include <unistd.h>

#include "bench/build.h"
#include "bench/cluster/emulated.h"
#include "bench/cluster/launch.h"
#include "bench/commands/manual.h"
#include "bench/commands/table.h"
#include "bench/measure/setup.h"
#include "bench/networks.h"
#include "bench/report/svg.h"
#include "runtime/agree.h"

static int report(const Error *error, bool speaks) {
    if (speaks && error->message[0])
        fprintf(stderr, "topocast: %s\n", error->message);
    return error->kind == ERROR_RUN ? 1 : 2;
}

/* Rows that a failed run did finish are still written. */
static bool run(const Command *command, char **words, bool with_mpi, bool speaks, Error *error) {
    Options options;
    Results results;
    results_begin(&results, command->name);
    results.is_writer = speaks;
    put_text(results.context, "version", TOPOCAST_VERSION);
    bool ok = command_parse(command, words, &options, error) &&
              command_choose_output(&options, &results, error);
    if (with_mpi)
        ok = agree(MPI_COMM_WORLD, ok, error);
    if (ok && option_is_given(&options, &DRY_RUN_FLAG))
        ok = !speaks || command->dry_run(&options, &results, error);
    else
        ok = ok && command->run(&options, &results, error);

    Error writing;
    bool has_rows = results.rows && results.rows->first;
    if (results.is_writer && (ok || (has_rows && error->kind == ERROR_RUN)) &&
        !(results_write(&results, &writing) &&
          (!results.svg_path || svg_save(&results, &writing))) &&
        ok) {
        *error = writing;
        ok = false;
    }
    if (with_mpi && option_is_given(&options, &FAIL_FLAG))
        ok = launch_rejoin(ok || error->kind == ERROR_NONE, error);
    results_free(&results);
    options_free(&options);
    return ok;
}

static bool has_flag(char **words, const char *flag) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, flag) == 0)
            return true;
    return false;
}

int program_run(char **words) {
    Error error = {0};
    const char *name = words[0] ? words[0] : "help";
    if (strcmp(name, EMULATED_ENTRY) == 0) {
        emulated_enter(launcher_rank(), words + 1, &error);
        return report(&error, true);
    }
    if (strcmp(name, EMULATED_LOGIN) == 0) {
        emulated_log_in(words + 1, &error);
        return report(&error, true);
    }

    /* Of the copies that a launcher starts, one is enough to give help or refuse a command. */
    bool speaks = launcher_rank() == 0;
    if (strcmp(name, "--version") == 0) {
        if (speaks)
            printf("topocast %s\nMPI: %s\nlauncher: %s\n", TOPOCAST_VERSION,
                   build_mpi_library().text, launcher_program());
        return 0;
    }
    if (strcmp(name, "--manual") == 0) {
        manual_write(stdout);
        return 0;
    }
    bool help = strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    Command found;
    const Command *command = words[0] && words[help] ? &found : NULL;
    if (command && !command_find(words[help], &found, &error))
        return report(&error, speaks);
    if (!command || help || has_flag(words + 1, "--help") || has_flag(words + 1, "-h")) {
        if (speaks)
            command_help(words[0] ? stdout : stderr, command);
        return words[0] ? 0 : 2;
    }

    bool uses_mpi = command_uses_mpi(command, words + 1),
         with_mpi = uses_mpi && !(command->dry_run && has_flag(words + 1, "--dry-run"));
    if (with_mpi)
        speaks = launch_begin();
    else if (!uses_mpi && command->operands != OPERANDS_COMMAND)
        speaks = true; /* each task of an srun may have work of its own */
    int status = run(command, words + 1, with_mpi, speaks, &error) ? 0 : report(&error, speaks);
    if (with_mpi)
        launch_end();
    if (status != 0 && !speaks && command->runs_on_ranks)
        sleep(1); /* or the launcher might end the rank that speaks before it has */
    return status;
}
