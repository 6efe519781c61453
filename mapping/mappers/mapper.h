/* Mappers place a pattern's ranks in a job's slots. */
#pragma once

#include "mapping/bounds.h"

typedef struct {
    const Pattern *pattern;
    const Job *job; /* has as many ranks as the pattern */
    const Bounds *bounds;
    uint64_t seed;
} MappingTask;

/* Fills the placement. The same task always gives the same one. */
typedef bool MapFunction(const MappingTask *task, int *placement, Error *error);

typedef struct {
    const char *name, *summary;
    MapFunction *map;
} Mapper;

/* Ends with an entry that has no name. */
extern const Mapper MAPPERS[];

/* Runs the mapper of this name, or reads the placement file at this path. */
bool mapper_run(const char *name, const MappingTask *task, int *placement, Error *error);

MapFunction map_identity, map_block, map_cyclic, map_random, map_best;
