/* What svg.c and svg_marks.c share: where a drawing's nodes and links lie in the picture. */
#pragma once

#include <stdio.h>

#include "bench/output/value.h"
#include "bench/report/layout.h"

enum { CANVAS_MARGIN = 44, LEGEND_LINE = 21 };

/* A quadratic Bezier curve, as direction 2e of link e runs. */
typedef struct {
    Point from, control, to;
    int ends[2]; /* nodes; -1 if the file names none */
    bool is_cut, is_long;
} Curve;

typedef struct {
    FILE *stream;
    int count, curve_count;
    const Value **nodes;
    Point *at;
    Curve *curves;
    double radius, bottom, legend, height;
    bool by_level;
} Canvas;

/* Writes the attribute that moves a mark `along` the curve, from 0 to 1, and turns its x axis the
 * way that the curve runs, or against it. Returns that point. */
Point canvas_place(const Canvas *canvas, const Curve *curve, double along, bool backwards);

/* A group with what belongs to one picture besides its loads: the root, the directions and their
 * rounds, or the ranks. */
bool canvas_write_marks(const Canvas *canvas, const Value *picture, int number, Error *error);
