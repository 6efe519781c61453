/* "Did you mean": the known name that is nearest to a word. */
#pragma once

#include "base/names.h"

/* Start with only `word`, and offer it each name. */
typedef struct {
    const char *word;
    Label known;   /* the names, between commas, as far as they fit */
    Label nearest; /* empty if none is near enough to be what was meant */
    int distance;
} Speller;

void speller_offer(Speller *speller, const char *name);

/* The same for each name of a list, between commas or bars. */
void speller_offer_list(Speller *speller, const char *names);

/* "; did you mean NAME?", or nothing. */
Label speller_hint(const Speller *speller);
Label spelling_hint(const char *word, const char *names);

/* Says that there is no such file, with the nearest name in its folder. False. */
bool fail_missing_file(const char *path, Error *error);

/* For a word that may be a name or a file, and is neither. `file` says of what. False. */
bool speller_fail(const Speller *speller, const char *file, Error *error);
