/* All the commands, and their help. */
#pragma once

#include "bench/cli/command.h"

extern const Command TOPO_COMMAND, PLAN_COMMAND, MAP_COMMAND, EXCHANGE_COMMAND, PROBE_COMMAND,
    COUNTERS_COMMAND, EMULATE_COMMAND, SIMULATE_COMMAND, JOB_COMMAND, DOCTOR_COMMAND,
    ENTROPY_COMMAND, FAULTS_COMMAND, REPORT_COMMAND, COMPARE_COMMAND, TUNE_COMMAND, PROFILE_COMMAND,
    CONGEST_COMMAND, LAB_COMMAND;

/* In the order of the help. False past the last. */
bool command_at(int index, Command *command);

bool command_find(const char *name, Command *command, Error *error);

/* Of one command, or of the program if it is NULL. */
void command_help(FILE *stream, const Command *command);
