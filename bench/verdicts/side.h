/* One side of a comparison: its runs, and their figures gathered over repeated launches. */
#pragma once

#include "bench/output/reading.h"

/* One figure of one run. */
typedef struct {
    const SavedRun *run;
    const Value *row; /* that holds it */
    const char *name; /* of its case */
    const char *key;  /* NULL for a timed row, which has a median or a mean */
    double size, scale;
    bool is_rate;   /* so more is better */
    bool is_detail; /* it explains another figure, and has no verdict of its own */
} Reading;

/* The same case in each launch. The first reading stands for all. */
typedef struct {
    VECTOR(Reading) launches;
    bool is_matched;
} Series;

typedef struct {
    Runs runs;
    VECTOR(Series) series;
    bool ranks_vary, datatypes_vary;
} Side;

/* What tells series apart besides their case and size, because a side has several of it. */
typedef struct {
    bool ranks, datatype;
} Keys;

/* Call side_free also after a failure. */
bool side_read(char *const *paths, int count, Pool *pool, Side *side, Error *error);
void side_free(Side *side);

Label series_name(const Series *series, Keys keys);
Series *side_find_match(const Side *side, const Series *wanted, Keys keys);

/* A log that was cut off between two lines has no mark of it. It shows only beside another log of
 * the same program, which goes on to the size of `missing`. */
bool side_stops_before(const Side *side, const Series *missing, Keys keys);

/* False if either does not give its ranks, as in a log of osu_bcast. */
bool ranks_differ(const Value *a, const Value *b);
