/* The aligned table for people: a title, the rows, any lists inside them, and notes. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/arithmetic.h"
#include "base/units.h"
#include "bench/output/derived.h"
#include "bench/output/results.h"

enum {
    COLUMN_LIMIT = 64,
    USUAL_WIDTH = 100,
    NARROWEST_PAGE = 40,
    NARROWEST = 16,
    REASON_LIMIT = 16
};

/* It lasts to the end of the enclosing block. */
#define CELL(row, key) table_cell(row, key, &(DerivedCell){0})

typedef struct {
    int count;
    const char *key[COLUMN_LIMIT];
    bool is_chosen; /* by the command, to fit the page */
} Columns;

/* COLUMNS, or else the terminal's. */
static int page_width(FILE *stream) {
    struct winsize window = {0};
    const char *asked = getenv("COLUMNS");
    long width = asked ? strtol(asked, NULL, 10) : 0;
    if (width <= 0 && ioctl(fileno(stream), TIOCGWINSZ, &window) == 0)
        width = window.ws_col;
    return width <= 0 ? USUAL_WIDTH : (int)min_int64(max_int64(width, NARROWEST_PAGE), 10000);
}

static Label cell_text(const Value *cell) {
    if (!cell || cell->kind == VALUE_MISSING)
        return label_format("-");
    if (cell->kind == VALUE_BOOL)
        return label_format("%s", cell->integer ? "yes" : "no");
    if (cell->kind == VALUE_INTEGER)
        return label_format("%" PRId64, cell->integer);
    if (cell->kind == VALUE_SIZE)
        return size_label(cell->integer);
    if (cell->kind == VALUE_REAL)
        return label_format(fabs(cell->real) >= 1000 ? "%.0f" : "%.4g", cell->real);
    Label label = strlen(cell->text) > NAME_LIMIT
                      ? label_format("%.*s..", NAME_LIMIT - 2, cell->text)
                      : label_format("%s", cell->text);
    for (char *c = label.text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    return label;
}

static int cell_width(const Value *cell) {
    return (int)strlen(cell_text(cell).text);
}

/* Those of the wanted keys that the row has, or all of its scalars. */
static Columns choose_columns(const Value *row, const char *const *wanted) {
    Columns columns = {.is_chosen = wanted};
    for (; wanted && *wanted; wanted++)
        if (CELL(row, *wanted))
            columns.key[columns.count++] = *wanted;
    for (const Value *cell = row->first; !wanted && cell && columns.count < COLUMN_LIMIT;
         cell = cell->next)
        if (value_is_scalar(cell))
            columns.key[columns.count++] = cell->key;
    return columns;
}

static int column_width(const Value *rows, const char *key) {
    int width = (int)strlen(key);
    for (const Value *row = rows->first; row; row = row->next)
        width = max_int(width, cell_width(CELL(row, key)));
    return width;
}

static bool is_empty_column(const Value *rows, const char *key) {
    for (const Value *row = rows->first; row; row = row->next) {
        const Value *cell = CELL(row, key);
        if (cell && cell->kind != VALUE_MISSING)
            return false;
    }
    return true;
}

/* Where the page is too narrow, columns that hold nothing make way, the last one first. */
static void drop_empty_columns(const Value *rows, int page, Columns *columns) {
    int total = 2 * (columns->count - 1);
    for (int c = 0; c < columns->count; c++)
        total += column_width(rows, columns->key[c]);
    for (int c = columns->count - 1; c > 0 && total > page; c--) {
        if (!is_empty_column(rows, columns->key[c]))
            continue;
        total -= column_width(rows, columns->key[c]) + 2;
        columns->count--;
        memmove(&columns->key[c], &columns->key[c + 1],
                (size_t)(columns->count - c) * sizeof *columns->key);
    }
}

typedef struct {
    const char *key;
    int width;
    bool is_text, has_path;
} Column;

static Column measure_column(const Value *rows, const char *key) {
    Column column = {key, column_width(rows, key), false, false};
    for (const Value *row = rows->first; row; row = row->next) {
        const Value *cell = CELL(row, key);
        column.is_text |= cell && cell->kind == VALUE_TEXT;
        column.has_path |= cell && cell->kind == VALUE_TEXT && strchr(cell->text, '/');
    }
    return column;
}

/* Takes from columns of paths what the page lacks, down to a width that can still be read. */
static void shorten_paths(Column *columns, int count, int page) {
    int excess = 2 * (count - 1) - page;
    for (int c = 0; c < count; c++)
        excess += columns[c].width;
    for (int c = 0; c < count && excess > 0; c++) {
        int taken = columns[c].has_path ? min_int(excess, columns[c].width - NARROWEST) : 0;
        columns[c].width -= max_int(taken, 0);
        excess -= max_int(taken, 0);
    }
}

/* Text is set left and numbers right. A path keeps its end, because that is where paths differ. */
static void write_cell(FILE *stream, const char *text, const Column *column, bool is_last) {
    int excess = (int)strlen(text) - column->width;
    if (excess > 0)
        fprintf(stream, "(...)%s", text + excess + 5);
    else
        fprintf(stream, "%*s",
                !column->is_text ? column->width
                : is_last        ? 0
                                 : -column->width,
                text);
    fputs(is_last ? "\n" : "  ", stream);
}

/* The first `names` columns, then those from `first` up to `end`. */
static void write_block(FILE *stream, const Value *rows, const Column *columns, int names,
                        int first, int end) {
    for (int c = 0; c < end; c = c + 1 == names ? first : c + 1)
        write_cell(stream, columns[c].key, &columns[c], c + 1 == end);
    for (const Value *row = rows->first; row; row = row->next)
        for (int c = 0; c < end; c = c + 1 == names ? first : c + 1)
            write_cell(stream, cell_text(CELL(row, columns[c].key)).text, &columns[c],
                       c + 1 == end);
}

/* Columns that do not fit continue in a block below, after those that name the row. */
static void write_rows(FILE *stream, const Value *rows, const Columns *chosen) {
    Column columns[COLUMN_LIMIT] = {0};
    int count = chosen->count, page = page_width(stream);
    for (int c = 0; c < count; c++)
        columns[c] = measure_column(rows, chosen->key[c]);
    shorten_paths(columns, count, page);
    int names = count > 1 && !columns[0].is_text && columns[1].is_text ? 2 : 1,
        end = min_int(names, count);
    do {
        int first = end, width = columns[0].width + (names > 1 ? 2 + columns[1].width : 0);
        while (end < count && ((width += 2 + columns[end].width) <= page || end == first))
            end++;
        fputs(first > names ? "\n" : "", stream);
        write_block(stream, rows, columns, names, first, end);
    } while (end < count);
}

static void write_sideways(FILE *stream, const Value *rows, const Columns *columns) {
    int key_width = 0;
    for (int c = 0; c < columns->count; c++)
        key_width = max_int(key_width, (int)strlen(columns->key[c]));
    for (int c = 0; c < columns->count; c++) {
        fprintf(stream, "%-*s", key_width, columns->key[c]);
        for (const Value *row = rows->first; row; row = row->next) {
            int width = 0;
            for (int k = 0; row->next && k < columns->count; k++)
                width = max_int(width, cell_width(CELL(row, columns->key[k])));
            fprintf(stream, "  %-*s", width, cell_text(CELL(row, columns->key[c])).text);
        }
        fputc('\n', stream);
    }
}

static void write_matrix(FILE *stream, const Matrix *matrix) {
    for (int64_t row = -1; row < matrix->rows; row++) {
        for (int c = 0; c < matrix->columns; c++) {
            if (row < 0)
                fprintf(stream, "%11s", matrix->headers[c]);
            else
                fprintf(stream, " %10" PRId64, matrix->cells[row * matrix->columns + c]);
        }
        fputc('\n', stream);
    }
}

static void write_list(FILE *stream, const Value *list, const char *owner) {
    fprintf(stream, "\n%s%s%s:\n", list->key, owner ? " of " : "", owner ? owner : "");
    Columns all = choose_columns(list->first, NULL);
    write_rows(stream, list, &all);
}

/* Each list of records inside a row becomes a table of its own, named by the row's first cells. */
static void write_details(FILE *stream, const Value *row, const Columns *columns) {
    const Value *first = CELL(row, columns->key[0]);
    Label name = cell_text(first);
    if (first->kind != VALUE_TEXT && columns->count > 1)
        name = label_format("%s at %s", cell_text(CELL(row, columns->key[1])).text, name.text);
    for (const Value *cell = row->first; cell; cell = cell->next) {
        if (cell->kind == VALUE_MATRIX && cell->matrix->headers) {
            fprintf(stream, "\n%s of %s:\n", cell->key, name.text);
            write_matrix(stream, cell->matrix);
        } else if (cell->kind == VALUE_LIST && cell->first && cell->first->kind == VALUE_OBJECT) {
            write_list(stream, cell, name.text);
        }
    }
}

void write_wrapped(FILE *stream, const char *text) {
    for (int indent = 0, page = page_width(stream); *text; indent = 2) {
        int length = (int)strlen(text);
        if (length > page - indent) {
            length = page - indent;
            while (length > 0 && text[length] != ' ')
                length--;
            if (length == 0)
                length = (int)strcspn(text, " ");
        }
        fprintf(stream, "%*s", indent, "");
        for (int i = 0; i < length; i++)
            fputc((unsigned char)text[i] < ' ' ? '?' : text[i], stream);
        fputc('\n', stream);
        text += length + (text[length] == ' ');
    }
}

static const char *reason_of(const Value *row, const char *key) {
    const Value *cell = value_find(row, key);
    return cell && cell->kind == VALUE_MISSING ? cell->text : NULL;
}

static void write_reason(FILE *stream, const Value *rows, const Columns *columns,
                         const char *reason) {
    Label keys = {""};
    for (int c = 0; c < columns->count; c++) {
        const Value *row = rows->first;
        for (const char *own;
             row && !((own = reason_of(row, columns->key[c])) && strcmp(own, reason) == 0);)
            row = row->next;
        if (row)
            label_list(&keys, columns->key[c]);
    }
    char line[1024];
    snprintf(line, sizeof line, "- in %s: %s.", keys.text, reason);
    write_wrapped(stream, line);
}

/* Explains the dashes, each reason once. */
static void write_footnotes(FILE *stream, const Results *results, const Columns *columns) {
    const char *reasons[REASON_LIMIT];
    int count = 0;
    for (const Value *row = results->rows->first; row; row = row->next) {
        for (int c = 0; c < columns->count && count < REASON_LIMIT; c++) {
            const char *reason = reason_of(row, columns->key[c]);
            for (int i = 0; reason && i < count; i++)
                if (strcmp(reasons[i], reason) == 0)
                    reason = NULL;
            if (reason)
                reasons[count++] = reason;
        }
    }
    if (count > 0 || results->notes->first)
        fputc('\n', stream);
    for (int i = 0; i < count; i++)
        write_reason(stream, results->rows, columns, reasons[i]);
    for (const Value *note = results->notes->first; note; note = note->next)
        write_wrapped(stream, note->text);
}

void write_table(FILE *stream, const Results *results) {
    for (const Value *line = results->title->first; line; line = line->next)
        write_wrapped(stream, line->text);
    if (results->title->first)
        fputc('\n', stream);
    Columns columns = {0};
    if (results->rows->first)
        columns = choose_columns(results->rows->first, results->columns);
    if (columns.is_chosen && !results->sideways)
        drop_empty_columns(results->rows, page_width(stream), &columns);
    if (columns.count > 0) {
        (results->sideways ? write_sideways : write_rows)(stream, results->rows, &columns);
        for (const Value *row = results->rows->first; row; row = row->next)
            write_details(stream, row, &columns);
    }
    if (results->appendix && results->appendix->first)
        write_list(stream, results->appendix, NULL);
    write_footnotes(stream, results, &columns);
}
