#include "base/text.h"
#include "base/spelling.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool refuse_size(const char *path, Error *error) {
    return FAIL_LIMIT(error, "%s: larger than the limit of 1 GiB for one file", path);
}

static bool is_utf16(const void *bytes, int64_t length) {
    return length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

static bool read_stream(FILE *stream, const char *path, CharVector *bytes, Error *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && status.st_size > TEXT_LIMIT)
        return refuse_size(path, error);
    char chunk[1 << 16];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        if (!chars_append(bytes, chunk, (int64_t)length, error))
            return false;
        if (bytes->count > TEXT_LIMIT)
            return refuse_size(path, error);
        if (memchr(chunk, '\0', length) && !is_utf16(bytes->items, bytes->count))
            break; /* enough to be refused as binary, however much follows */
    }
    return !ferror(stream) || FAIL_INPUT(error, "%s: cannot read: %s", path, strerror(errno));
}

bool text_read(const char *path, Text *text, Error *error) {
    *text = (Text){0};
    bool piped = strcmp(path, "-") == 0;
    FILE *stream = piped ? stdin : fopen(path, "rb");
    if (!stream && errno == ENOENT)
        return fail_missing_file(path, error);
    if (!stream)
        return FAIL_INPUT(error, "%s: cannot open: %s", path, strerror(errno));
    const char *name = piped ? "standard input" : path;
    CharVector bytes = {0};
    bool ok = read_stream(stream, name, &bytes, error) &&
              text_from_bytes(name, bytes.items, bytes.count, text, error);
    free(bytes.items);
    if (!piped)
        fclose(stream);
    return ok;
}

/* Returns the length in UTF-8, or -1. `utf8` has room for twice the input. */
static int64_t convert_utf16(const void *bytes, int64_t length, char *utf8) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return -1;
    char *in = (char *)bytes, *out = utf8;
    size_t in_left = (size_t)length, out_left = 2 * (size_t)length;
    bool ok = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    return ok ? out - utf8 : -1;
}

/* Cleans in place, and returns the new length. */
static int64_t clean(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in == '\r') {
            /* Before a newline they are all part of it. Otherwise each ends a line. */
            size_t returns = strspn(in, "\r"), ends = in[returns] == '\n' ? 0 : returns;
            in += returns - 1;
            memset(out, '\n', ends);
            out += ends;
        } else if (*in == '\xef' && strncmp(in, "\xef\xbb\xbf", 3) == 0) {
            in += 2;
        } else if (*in == '\xc2' && in[1] == '\xa0') {
            *out++ = ' ';
            in++;
        } else if (*in == '\x1b' && in[1] == '[' && in[2 + strspn(in + 2, "0123456789;")]) {
            in += 2 + strspn(in + 2, "0123456789;"); /* a terminal's colour code */
        } else if (*in != '\x1a' || in[1]) {         /* DOS ends a file with Ctrl-Z */
            *out++ = *in;
        }
    }
    *out = '\0';
    return out - text;
}

static void split_lines(Text *text, int64_t length) {
    int64_t most = 1;
    for (int64_t i = 0; i < length; i++)
        most += text->whole[i] == '\n';
    char *line = pool_copy(&text->pool, text->whole, length + 1, 1);
    text->lines = POOL_ARRAY(&text->pool, char *, most);
    while (line && text->lines && *line) {
        text->lines[text->count++] = line;
        line += strcspn(line, "\n");
        if (*line)
            *line++ = '\0';
    }
}

bool text_from_bytes(const char *path, const void *bytes, int64_t length, Text *text,
                     Error *error) {
    *text = (Text){0};
    bool wide = is_utf16(bytes, length);
    char *whole = POOL_ARRAY(&text->pool, char, (wide ? 2 * length : length) + 1);
    text->path = pool_format(&text->pool, "%s", path);
    if (!pool_ready(&text->pool, error))
        return false;
    if (wide)
        length = convert_utf16(bytes, length, whole);
    else if (length > 0)
        memcpy(whole, bytes, (size_t)length);
    if (length != (int64_t)strlen(whole)) {
        text_free(text);
        return FAIL_INPUT(error, "%s: not a text file; unpack it, or save it as plain text", path);
    }
    text->whole = whole;
    split_lines(text, clean(whole));
    return pool_ready(&text->pool, error);
}

void text_free(Text *text) {
    pool_free(&text->pool);
    *text = (Text){0};
}

int text_find_line(const Text *text, const char *prefix) {
    for (int line = 0; line < text->count; line++)
        if (starts_with(text->lines[line], prefix))
            return line;
    return -1;
}

const char *text_span(const Text *text, int first, size_t *length) {
    *length = 0;
    if (first >= text->count)
        return "";
    const char *start = text->whole + (text->lines[first] - text->lines[0]);
    const char *last = text->whole + (text->lines[text->count - 1] - text->lines[0]);
    *length = (size_t)(last - start) + strcspn(last, "\n");
    return start;
}

const char *skip_blanks(const char *text) {
    return text + strspn(text, BLANKS);
}

char *trim(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

char *strip_comment(char *line, const char *marks) {
    line[strcspn(line, marks)] = '\0';
    return trim(line);
}

char *next_word(char **cursor, const char *separators) {
    char *word = *cursor + strspn(*cursor, separators);
    char *end = word + strcspn(word, separators);
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

int split_words(char *line, const char *separators, char **words, int capacity) {
    int count = 0;
    for (char *word; (word = next_word(&line, separators)); count++)
        if (count < capacity)
            words[count] = word;
    return count;
}

bool starts_with(const char *text, const char *prefix) {
    return strncasecmp(skip_blanks(text), prefix, strlen(prefix)) == 0;
}

bool is_among(const char *word, const char *words) {
    for (size_t length; (length = strcspn(words, " ")) > 0; words = skip_blanks(words + length))
        if (strncasecmp(word, words, length) == 0 && word[length] == '\0')
            return true;
    return false;
}

int utf8_length(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    int length = *c > 0xf4 ? 0 : *c >= 0xf0 ? 4 : *c >= 0xe0 ? 3 : *c >= 0xc2 ? 2 : 0;
    for (int i = 1; i < length; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    bool out_of_range = (*c == 0xe0 && c[1] < 0xa0) || (*c == 0xed && c[1] > 0x9f) ||
                        (*c == 0xf0 && c[1] < 0x90) || (*c == 0xf4 && c[1] > 0x8f);
    return out_of_range ? 0 : length;
}
