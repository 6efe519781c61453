/* JSON is written here, not by Jansson, so that measuring needs no library but MPI and hwloc. */
#include <inttypes.h>

#include "base/text.h"
#include "bench/output/results.h"

/* A byte that is not UTF-8 is taken as Latin-1. With no bare <, the text can stand in a page too.
 */
static void write_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        int length = utf8_length((const char *)c);
        if (length > 0) {
            fwrite(c, 1, (size_t)length, stream);
            c += length - 1;
        } else if (*c == '"' || *c == '\\') {
            fprintf(stream, "\\%c", *c);
        } else if (*c < ' ' || *c >= 0x7f || *c == '<') {
            fprintf(stream, "\\u%04x", *c);
        } else {
            fputc(*c, stream);
        }
    }
    fputc('"', stream);
}

static void write_key(FILE *stream, const char *key) {
    write_string(stream, key);
    fputs(": ", stream);
}

static void write_matrix(FILE *stream, const Matrix *matrix) {
    fputc('[', stream);
    for (int64_t row = 0; row < matrix->rows; row++) {
        fprintf(stream, "%s%s", row ? ", " : "", matrix->headers ? "[" : "");
        for (int column = 0; column < matrix->columns; column++) {
            int64_t cell = matrix->cells[row * matrix->columns + column];
            fputs(column ? ", " : "", stream);
            if (cell == MATRIX_NULL)
                fputs("null", stream);
            else
                fprintf(stream, "%" PRId64, cell);
        }
        if (matrix->headers)
            fputc(']', stream);
    }
    fputc(']', stream);
}

static void write_members(FILE *stream, const Value *parent, const char *separator) {
    for (const Value *member = parent->first; member; member = member->next) {
        if (member != parent->first)
            fputs(separator, stream);
        if (member->key)
            write_key(stream, member->key);
        write_json_value(stream, member);
    }
    int reasons = 0;
    for (const Value *member = parent->first; member; member = member->next) {
        if (member->kind != VALUE_MISSING || !member->text)
            continue;
        if (reasons++ == 0)
            fprintf(stream, "%s\"reasons\": {", separator);
        fputs(reasons > 1 ? ", " : "", stream);
        write_key(stream, member->key);
        write_string(stream, member->text);
    }
    if (reasons > 0)
        fputc('}', stream);
}

void write_json_value(FILE *stream, const Value *value) {
    switch (value->kind) {
    case VALUE_MISSING:
        fputs("null", stream);
        break;
    case VALUE_BOOL:
        fputs(value->integer ? "true" : "false", stream);
        break;
    case VALUE_INTEGER:
    case VALUE_SIZE:
        fprintf(stream, "%" PRId64, value->integer);
        break;
    case VALUE_REAL:
        fprintf(stream, "%.15g", value->real);
        break;
    case VALUE_TEXT:
        write_string(stream, value->text);
        break;
    case VALUE_MATRIX:
        write_matrix(stream, value->matrix);
        break;
    case VALUE_LIST:
    case VALUE_OBJECT:
        fputc(value->kind == VALUE_LIST ? '[' : '{', stream);
        write_members(stream, value, ", ");
        fputc(value->kind == VALUE_LIST ? ']' : '}', stream);
    }
}

void write_json(FILE *stream, const Results *results) {
    fprintf(stream,
            "{\n  \"format\": %d,\n  \"command\": \"%s\",\n  \"context\": {\n    \"notes\": ",
            RESULTS_FORMAT, results->command);
    write_json_value(stream, results->notes);
    if (results->context->first)
        fputs(",\n    ", stream);
    write_members(stream, results->context, ",\n    ");
    fputs("\n  },\n  \"results\": [\n    ", stream);
    write_members(stream, results->rows, ",\n    ");
    fputs("\n  ]\n}\n", stream);
}
