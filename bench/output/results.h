/* What a command prints: rows, with their context, as a table, CSV or JSON. */
#pragma once

#include <stdio.h>

#include "bench/output/value.h"

enum { RESULTS_FORMAT = 1 };

typedef enum { STYLE_TABLE, STYLE_CSV, STYLE_JSON } Style;

typedef struct {
    const char *command;
    Style style;
    const char *path;           /* where to save them, or NULL for standard output */
    const char *svg_path;       /* where to draw the first drawing, or NULL */
    bool also_table;            /* on standard output, beside the file */
    const char *const *columns; /* the keys that the table shows, ending in NULL; NULL for all */
    bool sideways;              /* the table has a line per key and a column per row */
    bool is_writer;             /* of the processes of a run, this is the one that has the rows */
    bool is_written; /* the command has made its own output, or left that to another process */
    Value *context, *rows;
    Value *title, *notes; /* lists of lines, above and below the table */
    Value *appendix;      /* a list of records in the context, which the table shows too; or NULL */
    Value *drawings;      /* a list in the context, or NULL; see report/drawing.h */
    Value *warnings;
    Pool pool;
} Results;

/* Results must not move afterwards. */
void results_begin(Results *results, const char *command);
void results_title(Results *results, const char *format, ...) PRINTF_LIKE(2, 3);

/* A remark for the foot of the table and the JSON's context. A repeat is dropped. */
void results_note(Results *results, const char *format, ...) PRINTF_LIKE(2, 3);

/* A note that also goes to standard error when the results are written. */
void results_warn(Results *results, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool results_show_table(const Results *results) {
    return results->style == STYLE_TABLE || results->also_table;
}

/* Saves the rows so far, if they go to a file that a later write will replace. */
bool results_checkpoint(const Results *results, Error *error);
bool results_write(Results *results, Error *error);
void results_free(Results *results);

/* One file each. */
void write_table(FILE *stream, const Results *results);
void write_csv(FILE *stream, const Results *results);
void write_json(FILE *stream, const Results *results);

/* On one line. */
void write_json_value(FILE *stream, const Value *value);

/* A paragraph, as wide as a table may be. */
void write_wrapped(FILE *stream, const char *text);
