/* Users' text, written so that it stays text. */
#pragma once

#include "base/memory.h"

/* Appends one word of a POSIX shell, in quotes if it needs them. */
bool quote_word(const char *word, CharVector *line, Error *error);

/* Appends each of the words, which end in NULL, after a blank. */
bool quote_words(char *const *words, CharVector *line, Error *error);
