/* All that the login node can know of a job before it is queued. */
#pragma once

#include "bench/cli/command.h"

typedef struct {
    const Command *command;
    const char *script; /* whose `default` lines apply */
    char **words;       /* the user's, for the command */
    int nodes, per_host;
} JobRequest;

/* Refuses what the command would refuse, and gives the seconds of one launch, or NaN. */
bool job_check(const JobRequest *request, double *seconds, Error *error);
