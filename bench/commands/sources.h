/* The networks of a command that takes several. */
#pragma once

#include "bench/cli/options.h"

/* Its operands, and --network. A range such as hypercube:2..6 or mesh:3x3..5x5 gives each in turn.
 * The words live as long as the options. */
bool read_sources(Options *options, const char ***sources, int *count, Error *error);
