/* RFC 4180. The columns are the first row's keys, the reasons for any empty cells, and then what
 * joins a measured row to those of other runs. */
#include <string.h>

#include "bench/output/results.h"

static void write_text(FILE *stream, const char *text) {
    /* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
    bool formula = *text && strchr("=+-@\t\r", *text);
    bool quoted = formula || strpbrk(text, ",;\"\n\r");
    fprintf(stream, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', stream);
        fputc(*c, stream);
    }
    if (quoted)
        fputc('"', stream);
}

static void write_reasons(FILE *stream, const Value *row) {
    const char *separator = "";
    for (const Value *cell = row->first; cell; cell = cell->next) {
        if (cell->kind != VALUE_MISSING || !cell->text)
            continue;
        fprintf(stream, "%s%s: %s", separator, cell->key, cell->text);
        separator = " | ";
    }
}

/* Puts whatever `write` prints into one cell. */
static void write_captured(FILE *stream, void (*write)(FILE *, const Value *), const Value *value) {
    char *text = NULL;
    size_t length;
    FILE *capture = open_memstream(&text, &length);
    if (capture)
        write(capture, value);
    write_text(stream, capture && fclose(capture) == 0 ? text : "out of memory");
    free(text);
}

static void write_cell(FILE *stream, const Value *cell) {
    if (!cell || cell->kind == VALUE_MISSING)
        return;
    if (cell->kind == VALUE_TEXT)
        write_text(stream, cell->text);
    else if (value_is_scalar(cell))
        write_json_value(stream, cell);
    else
        write_captured(stream, write_json_value, cell);
}

static const char *const RUN_KEYS[] = {"date", "mpi_library", "job_id", "hostlist"};

void write_csv(FILE *stream, const Results *results) {
    const Value *header = results->rows->first;
    if (!header)
        return;
    for (const Value *column = header->first; column; column = column->next)
        fprintf(stream, "%s,", column->key);
    int run_keys = value_find(results->context, "date") ? COUNT_OF(RUN_KEYS) : 0;
    fputs("reasons", stream);
    for (int i = 0; i < run_keys; i++)
        fprintf(stream, ",%s", RUN_KEYS[i]);
    fputc('\n', stream);
    for (const Value *row = header; row; row = row->next) {
        for (const Value *column = header->first; column; column = column->next) {
            write_cell(stream, value_find(row, column->key));
            fputc(',', stream);
        }
        write_captured(stream, write_reasons, row);
        for (int i = 0; i < run_keys; i++) {
            fputc(',', stream);
            write_cell(stream, value_find(results->context, RUN_KEYS[i]));
        }
        fputc('\n', stream);
    }
}
