#include "bench/report/svg.h"

#include <math.h>
#include <string.h>

#include "base/saving.h"
#include "base/text.h"
#include "bench/embedded.h"
#include "bench/report/canvas.h"
#include "bench/report/drawing.h"

enum {
    WIDTH = 900,
    TALLEST = 640,
    MARGIN = CANVAS_MARGIN,
    HEADING = 34,
    LEGEND = 3 * LEGEND_LINE + 14,
    SHADES = 6,
    NODE_LIMIT = 4096,
    LINK_LIMIT = 1 << 15
};

#define LETTER 6.9 /* the width of one, in a name */

/* Writes a user's text so that it stays text in XML and HTML. */
static void markup_write(FILE *stream, const char *text) {
    for (const char *c = text; *c; c++) {
        int length = utf8_length(c);
        if (length > 0) {
            fwrite(c, 1, (size_t)length, stream);
            c += length - 1;
        } else if ((unsigned char)*c < ' ') {
            fputc('?', stream);
        } else if (strchr("<>&\"'", *c) || (unsigned char)*c >= 0x7f) {
            fprintf(stream, "&#%d;", (unsigned char)*c);
        } else {
            fputc(*c, stream);
        }
    }
}

static double finite_or_zero(double number) {
    return fabs(number) < 1e15 ? number : 0;
}

static Label node_label(const Value *node) {
    double count = value_number(node, "count");
    return count > 1
               ? label_format("%.0f %s", count,
                              strcmp(value_text(node, "kind"), "host") == 0 ? "hosts" : "switches")
               : label_format("%s", value_text(node, "name"));
}

/* To the nearest other node; with `in_row`, to the nearest at the same height. */
static double clearance(const Canvas *canvas, int node, bool in_row) {
    double least = WIDTH;
    for (int other = 0; other < canvas->count; other++)
        if (other != node && (!in_row || fabs(canvas->at[other].y - canvas->at[node].y) < 1))
            least = fmin(least, hypot(canvas->at[other].x - canvas->at[node].x,
                                      canvas->at[other].y - canvas->at[node].y));
    return least;
}

static void fit_canvas(Canvas *canvas) {
    Point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (const Point *p = canvas->at; p < canvas->at + canvas->count; p++) {
        low = (Point){fmin(low.x, p->x), fmin(low.y, p->y)};
        high = (Point){fmax(high.x, p->x), fmax(high.y, p->y)};
    }
    double tallest = fmin(TALLEST, 150 + 70 * sqrt(canvas->count)), nearest = WIDTH;
    double scale = fmin((WIDTH - 2 * MARGIN) / fmax(high.x - low.x, 1e-6),
                        tallest / fmax(high.y - low.y, 1e-6)),
           across = canvas->by_level ? (WIDTH - 2 * MARGIN) / fmax(high.x - low.x, 1e-6) : scale;
    for (Point *p = canvas->at; p < canvas->at + canvas->count; p++)
        *p = (Point){WIDTH / 2.0 + across * (p->x - (low.x + high.x) / 2),
                     HEADING + MARGIN + scale * (p->y - low.y)};
    for (int node = 0; node < canvas->count; node++)
        nearest = fmin(nearest, clearance(canvas, node, false));
    canvas->radius = fmax(4, fmin(15, 0.33 * nearest));
    canvas->bottom = HEADING + MARGIN + scale * (high.y - low.y);
    canvas->legend = canvas->bottom + MARGIN + (canvas->by_level ? 44 : 0) + 14;
    canvas->height = canvas->legend - 14 + LEGEND;
}

/* A line that would run through another node bows round it. */
static double bow_of(const Canvas *canvas, int a, int b) {
    Point from = canvas->at[a], way = {canvas->at[b].x - from.x, canvas->at[b].y - from.y};
    double length = fmax(hypot(way.x, way.y), 1e-6);
    for (int node = 0; node < canvas->count; node++) {
        Point p = {canvas->at[node].x - from.x, canvas->at[node].y - from.y};
        double along = (p.x * way.x + p.y * way.y) / length,
               off = (p.x * way.y - p.y * way.x) / length;
        if (node != a && node != b && along > 0 && along < length &&
            fabs(off) < 0.8 * canvas->radius)
            return (off > 1 ? -1 : 1) * (2.6 * canvas->radius / length + 0.06);
    }
    return 0;
}

static int shade_of(double load, double most) {
    return load > 0 ? (int)fmax(1, fmin(SHADES, ceil(SHADES * load / most - 0.02))) : 0;
}

static void lay_curves(Canvas *canvas, const Value *links) {
    for (const Value *link = value_first(links); link && canvas->curve_count < LINK_LIMIT;
         link = link->next) {
        double field[4];
        const Value *cell = value_first(link);
        for (int i = 0; i < COUNT_OF(field); i++, cell = cell ? cell->next : NULL)
            field[i] = value_as_number(cell);
        Curve *curve = &canvas->curves[canvas->curve_count++];
        *curve = (Curve){.ends = {-1, -1}};
        if (!(field[0] >= 0 && field[0] < canvas->count && field[1] >= 0 &&
              field[1] < canvas->count))
            continue;
        Point a = canvas->at[(int)field[0]], b = canvas->at[(int)field[1]];
        double bow = bow_of(canvas, (int)field[0], (int)field[1]);
        *curve = (Curve){a,
                         {(a.x + b.x) / 2 + bow * (b.y - a.y), (a.y + b.y) / 2 - bow * (b.x - a.x)},
                         b,
                         {(int)field[0], (int)field[1]},
                         field[3] > 0,
                         !canvas->by_level && canvas->count > 30 &&
                             hypot(b.x - a.x, b.y - a.y) > 12 * canvas->radius};
    }
}

static void write_link(const Canvas *canvas, int index, int shade, const char *load) {
    const Curve *c = &canvas->curves[index];
    fprintf(canvas->stream,
            "<path class=\"link shade%d\" data-link=\"%d\"%s d=\"M%.1f %.1fQ%.1f %.1f %.1f "
            "%.1f\"><title>",
            shade, index, c->is_long ? " data-long=\"\"" : "", c->from.x, c->from.y, c->control.x,
            c->control.y, c->to.x, c->to.y);
    markup_write(canvas->stream, node_label(canvas->nodes[c->ends[0]]).text);
    fputs(" - ", canvas->stream);
    markup_write(canvas->stream, node_label(canvas->nodes[c->ends[1]]).text);
    fprintf(canvas->stream, "%s</title></path>\n", load);
}

/* The busiest come last, and so lie on top. */
static void write_links(const Canvas *canvas, const Value *loads, double most) {
    fputs("<g class=\"links\">", canvas->stream);
    for (int shade = 0; shade <= SHADES; shade++) {
        const Value *load = loads;
        for (int index = 0; index < canvas->curve_count; index++) {
            double both = 0;
            for (int way = 0; way < 2 && load; way++, load = load->next)
                both = fmax(both, value_as_number(load));
            if (canvas->curves[index].ends[0] >= 0 && shade_of(both, most) == shade)
                write_link(canvas, index, shade, most > 0 ? label_format(": %g", both).text : "");
        }
    }
    fputs("</g>\n", canvas->stream);
}

/* A piece of the dividing line lies across each link of the cut. In the middle of a long link it
 * could be anyone's, so there it stays near one end. */
static bool write_cut(const Canvas *canvas) {
    bool any = false;
    for (const Curve *c = canvas->curves; c < canvas->curves + canvas->curve_count; c++) {
        if (!c->is_cut)
            continue;
        fputs("<path class=\"cut\" d=\"M0-10v20\"", canvas->stream);
        canvas_place(
            canvas, c,
            c->is_long ? 2 * canvas->radius / hypot(c->to.x - c->from.x, c->to.y - c->from.y) : 0.5,
            false);
        fputs("/>\n", canvas->stream);
        any = true;
    }
    return any;
}

/* A short name goes inside its node. A long one goes beside it where there is room, or at a slant
 * under the bottom row, and otherwise only into the tooltip. */
static void write_name(const Canvas *canvas, int node) {
    Label name = node_label(canvas->nodes[node]);
    Point at = canvas->at[node];
    double width = LETTER * (double)strlen(name.text),
           room = clearance(canvas, node, canvas->by_level), r = canvas->radius;
    bool is_lowest = canvas->by_level && at.y > canvas->bottom - 1;
    int letters = (int)(fmin(room, 2 * fmin(at.x, WIDTH - at.x)) / LETTER) - 1;
    if (width < 2 * r + 1 && r >= 7) {
        fprintf(canvas->stream, "<text class=\"inner\" x=\"%.1f\" y=\"%.1f\">", at.x, at.y + 3.8);
        letters = NAME_LIMIT;
    } else if (is_lowest && width + LETTER > room && room >= 10) {
        fprintf(canvas->stream,
                "<text class=\"slanted\" transform=\"translate(%.1f %.1f)rotate(-60)\">", at.x + 3,
                at.y + r + 7);
        letters = 12;
    } else if (letters >= 6 || width + LETTER <= room) {
        fprintf(canvas->stream, "<text class=\"outer\" x=\"%.1f\" y=\"%.1f\">", at.x,
                is_lowest ? at.y + r + 14 : at.y - r - 5);
    } else {
        return;
    }
    int excess = (int)strlen(name.text) - letters;
    while (excess > 0 && (name.text[excess + 1] & 0xc0) == 0x80)
        excess++;
    fputs(excess > 0 ? "&#8230;" : "", canvas->stream);
    markup_write(canvas->stream, name.text + (excess > 0 ? excess + 1 : 0));
    fputs("</text>", canvas->stream);
}

static void write_nodes(const Canvas *canvas) {
    for (int node = 0; node < canvas->count; node++) {
        const Value *facts = canvas->nodes[node];
        const char *kind = value_text(facts, "kind");
        double r = canvas->radius;
        fprintf(canvas->stream, "<g class=\"node%s%s\" data-node=\"%d\"><title>",
                value_number(facts, "side") == 1 ? " inside" : "",
                strcmp(kind, "failed") == 0 ? " failed" : "", node);
        markup_write(canvas->stream, value_number(facts, "count") > 1
                                         ? label_format("%s, from %s", node_label(facts).text,
                                                        value_text(facts, "name"))
                                               .text
                                         : value_text(facts, "name"));
        fprintf(canvas->stream,
                "</title><rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%.1f\"/>",
                canvas->at[node].x - r, canvas->at[node].y - r, 2 * r, 2 * r,
                strcmp(kind, "switch") == 0 ? 1.5 : r);
        write_name(canvas, node);
        fputs("</g>\n", canvas->stream);
    }
}

/* Where all loads are whole, a shade is listed only if some whole number has it. */
static void write_legend(const Canvas *canvas, const char *unit, double most, bool are_whole,
                         const char *cut) {
    double y = canvas->legend;
    fprintf(canvas->stream, "<g class=\"scale\"%s><text x=\"%d\" y=\"%.0f\">Load in ",
            most > 0 ? "" : " display=\"none\"", MARGIN, y + 4);
    markup_write(canvas->stream, *unit ? unit : "messages");
    fputs(", up to</text>", canvas->stream);
    for (int shade = 0, shown = 0; shade <= SHADES; shade++) {
        double top = most * shade / SHADES;
        if (are_whole && shade > 0 && floor(top) == floor(most * (shade - 1) / SHADES))
            continue;
        fprintf(canvas->stream,
                "<path class=\"shade%d\" d=\"M%d %.0fh34\"/><text class=\"step\" x=\"%d\" "
                "y=\"%.0f\">%.*g</text>",
                shade, 210 + 90 * shown, y, 250 + 90 * shown, y + 4, are_whole ? 6 : 3,
                are_whole ? floor(top) : top);
        shown++;
    }
    fputs("</g>\n", canvas->stream);
    if (!cut)
        return;
    fprintf(canvas->stream,
            "<path class=\"cut\" d=\"M%d %.0fv20\"/><text x=\"%d\" y=\"%.0f\">Links that cross the "
            "cut: ",
            MARGIN + 4, y + 2 * LEGEND_LINE - 10, MARGIN + 16, y + 2 * LEGEND_LINE + 4);
    markup_write(canvas->stream, *cut ? cut : BISECTION_NAME);
    fputs(".</text>\n", canvas->stream);
}

static void write_heading(FILE *stream, const Value *drawing, const Value *picture) {
    markup_write(stream, value_text(drawing, "network"));
    if (picture)
        markup_write(stream, label_format(": %s, %s", value_text(picture, "label"),
                                          value_text(picture, "source"))
                                 .text);
}

bool svg_write(FILE *stream, const Value *drawing, const Value *picture, Error *error) {
    Pool pool = {0};
    Canvas canvas = {stream, .nodes = POOL_ARRAY(&pool, const Value *, NODE_LIMIT),
                     .at = POOL_ARRAY(&pool, Point, NODE_LIMIT),
                     .curves = POOL_ARRAY(&pool, Curve, LINK_LIMIT),
                     .by_level = value_number(drawing, "by_level") == 1};
    if (!pool_ready(&pool, error))
        return false;
    for (const Value *node = value_first(value_find(drawing, "nodes"));
         node && canvas.count < NODE_LIMIT; node = node->next) {
        canvas.at[canvas.count] = (Point){finite_or_zero(value_number(node, "x")),
                                          finite_or_zero(value_number(node, "y"))};
        canvas.nodes[canvas.count++] = node;
    }
    const Value *loads = value_first(value_find(picture, "loads"));
    double most = 0;
    bool are_whole = true, ok = true;
    for (const Value *load = loads; load; load = load->next) {
        most = fmax(most, value_as_number(load));
        are_whole = are_whole && value_as_number(load) == floor(value_as_number(load));
    }
    if (canvas.count > 0)
        fit_canvas(&canvas);
    lay_curves(&canvas, value_find(drawing, "links"));

    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"network%s\" viewBox=\"0 0 %d %.0f\" "
            "role=\"img\"><title>",
            canvas.count > 150 ? " dense" : "", WIDTH, canvas.height);
    write_heading(stream, drawing, picture);
    fprintf(stream,
            "</title>\n<style>%s</style>\n<rect width=\"100%%\" height=\"100%%\" "
            "fill=\"white\"/><text class=\"heading\" x=\"%d\" y=\"24\">",
            embedded_text("bench/report/page/network.css"), MARGIN);
    write_heading(stream, drawing, picture);
    fputs("</text>\n", stream);
    write_links(&canvas, loads, most);
    bool any_cut = write_cut(&canvas);
    write_nodes(&canvas);
    int number = 0;
    for (const Value *each = value_first(value_find(drawing, "pictures")); ok && each;
         each = each->next, number++)
        ok = (picture && each != picture) || canvas_write_marks(&canvas, each, number, error);
    write_legend(&canvas, value_text(picture, "unit"), most, are_whole,
                 any_cut ? value_text(drawing, "cut") : NULL);
    fputs("</svg>\n", stream);
    pool_free(&pool);
    return ok;
}

bool svg_save(const Results *results, Error *error) {
    const Value *drawing = value_first(results->drawings),
                *pictures = value_find(drawing, "pictures");
    Saving saving;
    if (!pictures)
        return FAIL_INPUT(error, "--svg: these rows have no drawing");
    if (!saving_begin(results->svg_path, &saving, error))
        return false;
    return saving_conclude(&saving, svg_write(saving.stream, drawing, pictures->last, error),
                           error);
}
