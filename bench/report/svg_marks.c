#include <math.h>

#include "base/arithmetic.h"
#include "bench/report/canvas.h"

enum { ARROW_LIMIT = 600 /* links, past which arrows would hide them */, ROUTE_HEAD = 4 };

#define DEGREES (180 / 3.14159265358979)

/* A rising sequence of numbers, to be told in a few letters. */
typedef struct {
    int count, first, second, last;
} Numbers;

static void numbers_add(Numbers *n, int number) {
    if (n->count > 0 && number == n->last)
        return;
    n->first = n->count == 0 ? number : n->first;
    n->second = n->count == 1 ? number : n->second;
    n->last = number;
    n->count++;
}

static Label numbers_label(Numbers n) {
    return n.count == 1                      ? label_format("%d", n.first)
           : n.count == 2                    ? label_format("%d,%d", n.first, n.last)
           : n.last - n.first + 1 == n.count ? label_format("%d-%d", n.first, n.last)
           : n.count == 3                    ? label_format("%d,%d,%d", n.first, n.second, n.last)
                                             : label_format("%d,%d..%d", n.first, n.second, n.last);
}

static int index_below(const Value *value, int count) {
    double number = value_as_number(value);
    return number >= 0 && number < count ? (int)number : -1;
}

Point canvas_place(const Canvas *canvas, const Curve *c, double along, bool backwards) {
    double t = along, s = 1 - along;
    Point at = {s * s * c->from.x + 2 * s * t * c->control.x + t * t * c->to.x,
                s * s * c->from.y + 2 * s * t * c->control.y + t * t * c->to.y};
    double angle = atan2(s * (c->control.y - c->from.y) + t * (c->to.y - c->control.y),
                         s * (c->control.x - c->from.x) + t * (c->to.x - c->control.x));
    fprintf(canvas->stream, " transform=\"translate(%.1f %.1f)rotate(%.0f)\"", at.x, at.y,
            DEGREES * angle + 180 * backwards);
    return at;
}

typedef struct {
    const Value *cells;
} Route;

static bool find_rounds(const Value *picture, int directions, Numbers *rounds, Error *error) {
    VECTOR(Route) routes = {0};
    bool ok = true;
    for (const Value *route = value_first(value_find(picture, "routes")); ok && route;
         route = route->next)
        ok = VECTOR_PUSH(&routes, error, (Route){value_first(route)});
    int number = 1;
    for (const Value *round = value_first(value_find(picture, "rounds"));
         ok && routes.items && round; round = round->next, number++) {
        for (const Value *step = value_first(round); step; step = step->next) {
            int route = index_below(step, (int)routes.count), place = 0;
            for (const Value *cell = route < 0 ? NULL : routes.items[route].cells; cell;
                 cell = cell->next)
                if (place++ >= ROUTE_HEAD && index_below(cell, directions) >= 0)
                    numbers_add(&rounds[index_below(cell, directions)], number);
        }
    }
    free(routes.items);
    return ok;
}

/* Each direction's arrow lies past the middle, and its rounds stand beside it. */
static void write_arrows(const Canvas *canvas, const Value *load, const Numbers *rounds) {
    for (int d = 0; load && d < 2 * canvas->curve_count; d++, load = load->next) {
        const Curve *c = &canvas->curves[d / 2];
        if (!(value_as_number(load) > 0) || c->ends[0] < 0)
            continue;
        fputs("<path class=\"way\" d=\"M7 0L-6 6V-6z\"", canvas->stream);
        Point at = canvas_place(canvas, c, d % 2 ? 0.34 : 0.66, d % 2);
        fputs("/>", canvas->stream);
        double aside =
                   (d % 2 ? -14 : 14) / fmax(hypot(c->to.x - c->from.x, c->to.y - c->from.y), 1),
               x = aside * (c->to.y - c->from.y);
        if (rounds[d].count > 0)
            fprintf(canvas->stream,
                    "<text class=\"rounds\" text-anchor=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
                    x > 9    ? "start"
                    : x < -9 ? "end"
                             : "middle",
                    at.x + 0.7 * x, at.y + 4 - aside * (c->to.x - c->from.x),
                    numbers_label(rounds[d]).text);
    }
}

static void write_ranks(const Canvas *canvas, const Value *spot, Numbers *ranks) {
    for (int rank = 0; spot; spot = spot->next, rank++)
        if (index_below(spot, canvas->count) >= 0)
            numbers_add(&ranks[index_below(spot, canvas->count)], rank);
    for (int node = 0; node < canvas->count; node++) {
        Label text = numbers_label(ranks[node]);
        Point at = canvas->at[node];
        if (ranks[node].count > 0)
            fprintf(canvas->stream,
                    "<text class=\"ranks\" data-ranks=\"%d\" transform=\"translate(%.1f "
                    "%.1f)rotate(%d)\">%s</text>\n",
                    node, at.x + 0.8 * canvas->radius + 1, at.y - 0.8 * canvas->radius - 1,
                    canvas->by_level ? -70 : 0, text.text);
    }
}

bool canvas_write_marks(const Canvas *canvas, const Value *picture, int number, Error *error) {
    Pool pool = {0};
    Numbers *rounds = POOL_ARRAY(&pool, Numbers, 2 * canvas->curve_count),
            *ranks = POOL_ARRAY(&pool, Numbers, canvas->count);
    int root = index_below(value_find(picture, "root"), canvas->count);
    bool has_rounds = value_find(picture, "rounds"), has_ranks = value_find(picture, "ranks"),
         has_arrows = (root >= 0 || has_rounds) && canvas->curve_count <= ARROW_LIMIT,
         ok = pool_ready(&pool, error) &&
              find_rounds(picture, 2 * canvas->curve_count, rounds, error);
    fprintf(canvas->stream, "<g class=\"marks\" data-picture=\"%d\">", number);
    if (ok && has_arrows)
        write_arrows(canvas, value_first(value_find(picture, "loads")), rounds);
    if (ok)
        write_ranks(canvas, value_first(value_find(picture, "ranks")), ranks);
    if (root >= 0)
        fprintf(canvas->stream,
                "<circle class=\"root\" data-root=\"%d\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>",
                root, canvas->at[root].x, canvas->at[root].y, canvas->radius + 4);
    fprintf(canvas->stream, "<text x=\"%d\" y=\"%.0f\">%s%s%s%s</text></g>\n", CANVAS_MARGIN,
            canvas->legend + LEGEND_LINE + 4, root >= 0 ? "The blue ring marks the root. " : "",
            has_arrows ? "Arrows show which way the data go. " : "",
            has_arrows && has_rounds ? "Blue numbers are the rounds in which they do." : "",
            has_ranks ? "Blue numbers are the ranks on each host." : "");
    pool_free(&pool);
    return ok;
}
