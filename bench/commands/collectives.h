/* What plan and the measuring commands share: the task, and an algorithm's computed figures. */
#pragma once

#include "bench/options.h"
#include "bench/output/results.h"
#include "bench/report/drawing.h"
#include "collectives/algorithms/algorithm.h"
#include "collectives/analysis.h"

/* Reads the root, ports, segment and model. The size is left to the caller. Flags amend the given
 * model. */
bool read_task(const Options *options, Operation operation, const Job *job, Model model, Task *task,
               Error *error);
bool set_size(Task *task, int64_t size, Error *error);
void describe_task(Results *results, const Job *job, const Task *task);
const char *operation_title(Operation operation);

/* Of the command with this name. */
Operation operation_named(const char *command);

/* Starts a row. `running` differs from `asked` for auto. */
Value *add_algorithm_row(Results *results, const Algorithm *asked, const Algorithm *running,
                         const Task *task);

/* An algorithm's whole schedule, checked and analysed. */
typedef struct {
    Schedule schedule;
    Analysis analysis;
    Label missing; /* why there is neither, or empty */
} Plan;

/* An ERROR_INPUT means that the algorithm does not apply. Call plan_free also after a failure. */
bool plan_create(const Algorithm *algorithm, const Task *task, const Limits *limits, Plan *plan,
                 Error *error);
void plan_free(Plan *plan);

/* Adds its picture, if it has a schedule. */
bool plan_draw(const Drawing *drawing, const char *label, const Plan *plan, const Job *job,
               const Task *task, Error *error);

/* The seconds that no algorithm can beat, or 0 if that is unknown. */
double limit_seconds(const Task *task, const Limits *limits);
void put_plan(Value *row, const Plan *plan, const Task *task, const Limits *limits);
