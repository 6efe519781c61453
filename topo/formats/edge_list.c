/* Edge lists: "FROM TO [WEIGHT]" with names or numbers, between blanks, tabs, commas or semicolons.
 * A title and a header may stand above. The vertices are the names that appear. */
#include <ctype.h>
#include <string.h>

#include "base/units.h"
#include "topo/formats/numbers.h"

enum { LINE_LIMIT = 4 * NAME_LIMIT, FIELD_LIMIT = 8, HEADING_LINES = 6, SCANNED_LINES = 5000 };
enum { FROM, TO, WEIGHT, ROLES };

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
static bool read_weight(char *text, double *weight) {
    *weight = 1;
    char *comma = strchr(text, ',');
    if (*text == '{') {
        text = strstr(text, "'weight':");
        if (!text)
            return true;
        text += strlen("'weight':");
        text[strcspn(text, ",}")] = '\0';
    } else if (comma && !strchr(text, '.')) {
        *comma = '.';
    }
    return *text == '\0' || read_real(trim(text), weight);
}

static char *field(Row *row, int column) {
    return column >= 0 && column < row->count ? row->field[column] : strchr(row->storage, '\0');
}

/* A name has a few words at most; more is prose. */
static bool is_name(const char *text) {
    int blanks = 0;
    for (const char *c = text; *c; c++)
        blanks += *c == ' ';
    return *text && blanks < 3 && !strchr(text, '\t');
}

static bool looks_like_edge(Row *row) {
    return is_name(field(row, FROM)) && is_name(field(row, TO)) &&
           read_weight(field(row, WEIGHT), &(double){0});
}

static bool is_number(const char *text) {
    return read_real(text, &(double){0});
}

static const char *const SEPARATORS[] = {";", ",", BLANKS};

typedef struct {
    const char *separators; /* NULL if this is no edge list */
    int first;              /* the line where the edges start */
    int column[ROLES];
} Layout;

static int find_column(const Row *row, const char *names) {
    for (int i = 0; i < row->count; i++) {
        Label word = label_format(" %s ", row->field[i]);
        for (char *c = word.text; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (strstr(names, word.text))
            return i;
    }
    return -1;
}

/* A header that names the two ends says where everything is. */
static Layout layout_from_header(const Text *text) {
    Row row;
    for (int line = 0; line < text->count && line < 2 * HEADING_LINES; line++) {
        for (int i = 0; i < COUNT_OF(SEPARATORS); i++) {
            split_row(text->lines[line], SEPARATORS[i], &row);
            int from = find_column(&row, " from source src sender "),
                to = find_column(&row, " to target dst dest destination receiver ");
            int weight = find_column(&row, " weight capacity bandwidth bytes cost value ");
            if (from < 0 || to < 0 || (i == COUNT_OF(SEPARATORS) - 1 && abs(from - to) > 1))
                continue;
            bool third_is_weight = weight < 0 && row.count == 3 && from + to == 1 &&
                                   find_column(&row, " type label name id ") < 0;
            return (Layout){SEPARATORS[i], line + 1, {from, to, third_is_weight ? WEIGHT : weight}};
        }
    }
    return (Layout){0};
}

/* Whether one of the row's first two fields is an end of some edge on another line. */
static bool shares_a_vertex(const Text *text, const char *separators, int line, Row *row) {
    Row other;
    for (int i = 0; i < text->count && i < SCANNED_LINES; i++) {
        split_row(text->lines[i], separators, &other);
        for (int pair = 0; i != line && pair < 4 && looks_like_edge(&other); pair++)
            if (strcmp(field(row, pair / 2), field(&other, pair % 2)) == 0)
                return true;
    }
    return false;
}

/* With no such header, the last rows show what an edge looks like, even if the very last is cut
 * short. The heading ends with the last row that is unlike them, and no row that shares a vertex
 * with another is part of it: that is a bad edge, and gets its error. */
static Layout layout_from_rows(const Text *text) {
    Layout layout = {.column = {FROM, TO, WEIGHT}};
    Row row;
    int last = text->count;
    for (int seen = 0; last > 0 && seen < 2 && !layout.separators; seen += row.count > 0) {
        last--;
        for (int i = 0; i < COUNT_OF(SEPARATORS) && !layout.separators; i++) {
            split_row(text->lines[last], SEPARATORS[i], &row);
            if (row.count == 0)
                break;
            if (looks_like_edge(&row))
                layout.separators = SEPARATORS[i];
        }
    }
    bool numbered = layout.separators && is_number(field(&row, FROM)) && is_number(field(&row, TO));
    for (int line = 0, seen = 0; layout.separators && line < last && seen < HEADING_LINES; line++) {
        split_row(text->lines[line], layout.separators, &row);
        if (row.count == 0)
            continue;
        seen++;
        bool has_number = is_number(field(&row, FROM)) || is_number(field(&row, TO));
        if ((numbered && has_number && row.count <= ROLES) ||
            shares_a_vertex(text, layout.separators, line, &row))
            break;
        if (numbered || !looks_like_edge(&row))
            layout.first = line + 1;
    }
    return layout;
}

static Layout find_layout(const Text *text) {
    Layout layout = layout_from_header(text);
    return layout.separators ? layout : layout_from_rows(text);
}

bool recognise_edge_list(const Text *text) {
    return find_layout(text).separators;
}

static bool add_edge(Row *row, const int *column, Draft *draft, Error *error) {
    const char *from_name = field(row, column[FROM]), *to_name = field(row, column[TO]);
    double weight;
    int from, to;
    if (!*from_name || !*to_name)
        return FAIL_INPUT(error, "an edge needs two ends, and this line has only '%.60s'",
                          row->field[0]);
    if (!read_weight(field(row, column[WEIGHT]), &weight))
        return FAIL_INPUT(error, "the weight '%.60s' is not a number; an edge is FROM TO [WEIGHT]",
                          field(row, column[WEIGHT]));
    return check_weight(weight, error) && draft_host(draft, from_name, &from, error) &&
           draft_host(draft, to_name, &to, error) &&
           (weight == 0 || draft_edge(draft, from, to, weight, error));
}

bool read_edge_list(Text *text, Draft *draft, Error *error) {
    Layout layout = find_layout(text);
    if (!layout.separators)
        return FAIL_INPUT(error, "%s: no line of the form FROM TO [WEIGHT]", text->path);
    Row row;
    for (int line = layout.first; line < text->count; line++) {
        split_row(text->lines[line], layout.separators, &row);
        if (row.count > 0 && !add_edge(&row, layout.column, draft, error))
            return FAIL_IN_LINE(error, text, line);
    }
    return true;
}
