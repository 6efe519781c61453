/* A network and its traffic as data in the results' context, from which --svg and the report draw.
 * docs/report.md describes it. */
#pragma once

#include "bench/output/results.h"
#include "bench/report/layout.h"
#include "collectives/schedule.h"
#include "mapping/job.h"
#include "mapping/pattern.h"

/* A zeroed Drawing draws nothing, and is safe to use. */
typedef struct {
    const Network *network;
    Layout layout;
    Graph spots; /* with a line wherever two spots have links between them */
    Value *pictures;
} Drawing;

/* Does nothing unless the results will be JSON or drawn. `inside` marks one side of a bisection by
 * node, or is NULL. Call drawing_close also after a failure. */
bool drawing_open(Results *results, const Network *network, const bool *inside, Drawing *drawing,
                  Error *error);

#define BISECTION_NAME "the best bisection found"

typedef struct {
    const int *side; /* by node: 0 or 1, or the part of a many-way cut; NULL for no cut */
    bool is_many_way;
    Label name;
} DrawnCut;

/* The same, with any cut. */
bool drawing_open_cut(Results *results, const Network *network, const DrawnCut *cut,
                      Drawing *drawing, Error *error);

/* The same, with a halving of the job's slots. */
bool drawing_open_for(Results *results, const Job *job, Drawing *drawing, Error *error);
void drawing_close(Drawing *drawing);

/* Adds a picture of traffic by direction, in which a message counts `unit`. `source` is routed or
 * counted. Returns it, or NULL if nothing is being drawn. */
Value *drawing_add(const Drawing *drawing, const char *label, const char *source,
                   const double *traffic, double unit);

void drawing_add_root(const Drawing *drawing, Value *picture, int host);

/* These add who uses each link under the fixed routes, unless there are too many to list. The first
 * also adds the rounds, and the second where each rank is. */
bool drawing_add_schedule(const Drawing *drawing, Value *picture, const Job *job,
                          const int *placement, const Schedule *schedule, Error *error);
bool drawing_add_pattern(const Drawing *drawing, Value *picture, const Job *job,
                         const int *placement, const Pattern *pattern, Error *error);
