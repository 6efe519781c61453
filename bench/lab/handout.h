/* Writing a variant's files. Both refuse a folder that exists, so no work is ever overwritten. */
#pragma once

#include "bench/lab/desk.h"

/* The pages, the recorded results, and work/ with the files to hand in. */
bool handout_write(const LabVariant *variant, const char *folder, Error *error);

/* What work/ should hold in the end. The C files come from the folder `models`, since the program
 * that students run must not contain them. */
bool handout_write_answers(const LabVariant *variant, const Desk *desk, const char *models,
                           const char *folder, Error *error);
