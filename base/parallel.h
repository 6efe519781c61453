/* Independent tasks, on all the cores. */
#pragma once

#include "base/error.h"

/* It may write only what belongs to its index. */
typedef bool Task(void *context, int index, Error *error);

int parallel_cores(void);

/* Runs the tasks 0..count-1, which start in that order. No result depends on the number of cores:
 * the error is that of the first task that failed. */
bool parallel_run(int count, Task *task, void *context, Error *error);
