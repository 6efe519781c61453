/* What a reader of a comparison should know of its two sides, besides their figures. */
#pragma once

#include "bench/output/results.h"
#include "bench/verdicts/side.h"

/* Returns whether the side was cut short. */
bool warn_of_side(const Side *side, const char *name, Results *results);
void warn_of_datatypes(const Side *a, const Side *b, Results *results);

/* Lists in the appendix how the two runs were made differently, each thing once. */
void list_differences(const Reading *a, const Reading *b, Results *results);
