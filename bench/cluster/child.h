/* Running other programs, never through a shell. */
#pragma once

#include "base/memory.h"

/* Runs words[0], found on the PATH, with this process's input and output. `status` gets its exit
 * status, or 128 plus the signal that ended it. */
bool child_run(char *const *words, int *status, Error *error);

/* The same with no input. `output` gets what it prints, complaints included. */
bool child_capture(char *const *words, CharVector *output, int *status, Error *error);

/* For a program that may do anything. It starts in `folder` with no input, and what it prints goes
 * to the file `log`. After so many seconds, it and all that it started are killed, and `status` is
 * -1. Each process may take so many bytes of memory. */
typedef struct {
    const char *folder, *log;
    double seconds;
    int64_t bytes;
} ChildLimits;

bool child_run_limited(char *const *words, const ChildLimits *limits, int *status, Error *error);

/* Whether there is a program at this path, or of this name on the PATH. */
bool child_exists(const char *program);

/* One list after the other, in the pool. All three end in NULL. */
char **words_join(Pool *pool, char *const *first, char *const *second);

/* Runs `TOOL -batch -` on these lines. The error quotes the tool's complaint. */
bool child_run_batch(const char *tool, const CharVector *lines, Error *error);

/* The same, and `answer` gets what it prints. */
bool child_ask_batch(const char *tool, const CharVector *lines, CharVector *answer, Error *error);

/* Appends a line to a batch. A failure is kept in `error`, which starts with no kind. */
void batch_line(CharVector *lines, Error *error, const char *format, ...) PRINTF_LIKE(3, 4);

/* A file in memory that holds these bytes, read from its start; or -1. */
int file_of_bytes(const CharVector *bytes, Error *error);
