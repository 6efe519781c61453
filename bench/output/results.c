#include "bench/output/results.h"

#include <stdarg.h>
#include <string.h>

#include "base/saving.h"

void results_begin(Results *results, const char *command) {
    *results = (Results){.command = command};
    results->context = value_root(&results->pool, VALUE_OBJECT);
    results->rows = value_root(&results->pool, VALUE_LIST);
    results->title = value_root(&results->pool, VALUE_LIST);
    results->warnings = value_root(&results->pool, VALUE_LIST);
    results->notes = value_root(&results->pool, VALUE_LIST);
}

/* Returns the line, or NULL if the list has it already. */
PRINTF_LIKE(2, 0) static const char *add_line(Value *lines, const char *format, va_list arguments) {
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    if (!lines)
        return NULL;
    for (const Value *old = lines->first; old; old = old->next)
        if (old->text && strcmp(old->text, line) == 0)
            return NULL;
    put_text(lines, NULL, line);
    return lines->last ? lines->last->text : NULL;
}

void results_title(Results *results, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(results->title, format, arguments);
    va_end(arguments);
}

void results_note(Results *results, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(results->notes, format, arguments);
    va_end(arguments);
}

void results_warn(Results *results, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = add_line(results->notes, format, arguments);
    va_end(arguments);
    if (line)
        put_text(results->warnings, NULL, line);
}

static bool save(const Results *results, Error *error) {
    static void (*const writers[])(FILE *, const Results *) = {
        [STYLE_TABLE] = write_table, [STYLE_CSV] = write_csv, [STYLE_JSON] = write_json};
    Saving saving;
    if (!saving_begin(results->path, &saving, error))
        return false;
    writers[results->style](saving.stream, results);
    return saving_finish(&saving, error);
}

bool results_checkpoint(const Results *results, Error *error) {
    return !saving_replaces(results->path) || results->pool.failed || save(results, error);
}

bool results_write(Results *results, Error *error) {
    if (!pool_ready(&results->pool, error))
        return false;
    for (const Value *line = results->warnings->first; line; line = line->next)
        fprintf(stderr, "topocast: warning: %s\n", line->text);
    if (results->also_table && !results->is_written && saving_replaces(results->path))
        write_table(stdout, results);
    return results->is_written || save(results, error);
}

void results_free(Results *results) {
    pool_free(&results->pool);
}
