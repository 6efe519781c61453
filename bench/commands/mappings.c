#include "bench/commands/mappings.h"

#include "bench/commands/command.h"
#include "bench/commands/networks.h"

bool mapping_create(const char *mapper, const MappingTask *task, Mapping *mapping, Error *error) {
    *mapping = (Mapping){.mapper = mapper};
    mapping->placement = POOL_ARRAY(&mapping->pool, int, task->job->ranks);
    return pool_ready(&mapping->pool, error) &&
           mapper_run(mapper, task, mapping->placement, error) &&
           loads_create(task->job->network, &mapping->loads, error) &&
           loads_add_pattern(&mapping->loads, task->pattern, mapping->placement, error);
}

void mapping_free(Mapping *mapping) {
    loads_free(&mapping->loads);
    pool_free(&mapping->pool);
}

void put_mapping(Value *row, const Mapping *mapping, const MappingTask *task, int64_t size) {
    const Network *network = task->job->network;
    const Bounds *bounds = task->bounds;
    put_routed(row, network, mapping->loads.traffic, 1);
    put_real(row, "bound", bounds->best);
    put_text(row, "bound_by", bounds->best_name);
    put_figure(row, "bisection_bound", bounds->bisection, bounds->no_bisection);
    bool meets_bound =
        congestion(network, mapping->loads.traffic, NULL) <= bounds->best * (1 + 1e-9);
    put_bool(row, "optimal", meets_bound && network->basis != BASIS_ASSUMED);
    put_integer(row, "dilation", mapping->loads.dilation);
    put_real(row, "hop_bytes", mapping->loads.hop_traffic * (double)size);
    put_basis(row, network);
}

void help_mappers(FILE *stream) {
    fputs("\nMappers:\n", stream);
    for (const Mapper *mapper = MAPPERS; mapper->name; mapper++)
        help_entry(stream, mapper->name, mapper->summary);
}
