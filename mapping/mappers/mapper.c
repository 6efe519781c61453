#include "mapping/mappers/mapper.h"
#include "base/spelling.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

const Mapper MAPPERS[] = {
    {"identity", "ranks stay where the launcher put them, or fill hosts in order",
     .map = map_identity},
    {"block", "consecutive ranks fill one host after another", .map = map_block},
    {"cyclic", "ranks are dealt to the hosts in turn", .map = map_cyclic},
    {"random", "a shuffle, set by --seed", .map = map_random},
    {"snake", "a grid's rows, to and fro, along the network", .map = map_snake},
    {"folded", "each ring of a torus folded flat, for a mesh or line", .map = map_folded},
    {"gray", "a Gray code: a grid onto a hypercube, or onto another grid", .map = map_gray},
    {"tile", "a compact block of a grid for each host and each switch", .map = map_tile},
    {"split", "searches the ways to split and merge a grid's dimensions", .map = map_split},
    {"partition", "cuts the pattern into parts that load hosts and switches least", map_partition,
     .optimises = true},
    {"scotch", "the Scotch library, which minimises distance", map_scotch, .optimises = true,
     .takes_one_core = true},
    {"greedy", "each rank goes nearest to those already placed", map_greedy, .optimises = true,
     .takes_one_core = true},
    {"bisect", "halves the pattern and the network together, again and again", map_bisect,
     .optimises = true, .takes_one_core = true},
    {"regroup", "local search that moves all the ranks of a host together, from identity",
     map_regroup, .optimises = true, .improves = true},
    {"search", "local search on the routed congestion, from identity", map_search,
     .optimises = true, .improves = true},
    {"exact", "branch and bound over all placements, for a dozen ranks or so", map_exact,
     .optimises = true, .improves = true},
    {"best", "all that apply, with the searches starting from the best so far", map_best,
     .optimises = true},
    {0},
};

const Mapper *mapper_find(const char *name) {
    for (const Mapper *mapper = MAPPERS; mapper->name; mapper++)
        if (strcasecmp(name, mapper->name) == 0)
            return mapper;
    return NULL;
}

bool mapper_optimises(const char *name) {
    const Mapper *mapper = mapper_find(name);
    return mapper && mapper->optimises;
}

bool mapper_check(const char *name, Error *error) {
    Speller speller = {.word = name};
    for (const Mapper *mapper = MAPPERS; mapper->name; mapper++)
        speller_offer(&speller, mapper->name);
    return mapper_find(name) || strcmp(name, "-") == 0 || access(name, F_OK) == 0 ||
           speller_fail(&speller, "a placement file", error) || FAIL_IN(error, "--mapper");
}
