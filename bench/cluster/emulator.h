/* Runs a topocast command on an emulated cluster, without root. */
#pragma once

#include "mapping/job.h"

/* `command` ends in NULL. If it fails, it has said why itself: the error then has its kind and no
 * message. However the run ends, no process, mount or namespace outlives this process. */
bool emulator_run(const Job *job, char **command, Error *error);
