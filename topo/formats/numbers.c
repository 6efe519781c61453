#include "topo/formats/numbers.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

#define SEPARATORS BLANKS ",;\""

enum { TITLE_LINES = 4 };

/* Copies the next word, cut short if it is too long to be a number, and moves past it. */
static bool next_token(const char **cursor, char *token, size_t size) {
    *cursor += strspn(*cursor, SEPARATORS);
    size_t length = strcspn(*cursor, SEPARATORS), kept = length < size ? length : size - 1;
    memcpy(token, *cursor, kept);
    token[kept] = '\0';
    *cursor += length;
    return length > 0;
}

int numbers_in_line(const char *line) {
    int count = 0;
    for (char token[64]; next_token(&line, token, sizeof token); count++)
        if (token[strspn(token, "0123456789")] != '\0' && !read_real(token, &(double){0}))
            return -1;
    return count;
}

bool is_comment_line(const char *line) {
    return starts_with(line, "%") || starts_with(line, "#");
}

int numbers_first_line(const Text *text) {
    for (int line = 0, titles = 0; line < text->count && titles <= TITLE_LINES; line++) {
        int count = is_comment_line(text->lines[line]) ? 0 : numbers_in_line(text->lines[line]);
        if (count > 0)
            return line;
        titles += count < 0;
    }
    return -1;
}

Numbers numbers_at(const Text *text, int line) {
    return (Numbers){text, line, text->lines[line]};
}

bool numbers_line_is_spent(const Numbers *numbers) {
    return numbers->cursor[strspn(numbers->cursor, SEPARATORS)] == '\0';
}

bool numbers_next_line(Numbers *numbers, bool keep_blank) {
    for (int line = numbers->line + 1; line < numbers->text->count; line++) {
        Numbers next = numbers_at(numbers->text, line);
        if (!is_comment_line(next.cursor) && (keep_blank || !numbers_line_is_spent(&next))) {
            *numbers = next;
            return true;
        }
    }
    return false;
}

bool numbers_remain(Numbers *numbers) {
    return !numbers_line_is_spent(numbers) || numbers_next_line(numbers, false);
}

bool numbers_real(Numbers *numbers, const char *what, double *value, Error *error) {
    char token[64];
    if (!next_token(&numbers->cursor, token, sizeof token))
        return FAIL_LINE(error, numbers->text, numbers->line,
                         "%s is missing; is the file cut short?", what);
    return read_real(token, value) || FAIL_LINE(error, numbers->text, numbers->line,
                                                "%s should be a number, not '%s'", what, token);
}

bool numbers_int(Numbers *numbers, const char *what, int least, int most, int *value,
                 Error *error) {
    double real;
    if (!numbers_real(numbers, what, &real, error))
        return false;
    if (real < least || real > most || real != floor(real))
        return FAIL_LINE(error, numbers->text, numbers->line,
                         "%s should be a whole number from %d to %d, not %.15g", what, least, most,
                         real);
    *value = (int)real;
    return true;
}

bool numbers_count(Numbers *numbers, const char *what, int limit, int *value, Error *error) {
    Numbers ahead = *numbers;
    double real;
    if (numbers_real(&ahead, what, &real, error) && real > limit) {
        error_set(error, ERROR_LIMIT, "%s, %.15g, is past the limit of %d", what, real, limit);
        return FAIL_IN_LINE(error, numbers->text, numbers->line);
    }
    return numbers_int(numbers, what, 0, limit, value, error);
}

bool check_weight(double weight, Error *error) {
    return weight == 0 || (weight >= 1e-100 && weight <= 1e100) ||
           FAIL_INPUT(error, "the weight %g is neither 0 nor from 1e-100 to 1e100", weight);
}

bool require_both_ends(const Text *text, const int *line_of, int base, Draft *draft, Error *error) {
    EdgeVector *arcs = &draft->edges;
    edges_simplify(arcs, true, MERGE_MAX);
    for (int64_t i = 0; i < arcs->count; i++) {
        Edge arc = arcs->items[i];
        const Edge *back = edges_find(arcs, arc.to, arc.from);
        if (!back || back->weight != arc.weight)
            return FAIL_LINE(error, text, line_of[arc.from],
                             "vertex %d lists %d, but line %d does not list it back%s",
                             arc.from + base, arc.to + base, line_of[arc.to] + 1,
                             back ? " with the same weight" : "");
    }
    return true;
}
