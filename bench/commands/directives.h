/* The #SBATCH lines of a job: the script's own, and the user's in their place. */
#pragma once

#include "bench/cli/options.h"

/* sbatch's own options by their names, which the help does not list; and --sbatch for any other. */
extern const Flag SBATCH_FLAGS;

typedef struct {
    const char *name, *value; /* the value is NULL for a switch */
} Directive;

typedef struct {
    VECTOR(Directive) list;
    Pool pool;
} Directives;

/* Adds those in the lines of a script up to `end`, and then those of SBATCH_FLAGS. */
bool directives_read(const char *script, const char *end, const Options *options,
                     Directives *directives, Error *error);

/* Replaces any of that name. A value of NULL changes nothing. */
bool directives_set(Directives *directives, const char *name, const char *value, Error *error);

/* The value, or NULL. */
const char *directives_find(const Directives *directives, const char *name);
bool directives_write(const Directives *directives, CharVector *script, Error *error);
void directives_free(Directives *directives);

/* Slurm's spellings of a time, such as 20, 0:20:00 and 1-12, or one of ours. It is 0 for no limit.
 */
bool parse_job_time(const char *text, double *seconds, Error *error);
