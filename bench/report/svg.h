/* A drawing (drawing.h) as SVG. It may come from a user's file, so nothing in it is trusted. */
#pragma once

#include <stdio.h>

#include "bench/output/results.h"

/* Shows the loads of `picture`, unless that is NULL. The report's script finds its way by the
 * classes and data attributes, and shows the other pictures by changing them. */
bool svg_write(FILE *stream, const Value *drawing, const Value *picture, Error *error);

/* For --svg: the first drawing with its last picture. */
bool svg_save(const Results *results, Error *error);
