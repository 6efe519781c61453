/* Files that are saved whole or not at all: written beside their place, then renamed. */
#pragma once

#include <stdio.h>

#include "base/memory.h"

typedef struct {
    FILE *stream;
    const char *path;
    char *temporary; /* NULL when writing straight to a device, a pipe or standard output */
    Pool pool;
} Saving;

/* A path of NULL or "-" is standard output. */
bool saving_begin(const char *path, Saving *saving, Error *error);
bool saving_finish(Saving *saving, Error *error);

/* Finishes if the writing was `ok`, and otherwise leaves the old file as it was. */
bool saving_conclude(Saving *saving, bool ok, Error *error);

/* Saves a whole text, and ends its last line. */
bool saving_text(const char *path, const char *text, Error *error);

/* False for standard output, a device or a pipe, where a second saving would follow the first. */
bool saving_replaces(const char *path);

bool saving_is_same_file(const char *path, const char *other);

/* Finds out before a long run whether its results could be saved. Leaves nothing behind. */
bool saving_check(const char *path, Error *error);
