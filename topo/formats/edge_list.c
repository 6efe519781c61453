/* Edge lists: "FROM TO [WEIGHT]" with names or numbers, between blanks, tabs, commas or semicolons.
 * A title and a header may stand above. The vertices are the names that appear. */
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "topo/formats/numbers.h"

enum { LINE_LIMIT = 4 * NAME_LIMIT, FIELD_LIMIT = 4, HEADING_LINES = 6 };

typedef struct {
    char storage[LINE_LIMIT];
    char *field[FIELD_LIMIT];
    int count;
} Row;

/* Ends and returns the field at *cursor. Between quotation marks, "" stands for one of them. */
static char *cut_field(char **cursor, const char *separators) {
    char *start = *cursor + strspn(*cursor, BLANKS), *in = start, *out = start;
    bool quoted = *in == '"';
    for (in += quoted; quoted && *in && (*in != '"' || *++in == '"');)
        *out++ = *in++;
    in += strcspn(in, separators);
    *cursor = *in ? in + 1 : in;
    *(quoted ? out : in) = '\0';
    return quoted ? start : trim(start);
}

/* A comment, and a row whose cells are all empty, have no fields. */
static void split_row(const char *line, const char *separators, Row *row) {
    size_t length = strnlen(line, LINE_LIMIT - 1);
    memcpy(row->storage, line, length);
    row->storage[length] = '\0';
    row->count = 0;
    if (is_comment_line(line) || starts_with(line, "//"))
        return;
    char *cursor = row->storage;
    for (int i = 0; i < FIELD_LIMIT && *skip_blanks(cursor) && *skip_blanks(cursor) != '#';) {
        row->field[i] = cut_field(&cursor, *skip_blanks(cursor) == '{' ? "" : separators);
        char *comment = strstr(row->field[i], " #");
        if (comment)
            *comment = *cursor = '\0';
        if (*row->field[i])
            row->count = i + 1;
        if (row->count > 0)
            i++; /* empty columns on the left are not fields */
    }
}

/* NetworkX writes {'weight': 2.5}, and a spreadsheet with semicolons a decimal comma. */
static bool read_weight(Row *row, double *weight) {
    *weight = 1;
    if (row->count < 3 || *row->field[2] == '\0')
        return true;
    char *text = row->field[2], *comma = strchr(text, ',');
    if (*text == '{') {
        text = strstr(text, "'weight':");
        if (!text)
            return true;
        text += strlen("'weight':");
        text[strcspn(text, ",}")] = '\0';
    } else if (comma && !strchr(text, '.')) {
        *comma = '.';
    }
    return read_real(trim(text), weight);
}

static bool is_edge(Row *row) {
    return row->count >= 2 && *row->field[1] && read_weight(row, &(double){0});
}

static bool has_numbered_ends(const Row *row) {
    return row->count >= 2 && read_real(row->field[0], &(double){0}) &&
           read_real(row->field[1], &(double){0});
}

static bool is_column_name(const char *word) {
    static const char *const names[] = {"from",   "to",       "source", "target",
                                        "src",    "dst",      "dest",   "destination",
                                        "sender", "receiver", "tail",   "head"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(word, names[i]) == 0)
            return true;
    return false;
}

typedef struct {
    const char *separators;
    int first; /* the line of the first edge, or -1 */
} Layout;

/* The last rows show what an edge looks like, even if the very last is cut short. */
static Layout find_layout(const Text *text) {
    static const char *const choices[] = {";", ",", BLANKS};
    Layout layout = {NULL, -1};
    Row row;
    for (int line = text->count - 1, seen = 0; line >= 0 && seen < 2 && !layout.separators;
         line--) {
        for (int i = 0; i < COUNT_OF(choices) && !layout.separators; i++) {
            split_row(text->lines[line], choices[i], &row);
            if (row.count == 0)
                break;
            if (is_edge(&row) && !(i == 1 && strchr(row.field[0], '\t')))
                layout.separators = choices[i];
        }
        seen += row.count > 0;
    }
    bool numbered = layout.separators && has_numbered_ends(&row);
    for (int line = 0, headings = 0;
         layout.separators && line < text->count && headings <= HEADING_LINES; line++) {
        split_row(text->lines[line], layout.separators, &row);
        if (is_edge(&row) && !(is_column_name(row.field[0]) && is_column_name(row.field[1])) &&
            (!numbered || read_real(row.field[0], &(double){0}) ||
             read_real(row.field[1], &(double){0})))
            return (Layout){layout.separators, line};
        headings += row.count > 0;
    }
    return layout;
}

bool recognise_edge_list(const Text *text) {
    return find_layout(text).first >= 0;
}

static bool add_edge(Row *row, Draft *draft, Error *error) {
    double weight;
    int from, to;
    if (row->count < 2 || !*row->field[1])
        return FAIL_INPUT(error, "an edge needs two ends, and this line has only '%.60s'",
                          row->field[0]);
    if (!read_weight(row, &weight))
        return FAIL_INPUT(error, "the weight '%.60s' is not a number; an edge is FROM TO [WEIGHT]",
                          row->field[2]);
    return check_weight(weight, error) && draft_host(draft, row->field[0], &from, error) &&
           draft_host(draft, row->field[1], &to, error) &&
           (weight == 0 || draft_edge(draft, from, to, weight, error));
}

bool read_edge_list(Text *text, Draft *draft, Error *error) {
    Layout layout = find_layout(text);
    if (layout.first < 0)
        return FAIL_INPUT(error, "%s: no line of the form FROM TO [WEIGHT]", text->path);
    Row row;
    for (int line = layout.first; line < text->count; line++) {
        split_row(text->lines[line], layout.separators, &row);
        if (row.count > 0 && !add_edge(&row, draft, error))
            return FAIL_IN_LINE(error, text, line);
    }
    return true;
}
