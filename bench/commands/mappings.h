/* What the commands that place ranks share: a mapper's placement, and its computed figures. */
#pragma once

#include "bench/cli/options.h"
#include "bench/output/results.h"
#include "bench/report/drawing.h"
#include "collectives/plan.h"
#include "mapping/solve.h"

extern const Flag PATTERN_FLAG, MAPPER_FLAG, EFFORT_FLAG;

/* As pattern_load, and also "bcast:ALGORITHM:P": what that broadcast of 1M sends among P ranks. */
bool open_pattern(const char *source, Pattern *pattern, Error *error);

/* Reads the seed and effort. The rest of the problem is left to the caller. */
MappingProblem read_mapping_problem(const Options *options);

/* From now on long searches show their progress, and Ctrl-C only ends them early. */
Watcher *watch_searches(void);
bool searches_were_interrupted(void);

/* With the cut that proves the bound, which a note names too, or else with a bisection. */
bool mapping_open_drawing(Results *results, const MappingProblem *problem, Drawing *drawing,
                          Error *error);
bool mapping_draw(const Drawing *drawing, const RoutedMapping *routed,
                  const MappingProblem *problem, Error *error);

/* Hop-bytes are for messages of `size`. */
void put_mapping(Value *row, const RoutedMapping *routed, const MappingProblem *problem,
                 int64_t size);
void help_mappers(FILE *stream);
