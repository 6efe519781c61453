/* The command line, parsed and checked once. Each command lists the flags that it takes, so a
 * misspelt or misplaced flag is always an error. Only a command and the owners of its flags see
 * the options; they hand plain values to the code below them. */
#pragma once

#include "bench/cli/flag.h"

typedef struct {
    const Flag *flag;
    const char *text; /* NULL if not given; "" for a switch */
    FlagValue value;  /* given, or the default */
} Option;

/* The words that are no flags. With a command, all that follows the first of them is one too. */
typedef enum { OPERANDS_NONE, OPERANDS_SOME, OPERANDS_COMMAND } Operands;

typedef struct {
    const char *command;
    char **words;  /* all that followed its name, ending in NULL */
    Option *items; /* one for each of its flags, in the order of its help */
    int count;
    char **operands; /* the words that are not flags, ending in NULL */
    int operand_count;
    bool has_bare_network; /* one of them was taken for the value of --network */
    Pool pool;
} Options;

/* `words` follow the command's name and end in NULL. Everything after "--" is an operand. Call
 * options_free also after a failure. */
bool options_parse(const char *command, const Flag *const *allowed, Operands operands, char **words,
                   Options *options, Error *error);
void options_free(Options *options);

/* Of a group, whether any member is given. */
bool option_is_given(const Options *options, const Flag *flag);

/* The first member of the group that is given, or NULL. */
const Flag *option_given_of(const Options *options, const Flag *group);
bool option_require(const Options *options, const Flag *flag, const char *example, Error *error);

/* These cannot fail. They give the default of a flag that was not given, or that the command does
 * not take. Texts and words live as long as the options. */
const char *option_text(const Options *options, const Flag *flag);
int option_int(const Options *options, const Flag *flag);       /* also of a choice */
int64_t option_int64(const Options *options, const Flag *flag); /* also of a size */
double option_real(const Options *options, const Flag *flag);
SizeList option_sizes(const Options *options, const Flag *flag);
WordList option_words(const Options *options, const Flag *flag);

/* For a text that is a number whose range only the job shows. If it was not given, *value stays. */
bool option_within(const Options *options, const Flag *flag, int least, int most, int *value,
                   Error *error);
