#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;

    /* Messages quote the user's text, which must not break the line or steer a terminal. */
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
}

void error_prefix(Error *error, const char *format, ...) {
    char context[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    Error inner = *error;
    error_set(error, inner.kind, "%s: %s", context, inner.message);
}
