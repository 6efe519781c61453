/* What other commands take from a saved profile. */
#pragma once

#include "bench/output/reading.h"
#include "mapping/pattern.h"

/* It reads no pipe, and needs no Jansson. */
bool is_profile(const char *path);

bool profile_read_pattern(const char *path, Pattern *pattern, Error *error);
