/* The textbook networks, written as NAME:PARAMETERS. docs/networks.md gives each one's wiring. */
#pragma once

#include "topo/draft.h"

typedef struct {
    int count;
    int value[DIMENSION_LIMIT]; /* each at least 1, unless the family allows 0 */
} Parameters;

/* Checks the size before it allocates, then adds the edges. Repeats and loops do no harm. */
typedef bool FamilyBuilder(const Parameters *parameters, Draft *draft, Error *error);

enum { ANY_PARAMETERS = -1 };

typedef struct {
    const char *name;
    const char *form, *example, *summary;
    int parameters; /* how many, or ANY_PARAMETERS */
    int least;      /* the smallest value of a parameter */
    FamilyBuilder *build;
} Family;

/* Ends with an entry that has no name. */
extern const Family FAMILIES[];

/* The family that `spec` names, in any letter case, or NULL. */
const Family *family_find_in(const Family *families, const char *spec);

/* Reads "4x4x2" into parameters that start as zero. */
bool family_read_parameters(const char *text, int least, Parameters *parameters);
bool family_build(const Family *family, const char *spec, Draft *draft, Error *error);

FamilyBuilder build_mesh, build_torus, build_generalized_hypercube, build_hypercube;
FamilyBuilder build_leafspine, build_fattree, build_clos;
FamilyBuilder build_star, build_lollipop, build_tree, build_heap, build_pyramid, build_hypertree;
FamilyBuilder build_butterfly, build_cube_connected_cycles, build_shuffle_exchange, build_de_bruijn;
FamilyBuilder build_dragonfly, build_petersen, build_petersen_torus;
