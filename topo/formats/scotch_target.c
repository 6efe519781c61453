/* Scotch's target architectures: a keyword and numbers, across any lines. */
#include <string.h>

#include "topo/families/family.h"
#include "topo/formats/numbers.h"

enum { COUNT_FOLLOWS = -1 };

static const struct Target {
    const char *keyword;
    int parameters;
    FamilyBuilder *build; /* NULL for the two that are not families */
} TARGETS[] = {
    {"cmplt", 1, build_generalized_hypercube},
    {"hcub", 1, build_hypercube},
    {"mesh2D", 2, build_mesh},
    {"mesh3D", 3, build_mesh},
    {"meshXD", COUNT_FOLLOWS, build_mesh},
    {"torus2D", 2, build_torus},
    {"torus3D", 3, build_torus},
    {"torusXD", COUNT_FOLLOWS, build_torus},
    {"tleaf", COUNT_FOLLOWS, NULL},
    {"sub", COUNT_FOLLOWS, NULL},
};

/* The target whose keyword comes next, which it moves past; or NULL. */
static const struct Target *take_keyword(Numbers *numbers) {
    const char *word = skip_blanks(numbers->cursor);
    for (int i = 0; i < COUNT_OF(TARGETS); i++) {
        if (starts_with(word, TARGETS[i].keyword) &&
            strcspn(word, BLANKS) == strlen(TARGETS[i].keyword)) {
            numbers->cursor = word + strlen(TARGETS[i].keyword);
            return &TARGETS[i];
        }
    }
    return NULL;
}

/* A keyword with only numbers after it, on the first line or after a title. */
static int keyword_line(const Text *text) {
    int body = numbers_first_line(text);
    for (int line = 0; line < text->count && line < 8 && (body < 0 || line < body); line++) {
        Numbers numbers = numbers_at(text, line);
        if (take_keyword(&numbers) && numbers_in_line(numbers.cursor) >= 0)
            return line;
    }
    return -1;
}

bool recognise_scotch_target(const Text *text) {
    return keyword_line(text) >= 0;
}

static bool take(Numbers *numbers, const char *what, int limit, int *value, Error *error) {
    numbers_remain(numbers);
    return numbers_count(numbers, what, limit, value, error);
}

/* Each level is an arity and the cost of crossing it, which says nothing of capacity. */
static bool read_tree(Numbers *numbers, int levels, Draft *draft, Error *error) {
    int width = 1, first = 0; /* of the level above */
    draft->basis = BASIS_ASSUMED;
    draft->switches = 1;
    for (int level = 0, arity; level < levels; level++) {
        numbers_remain(numbers);
        if (!numbers_int(numbers, "an arity", 1, INT32_MAX, &arity, error) ||
            !take(numbers, "a cost", INT32_MAX, &(int){0}, error))
            return false;
        if (!draft_check_size((double)width * arity + draft->switches, 0, error))
            return FAIL_IN_LINE(error, numbers->text, numbers->line);
        bool leaves = level + 1 == levels;
        for (int node = 0; node < width * arity; node++)
            if (!draft_edge(draft, leaves ? node : draft_switch_end(draft->switches + node),
                            draft_switch_end(first + node / arity), 1, error))
                return false;
        first += width;
        width *= arity;
        *(leaves ? &draft->hosts : &draft->switches) += width;
    }
    return true;
}

static bool read_target(Numbers *numbers, Draft *draft, Error *error);

/* A list of terminals, then the architecture that they are part of. */
static bool read_part(Numbers *numbers, int count, Draft *draft, Error *error) {
    int line = numbers->line;
    if (count == 0 || draft->allocation.count > 0)
        return FAIL_LINE(error, numbers->text, line,
                         "a 'sub' cannot be empty, or of another 'sub'");
    for (int i = 0, terminal; i < count; i++)
        if (!take(numbers, "a terminal", VERTEX_LIMIT, &terminal, error) ||
            !VECTOR_PUSH(&draft->allocation, error, terminal))
            return false;
    if (!read_target(numbers, draft, error))
        return false;
    for (int i = 0; i < count; i++)
        if (draft->allocation.items[i] >= draft->hosts)
            return FAIL_LINE(error, numbers->text, line,
                             "terminal %d is not among the %d of the architecture",
                             draft->allocation.items[i], draft->hosts);
    return true;
}

static bool read_target(Numbers *numbers, Draft *draft, Error *error) {
    numbers_remain(numbers);
    const struct Target *target = take_keyword(numbers);
    if (!target)
        return FAIL_LINE(
            error, numbers->text, numbers->line,
            "expected cmplt, hcub, mesh2D, mesh3D, meshXD, the same for torus, tleaf or sub");
    bool is_part = strcmp(target->keyword, "sub") == 0;
    Parameters parameters = {.count = target->parameters};
    if (parameters.count == COUNT_FOLLOWS &&
        !take(numbers, "the count", is_part ? VERTEX_LIMIT : DIMENSION_LIMIT, &parameters.count,
              error))
        return false;
    if (!target->build)
        return (is_part ? read_part : read_tree)(numbers, parameters.count, draft, error);
    for (int i = 0; i < parameters.count; i++) {
        numbers_remain(numbers);
        if (!numbers_int(numbers, "a size", 1, INT32_MAX, &parameters.value[i], error))
            return false;
    }
    return target->build(&parameters, draft, error) ||
           FAIL_IN_LINE(error, numbers->text, numbers->line);
}

bool read_scotch_target(Text *text, Draft *draft, Error *error) {
    int line = keyword_line(text);
    if (line < 0)
        return FAIL_INPUT(error, "%s: no Scotch architecture, such as 'torus2D 4 4'", text->path);
    Numbers numbers = numbers_at(text, line);
    return read_target(&numbers, draft, error) &&
           (!numbers_remain(&numbers) ||
            FAIL_LINE(error, text, numbers.line, "more follows the end of the architecture"));
}
