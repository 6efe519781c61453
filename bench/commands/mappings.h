/* What map and exchange share: a mapper's placement, and its computed figures. */
#pragma once

#include "bench/output/results.h"
#include "mapping/load.h"
#include "mapping/mappers/mapper.h"

typedef struct {
    const char *mapper;
    int *placement;
    Loads loads; /* in messages of weight 1 */
    Pool pool;
} Mapping;

/* Call mapping_free also after a failure. */
bool mapping_create(const char *mapper, const MappingTask *task, Mapping *mapping, Error *error);
void mapping_free(Mapping *mapping);

/* Hop-bytes are for messages of `size`. */
void put_mapping(Value *row, const Mapping *mapping, const MappingTask *task, int64_t size);
void help_mappers(FILE *stream);
