/* Errors that carry their own message.
 *
 * A function that can fail takes an Error last and returns false or NULL. The Error is written
 * only on failure. Its message is one line: what was wrong, where, and the cure if there is one. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

/* Symbols are hidden by default. This marks one for the dynamic linker. */
#define EXPORTED __attribute__((visibility("default")))

typedef enum {
    ERROR_NONE,
    ERROR_RUN,   /* the work failed: no memory, a system call, wrong data */
    ERROR_INPUT, /* the user asked for something wrong */
    ERROR_LIMIT, /* the input is sound, but past a stated limit */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[640];
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts "CONTEXT: " before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Expressions that set the error and are false: `return FAIL_INPUT(error, ...)`. */
#define FAIL_RUN(error, ...) (error_set(error, ERROR_RUN, __VA_ARGS__), false)
#define FAIL_INPUT(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_LIMIT(error, ...) (error_set(error, ERROR_LIMIT, __VA_ARGS__), false)
#define FAIL_IN(error, ...) (error_prefix(error, __VA_ARGS__), false)
