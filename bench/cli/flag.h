/* A flag is one constant row, in the file that owns it. This turns its text into a value. */
#pragma once

#include "base/units.h"

typedef enum {
    FLAG_SWITCH,
    FLAG_TEXT,    /* its owner judges it */
    FLAG_WORDS,   /* between commas */
    FLAG_CHOICE,  /* a word of `argument`, between bars; it gives that word's position */
    FLAG_INTEGER, /* from `least` to `most` */
    FLAG_FACTOR,  /* a real number, from `least` to `most` */
    FLAG_PERCENT, /* it gives a share of 1 */
    FLAG_SIZE,    /* in bytes: from `least`, and up to `most` unless that is 0 */
    FLAG_SIZES,
    FLAG_RATE,     /* in bits per second */
    FLAG_DURATION, /* in seconds */
    FLAG_GROUP,    /* no flag itself: it stands for its members */
} FlagType;

typedef struct Flag {
    const char *name;
    const char *argument; /* as the help shows it; NULL for a switch */
    FlagType type;
    const char *fallback; /* the default, as a user would write it; with none, the value is zero */
    int64_t least, most;
    bool is_incidental; /* it does not change what a row means, so a resumed run may differ in it */
    const char *help;   /* NULL for one that the help does not list */
    const struct Flag *const *members; /* ending in NULL */
} Flag;

#define FLAG_GROUP_OF(...)                                                                         \
    {                                                                                              \
        .type = FLAG_GROUP, .members = (const Flag *const[]) {                                     \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }

enum { WORD_LIST_LIMIT = 64 };
typedef struct {
    int count;
    const char *word[WORD_LIST_LIMIT];
} WordList;

typedef union {
    SizeList sizes; /* first, since {0} is sure to clear only the first member */
    WordList words;
    int64_t integer;
    double real;
} FlagValue;

/* Words live in the pool. An error names the flag. */
bool flag_parse(const Flag *flag, const char *text, Pool *pool, FlagValue *value, Error *error);

/* The value that it has in a command that does not take it. */
FlagValue flag_default(const Flag *flag);

/* Says that it is needed. False. */
bool flag_demand(const Flag *flag, const char *example, Error *error);

/* "--name ARGUMENT". */
Label flag_label(const Flag *flag);

/* Counts through a list that ends in NULL, and through the groups in it. NULL past the last. */
const Flag *flag_at(const Flag *const *list, int index);
