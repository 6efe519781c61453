/* Mappers place a pattern's ranks in a job's slots. */
#pragma once

#include "mapping/problem.h"

/* Fills mapping->placement. The same problem always gives the same one. An ERROR_INPUT means that
 * the mapper does not apply, and says why. */
typedef bool MapFunction(const MappingProblem *problem, Mapping *mapping, Error *error);

typedef struct {
    const char *name, *summary;
    MapFunction *map;
    bool optimises;      /* it lays the ranks out by their traffic */
    bool improves;       /* it starts from the mapping that it is given, which must be scored */
    bool takes_one_core; /* and a while, so `best` runs it beside its like in the table */
} Mapper;

/* In the order that `best` tries them. Ends with an entry that has no name. */
extern const Mapper MAPPERS[];

/* Or NULL. */
const Mapper *mapper_find(const char *name);

/* Refuses a name that is neither a mapper's nor a file's. */
bool mapper_check(const char *name, Error *error);

/* False for a file. */
bool mapper_optimises(const char *name);

MapFunction map_identity, map_block, map_cyclic, map_random;
MapFunction map_snake, map_folded, map_gray, map_tile, map_split;
MapFunction map_greedy, map_bisect, map_partition, map_scotch, map_regroup, map_search, map_exact,
    map_best;

/* Keeps the placement, and chooses its paths under free routing. */
MapFunction route_freely;

/* Lists a host for each rank, filling slots along the network: as a snake on a grid, and otherwise
 * in the order of network_dissect. */
bool slots_in_network_order(const Job *job, int *hosts, Error *error);
