/* What plan and the measuring commands share: the choice of algorithms, and their computed
 * figures. */
#pragma once

#include "bench/options.h"
#include "bench/output/results.h"
#include "collectives/algorithms/algorithm.h"
#include "collectives/analysis.h"

typedef struct {
    int count;
    const Algorithm *algorithm[WORD_LIST_LIMIT];
} Selection;

/* Reads --algo. `all` leaves out the library's own unless `with_library`. */
bool select_algorithms(Options *options, bool with_library, Selection *selection, Error *error);
void help_algorithms(FILE *stream);

/* Reads the root, ports, segment and model. The size is left to the caller. Flags amend the given
 * model. */
bool read_task(const Options *options, const Job *job, Model model, Task *task, Error *error);
void describe_task(Results *results, const Task *task);

/* An algorithm's whole schedule, checked and analysed. */
typedef struct {
    Schedule schedule;
    Analysis analysis;
    Label missing; /* why there is neither, or empty */
} Plan;

/* Call plan_free also after a failure. */
bool plan_create(const Algorithm *algorithm, const Task *task, const Limits *limits, Plan *plan,
                 Error *error);
void plan_free(Plan *plan);

/* The seconds that no algorithm can beat, or 0 if that is unknown. */
double limit_seconds(const Task *task, const Limits *limits);
void put_plan(Value *row, const Plan *plan, const Task *task, const Limits *limits);
