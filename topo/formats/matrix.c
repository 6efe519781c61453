/* A dense square matrix of recorded traffic: row i, column j is what rank i sent to rank j. A
 * spreadsheet's numbered first row and column are dropped. */
#include <string.h>

#include "topo/formats/numbers.h"

typedef struct {
    Numbers start; /* the first row */
    int size;
    bool labelled; /* each row starts with its own number */
} Shape;

static bool find_shape(const Text *text, Shape *shape) {
    int first = numbers_first_line(text);
    if (first < 0)
        return false;
    Numbers top = numbers_at(text, first), second = top;
    *shape = (Shape){top, numbers_in_line(top.cursor), false};
    bool corner_is_empty = strspn(top.cursor, ",;\t") > 0 || starts_with(top.cursor, "\"\"");
    if (corner_is_empty && numbers_next_line(&second, false) &&
        numbers_in_line(second.cursor) == shape->size + 1)
        *shape = (Shape){second, shape->size, true};
    return true;
}

/* Up to four columns could also be an edge list, so then it must be square with a zero diagonal. */
bool recognise_matrix(const Text *text) {
    Shape shape;
    if (!find_shape(text, &shape) || shape.size < 3)
        return false;
    if (shape.size > 4 || shape.labelled)
        return true;
    Numbers numbers = shape.start;
    for (int row = 0; row < shape.size; row++) {
        double value = 1;
        if ((row > 0 && !numbers_next_line(&numbers, false)) ||
            numbers_in_line(numbers.cursor) != shape.size)
            return false;
        for (int column = 0; column <= row; column++)
            numbers_real(&numbers, "", &value, &(Error){0});
        if (value != 0)
            return false;
    }
    return !numbers_next_line(&numbers, false);
}

static bool read_row(Numbers *numbers, const Shape *shape, int row, Draft *draft, Error *error) {
    for (int column = -shape->labelled; column < shape->size; column++) {
        double weight;
        if (!numbers_real(numbers, "an entry", &weight, error))
            return false;
        if (!check_weight(weight, error))
            return FAIL_IN_LINE(error, numbers->text, numbers->line);
        if (column >= 0 && weight > 0 && !draft_edge(draft, row, column, weight, error))
            return false;
    }
    return numbers_line_is_spent(numbers) ||
           FAIL_LINE(error, numbers->text, numbers->line,
                     "this row is longer than the first, which has %d entries", shape->size);
}

bool read_matrix(Text *text, Draft *draft, Error *error) {
    Shape shape;
    if (!find_shape(text, &shape))
        return FAIL_INPUT(error, "%s: no row of numbers", text->path);
    Numbers numbers = shape.start;
    if (!draft_size(draft, shape.size, 0, 0, error))
        return FAIL_IN_LINE(error, text, numbers.line);
    draft->edge_kind = EDGES_ARCS;
    draft->counts_bytes = true;
    for (int row = 0; row < shape.size; row++) {
        if (row > 0 && !numbers_next_line(&numbers, false))
            return FAIL_LINE(error, text, numbers.line,
                             "the matrix has %d columns but ends after %d rows; is it cut short?",
                             shape.size, row);
        if (!read_row(&numbers, &shape, row, draft, error))
            return false;
    }
    return !numbers_next_line(&numbers, false) ||
           FAIL_LINE(error, text, numbers.line, "the matrix has more rows than its %d columns",
                     shape.size);
}
