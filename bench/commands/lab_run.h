/* lab run: measures a student's broadcast or halo exchange, beside the bound and our best. */
#pragma once

#include "bench/cli/command.h"

extern const Flag LAB_RUN_FLAGS;

bool run_student_code(const Options *options, const char *path, Results *results, Error *error);
