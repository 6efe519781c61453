/* Slurm's topology.conf (tree, block and ring), and what 'scontrol show topology' prints.
 * Both are lines of KEY=VALUE. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "topo/formats/slurm_layout.h"

enum { INCLUDE_DEPTH_LIMIT = 16, INCLUDE_LIMIT = 1024 };

typedef enum {
    KEY_SWITCH_NAME = UNIT_SWITCH,
    KEY_BLOCK_NAME = UNIT_BLOCK,
    KEY_RING_NAME = UNIT_RING,
    KEY_BLOCK_SIZES,
    KEY_AGGREGATED_BLOCK, /* these and the above can open a line */
    KEY_NODES,
    KEY_SWITCHES,
    KEY_LEVEL,
    KEY_LINK_SPEED,
    KEY_BLOCK_INDEX,
    KEY_BLOCK_SIZE,
    KEY_RING_INDEX,
    KEY_RING_SIZE, /* unused */
    KEY_COUNT,
} Key;

static const char *const KEY_NAMES[KEY_COUNT] = {
    "SwitchName", "BlockName", "RingName",   "BlockSizes", "AggregatedBlock", "Nodes",   "Switches",
    "Level",      "LinkSpeed", "BlockIndex", "BlockSize",  "RingIndex",       "RingSize"};

typedef struct {
    SlurmLayout layout;
    int depth, includes;
} Reader;

/* The key that the text starts with, if '=' follows it; otherwise KEY_COUNT. */
static Key key_at(const char *text) {
    text = skip_blanks(text);
    Key key = 0;
    while (key < KEY_COUNT && !(starts_with(text, KEY_NAMES[key]) &&
                                *skip_blanks(text + strlen(KEY_NAMES[key])) == '='))
        key++;
    return key;
}

static bool is_include(const char *line) {
    line = skip_blanks(line);
    if (!starts_with(line, "include") || !isblank((unsigned char)line[7]))
        return false;
    const char *path = skip_blanks(line + 7);
    const char *rest = skip_blanks(path + strcspn(path, BLANKS));
    return *path && (*rest == '\0' || *rest == '#');
}

bool recognise_slurm(const Text *text) {
    for (int line = 0; line < text->count; line++)
        if (key_at(text->lines[line]) <= KEY_AGGREGATED_BLOCK || is_include(text->lines[line]))
            return true;
    return false;
}

/* Removes a comment, and turns \# into #. */
static void remove_comment(char *line) {
    char *out = line;
    for (const char *in = line; *in && *in != '#'; in++) {
        if (in[0] == '\\' && in[1] == '#')
            in++;
        *out++ = *in;
    }
    while (out > line && isblank((unsigned char)out[-1]))
        out--;
    *out = '\0';
}

/* Joins the line at *line with those that a final backslash continues it on. */
static bool join_lines(Text *text, int *line, CharVector *joined, Error *error) {
    joined->count = 0;
    for (;; ++*line) {
        char *part = text->lines[*line];
        remove_comment(part);
        size_t length = strlen(part);
        bool continues = length > 0 && part[length - 1] == '\\';
        if (!chars_append(joined, part, (int64_t)length - continues, error))
            return false;
        if (!continues)
            return true;
        if (*line + 1 == text->count)
            return FAIL_LINE(error, text, *line,
                             "the file ends after a backslash; is it cut short?");
    }
}

/* Ends the value at *cursor and moves past it. Blanks after a comma or inside brackets do not end
 * a value, though they would in Slurm. */
static bool cut_value(char **cursor, char **value, Error *error) {
    char *end = *value = *cursor + strspn(*cursor, BLANKS);
    if (*end == '"') {
        end = strchr(++*value, '"');
        if (!end)
            return FAIL_INPUT(error, "a quotation mark is never closed");
    } else {
        for (bool in_list = false, bracketed = false; *end; end++) {
            bool blank = isblank((unsigned char)*end);
            if ((blank || end == *value) && key_at(end) != KEY_COUNT)
                break;
            if (blank && !in_list && !bracketed)
                break;
            if (!blank)
                in_list = *end == ',';
            bracketed = *end == '[' || (bracketed && *end != ']');
        }
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return true;
}

static bool read_pairs(char *cursor, char *values[KEY_COUNT], Error *error) {
    while (*(cursor += strspn(cursor, BLANKS))) {
        Key key = key_at(cursor);
        if (key == KEY_COUNT)
            return FAIL_INPUT(error,
                              "'%.*s' is not a KEY=VALUE that Slurm knows, such as SwitchName=, "
                              "Nodes= or Switches=",
                              (int)strnlen(cursor, strcspn(cursor, BLANKS)), cursor);
        if (values[key])
            return FAIL_INPUT(error, "%s= is given twice", KEY_NAMES[key]);
        cursor = strchr(cursor, '=') + 1;
        if (!cut_value(&cursor, &values[key], error))
            return false;
        if (*values[key] == '\0')
            return FAIL_INPUT(error, "%s= has no value", KEY_NAMES[key]);
    }
    return true;
}

/* scontrol prints an empty list as (null). */
static const char *list_or_null(const char *list) {
    return list && strcmp(list, "(null)") != 0 ? list : NULL;
}

static bool read_unit(SlurmLayout *layout, const char *statement, SlurmUnit unit, Error *error) {
    Key opening = key_at(statement);
    char *values[KEY_COUNT] = {0}, *copy = pool_format(&layout->pool, "%s", statement);
    if (!copy)
        return FAIL_RUN(error, "out of memory");
    if (!read_pairs(copy, values, error))
        return false;
    if (opening == KEY_BLOCK_SIZES || opening == KEY_AGGREGATED_BLOCK)
        return true;
    if (opening > KEY_RING_NAME)
        return FAIL_INPUT(error, "a line must start with SwitchName=, BlockName= or RingName=; to "
                                 "continue one, end it with a backslash");

    unit.kind = (UnitKind)opening;
    unit.name = values[opening];
    unit.hosts = list_or_null(values[KEY_NODES]);
    unit.children = list_or_null(values[KEY_SWITCHES]);
    if (unit.children && unit.kind != UNIT_SWITCH)
        return FAIL_INPUT(error, "only a switch can have Switches=");
    /* Only scontrol prints Level=, and its Nodes= on an upper switch is every descendant. */
    if (unit.hosts && unit.children && !values[KEY_LEVEL])
        return FAIL_INPUT(error, "switch '%s' has both Nodes= and Switches=; Slurm allows one",
                          unit.name);
    if (!values[KEY_NODES] && !values[KEY_SWITCHES] && unit.kind != UNIT_BLOCK)
        return FAIL_INPUT(error, "'%s' has neither Nodes= nor Switches=; is the line cut short?",
                          unit.name);
    return VECTOR_PUSH(&layout->units, error, unit);
}

static bool read_units(Reader *reader, Text *text, Error *error);

static bool read_include(Reader *reader, const Text *text, int line, char *statement,
                         Error *error) {
    if (reader->depth == INCLUDE_DEPTH_LIMIT || ++reader->includes > INCLUDE_LIMIT)
        return FAIL_LINE(error, text, line,
                         "more than %d nested or %d included files; does a file include itself?",
                         INCLUDE_DEPTH_LIMIT, INCLUDE_LIMIT);
    const char *name = trim(trim(statement) + strlen("include")), *slash = strrchr(text->path, '/');
    int folder = *name != '/' && slash ? (int)(slash - text->path) + 1 : 0;
    const char *path = pool_format(&reader->layout.pool, "%.*s%s", folder, text->path, name);
    if (!path)
        return FAIL_RUN(error, "out of memory");
    Text included;
    if (!text_read(path, &included, error))
        return FAIL_IN_LINE(error, text, line);
    reader->depth++;
    bool ok = read_units(reader, &included, error);
    reader->depth--;
    text_free(&included);
    return ok;
}

/* Skips a title, which holds no KEY=VALUE. Further down, such a line is more likely the broken-off
 * end of a list, and is refused. */
static int first_statement(const Text *text) {
    int line = 0;
    for (; line < text->count; line++) {
        const char *start = skip_blanks(text->lines[line]), *end = start;
        while (isalpha((unsigned char)*end))
            end++;
        if ((end > start && *skip_blanks(end) == '=') || is_include(start))
            break;
    }
    return line;
}

static bool read_units(Reader *reader, Text *text, Error *error) {
    SlurmUnit unit = {.path = pool_format(&reader->layout.pool, "%s", text->path)};
    CharVector statement = {0};

    bool ok = unit.path || FAIL_RUN(error, "out of memory");
    for (int line = first_statement(text); ok && line < text->count; line++) {
        unit.line = line;
        ok = join_lines(text, &line, &statement, error);
        if (!ok || *skip_blanks(statement.items) == '\0')
            continue;
        if (is_include(statement.items))
            ok = read_include(reader, text, unit.line, statement.items, error);
        else
            ok = read_unit(&reader->layout, statement.items, unit, error) ||
                 FAIL_IN_LINE(error, text, unit.line);
    }
    free(statement.items);
    return ok;
}

bool read_slurm(Text *text, Draft *draft, Error *error) {
    Reader reader = {0};
    bool ok = read_units(&reader, text, error) && slurm_layout_draft(&reader.layout, draft, error);
    slurm_layout_free(&reader.layout);
    return ok;
}
