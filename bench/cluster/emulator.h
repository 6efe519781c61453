/* Builds the emulated cluster, runs a command on it, and takes it down again. */
#pragma once

#include "bench/cluster/wiring.h"
#include "mapping/job.h"

/* `command` is one of topocast's, or a program if `is_foreign`. `bytes` gets what was sent in each
 * direction, and `status` the launcher's. This process stays in the sandbox's namespaces. */
bool emulator_run(const Job *job, const Adversity *adversity, char **command, bool is_foreign,
                  double *bytes, int *status, Error *error);
