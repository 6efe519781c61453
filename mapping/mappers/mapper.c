#include "mapping/mappers/mapper.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "mapping/placement_file.h"

const Mapper MAPPERS[] = {
    {"identity", "ranks stay where the launcher put them, or fill hosts in order", map_identity},
    {"block", "consecutive ranks fill one host after another", map_block},
    {"cyclic", "ranks are dealt to the hosts in turn", map_cyclic},
    {"random", "a shuffle, set by --seed", map_random},
    {"best", "the least congested of the above", map_best},
    {0},
};

bool mapper_run(const char *name, const MappingTask *task, int *placement, Error *error) {
    Label known = {""};
    for (const Mapper *mapper = MAPPERS; mapper->name; mapper++) {
        if (strcasecmp(name, mapper->name) == 0)
            return mapper->map(task, placement, error);
        label_list(&known, mapper->name);
    }
    if (strcmp(name, "-") == 0 || access(name, F_OK) == 0)
        return placement_read(name, task->job, placement, error);
    return FAIL_INPUT(error, "--mapper: '%s' is neither a placement file nor one of %s", name,
                      known.text);
}
