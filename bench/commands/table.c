#include "bench/commands/table.h"

#include <string.h>

#include "base/spelling.h"
#include "bench/commands/measure_collective.h"
#include "bench/commands/selection.h"

/* NULL stands for the commands of the operations. */
static const Command *const COMMANDS[] = {&TOPO_COMMAND,     &PLAN_COMMAND,    &MAP_COMMAND,
                                          &ENTROPY_COMMAND,  &FAULTS_COMMAND,  NULL,
                                          &EXCHANGE_COMMAND, &PROBE_COMMAND,   &CONGEST_COMMAND,
                                          &PROFILE_COMMAND,  &EMULATE_COMMAND, &SIMULATE_COMMAND,
                                          &JOB_COMMAND,      &DOCTOR_COMMAND,  &COUNTERS_COMMAND,
                                          &REPORT_COMMAND,   &COMPARE_COMMAND, &TUNE_COMMAND,
                                          &LAB_COMMAND};

bool command_at(int index, Command *command) {
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (COMMANDS[i] && index-- == 0) {
            *command = *COMMANDS[i];
            return true;
        }
        for (const Operation *const *each = OPERATIONS; !COMMANDS[i] && *each; each++) {
            if (index-- == 0) {
                *command = command_of_operation(*each);
                return true;
            }
        }
    }
    return false;
}

bool command_find(const char *name, Command *command, Error *error) {
    Speller speller = {.word = name};
    for (int i = 0; command_at(i, command); i++) {
        if (strcmp(name, command->name) == 0)
            return true;
        speller_offer(&speller, command->name);
    }
    return FAIL_INPUT(error, "'%.60s' is not a command; the commands are %s%s", name,
                      speller.known.text, speller_hint(&speller).text);
}

void command_help(FILE *stream, const Command *command) {
    if (!command) {
        fputs("topocast: how fast is this communication, which link holds it back, and how far is "
              "that\n"
              "from the best possible?\n\nUsage: topocast COMMAND [FLAGS]\n\n",
              stream);
        Command each;
        for (int i = 0; command_at(i, &each); i++)
            fprintf(stream, "  %-15s %s\n", each.name, each.summary);
        fputs("\n'topocast COMMAND --help' gives a command's flags. Measuring commands run under "
              "mpiexec, srun\n"
              "or emulate. Exit status: 0 done, 1 a run failed or data was wrong, 2 bad usage or "
              "input.\n",
              stream);
        return;
    }
    fprintf(stream, "Usage: topocast %s %s\n\n%s.\n\n", command->name, command->usage,
            command->summary);
    const Flag *flag;
    for (int i = 0; (flag = flag_at(command->flags, i)); i++)
        if (flag->help)
            help_entry(stream, flag_label(flag).text, flag->help);
    if (command->operation)
        help_operation(stream, command->operation);
    if (command->more_help)
        command->more_help(stream);
    fprintf(stream, "\nExample: %s\n", command->example);
}
