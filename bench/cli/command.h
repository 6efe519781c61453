/* A command reads its options and adds rows to the results; program.c prints them. */
#pragma once

#include "bench/cli/options.h"
#include "bench/output/results.h"

/* The flags that commands of several kinds take. */
extern const Flag FORMAT_FLAG, OUTPUT_FLAG, HELP_FLAG, SVG_FLAG, LINKS_FLAG, SEED_FLAG,
    THRESHOLD_FLAG, OUTPUT_FLAGS;

enum { COMMAND_FLAG_LIMIT = 31 };

typedef struct {
    const char *name, *usage, *summary, *example;
    const Flag *flags[COMMAND_FLAG_LIMIT + 1]; /* and groups of them, in the order of the help */
    Operands operands;
    bool uses_mpi;                   /* then `run` is collective, and fails on all ranks or none */
    bool runs_on_ranks;              /* a launcher starts it, though it calls no MPI itself */
    bool (*needs_mpi)(char **words); /* for one that uses MPI only for some words; or NULL */
    bool (*run)(Options *options, Results *results, Error *error);
    bool (*dry_run)(Options *options, Results *results, Error *error); /* with no MPI; or NULL */
    void (*more_help)(FILE *stream);                                   /* or NULL */
    const struct Operation *operation; /* that it measures, or NULL */
} Command;

static inline bool command_uses_mpi(const Command *command, char **words) {
    return command->uses_mpi || (command->needs_mpi && command->needs_mpi(words));
}

/* Call options_free also after a failure. */
bool command_parse(const Command *command, char **words, Options *options, Error *error);

/* One line of a two-column list in the help. */
void help_entry(FILE *stream, const char *term, const char *meaning);

/* Sets the style and paths of the results, and checks that their writer can save them. */
bool command_choose_output(const Options *options, Results *results, Error *error);
