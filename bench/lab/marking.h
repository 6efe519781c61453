/* Marks a folder that holds a folder for each student, named after them. Each lab's page has its
 * rubric. */
#pragma once

#include "bench/lab/desk.h"
#include "bench/output/results.h"

/* `platform` is the command that runs the C files: simulate or emulate. */
bool marking_run(const char *folder, const char *key, const char *platform, const Desk *desk,
                 Results *results, Error *error);
