#include "bench/report/svg.h"

#include <math.h>
#include <string.h>

#include "base/saving.h"
#include "base/text.h"
#include "bench/embedded.h"
#include "bench/report/drawing.h"
#include "bench/report/layout.h"

enum {
    WIDTH = 900,
    TALLEST = 640,
    MARGIN = 44,
    HEADING = 34,
    LEGEND = 58,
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

typedef struct {
    FILE *stream;
    int count;
    const Value **nodes;
    Point *at;
    double radius, bottom, height;
    bool by_level;
} Canvas;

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
    canvas->height = canvas->bottom + MARGIN + (canvas->by_level ? 44 : 0) + LEGEND;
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

static bool write_links(const Canvas *canvas, const Value *links, const Value *load, double most) {
    bool any_cut = false;
    int index = 0;
    for (const Value *link = value_first(links); link && index < LINK_LIMIT;
         link = link->next, index++) {
        double field[4], both = 0;
        const Value *cell = value_first(link);
        for (int i = 0; i < COUNT_OF(field); i++, cell = cell ? cell->next : NULL)
            field[i] = value_as_number(cell);
        for (int way = 0; way < 2 && load; way++, load = load->next)
            both = fmax(both, value_as_number(load));
        if (!(field[0] >= 0 && field[0] < canvas->count && field[1] >= 0 &&
              field[1] < canvas->count))
            continue;
        Point a = canvas->at[(int)field[0]], b = canvas->at[(int)field[1]],
              middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
        double bow = bow_of(canvas, (int)field[0], (int)field[1]);
        Point pull = {bow * (b.y - a.y), -bow * (b.x - a.x)};
        bool is_long = !canvas->by_level && canvas->count > 30 &&
                       hypot(b.x - a.x, b.y - a.y) > 12 * canvas->radius;
        fprintf(canvas->stream,
                "<path class=\"link shade%d\" data-link=\"%d\"%s d=\"M%.1f %.1fQ%.1f %.1f %.1f "
                "%.1f\"><title>",
                shade_of(both, most), index, is_long ? " data-long=\"\"" : "", a.x, a.y,
                middle.x + pull.x, middle.y + pull.y, b.x, b.y);
        markup_write(canvas->stream, node_label(canvas->nodes[(int)field[0]]).text);
        fputs(" - ", canvas->stream);
        markup_write(canvas->stream, node_label(canvas->nodes[(int)field[1]]).text);
        fprintf(canvas->stream, "%s</title></path>\n",
                most > 0 ? label_format(": %g", both).text : "");
        /* In the middle of a long link, a mark could be anyone's. */
        double along = is_long ? 2 * canvas->radius / hypot(b.x - a.x, b.y - a.y) : 0.5,
               bulge = 2 * along * (1 - along);
        if (field[3] > 0)
            fprintf(canvas->stream, "<path class=\"cut\" d=\"M%.1f %.1fm-4-4l8 8m0-8l-8 8\"/>\n",
                    a.x + along * (b.x - a.x) + bulge * pull.x,
                    a.y + along * (b.y - a.y) + bulge * pull.y);
        any_cut = any_cut || field[3] > 0;
    }
    return any_cut;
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

static void write_legend(const Canvas *canvas, double most, const char *cut) {
    double y = canvas->height - LEGEND + 14;
    fprintf(canvas->stream,
            "<g class=\"scale\"%s><text x=\"%d\" y=\"%.0f\">Load in messages, up to</text>",
            most > 0 ? "" : " display=\"none\"", MARGIN, y + 4);
    for (int shade = 0; shade <= SHADES; shade++)
        fprintf(canvas->stream,
                "<path class=\"shade%d\" d=\"M%d %.0fh34\"/><text class=\"step\" x=\"%d\" "
                "y=\"%.0f\">%.3g</text>",
                shade, 210 + 90 * shade, y, 250 + 90 * shade, y + 4, most * shade / SHADES);
    fputs("</g>\n", canvas->stream);
    if (!cut)
        return;
    fprintf(canvas->stream,
            "<path class=\"cut\" d=\"M%d %.0fl8 8m0-8l-8 8\"/><text x=\"%d\" y=\"%.0f\">The cut: ",
            MARGIN, y + 18, MARGIN + 16, y + 26);
    markup_write(canvas->stream, *cut ? cut : BISECTION_NAME);
    fputs(".</text>\n", canvas->stream);
}

bool svg_write(FILE *stream, const Value *drawing, const Value *picture, Error *error) {
    Pool pool = {0};
    Canvas canvas = {stream, .nodes = POOL_ARRAY(&pool, const Value *, NODE_LIMIT),
                     .at = POOL_ARRAY(&pool, Point, NODE_LIMIT),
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
    for (const Value *load = loads; load; load = load->next)
        most = fmax(most, value_as_number(load));
    if (canvas.count > 0)
        fit_canvas(&canvas);

    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"network%s\" viewBox=\"0 0 %d %.0f\" "
            "role=\"img\">\n<style>%s</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/><text class=\"heading\" "
            "x=\"%d\" y=\"24\">",
            canvas.count > 150 ? " dense" : "", WIDTH, canvas.height,
            embedded_text("bench/report/page/network.css"), MARGIN);
    markup_write(stream, value_text(drawing, "network"));
    if (picture)
        markup_write(stream, label_format(": %s, %s", value_text(picture, "label"),
                                          value_text(picture, "source"))
                                 .text);
    fputs("</text>\n", stream);
    bool any_cut = write_links(&canvas, value_find(drawing, "links"), loads, most);
    write_nodes(&canvas);
    write_legend(&canvas, most, any_cut ? value_text(drawing, "cut") : NULL);
    fputs("</svg>\n", stream);
    pool_free(&pool);
    return true;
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
