/* The checker: does a whole schedule really do its job? */
#pragma once

#include "collectives/task.h"

/* Rejects a transfer outside the job or the message, a missing byte, overlapping receives, a send
 * of bytes not yet held, and a broken port model. The error names the rank, round and bytes. */
bool schedule_check(const Schedule *schedule, const Task *task, Error *error);
