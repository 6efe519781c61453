#include "topo/families/family.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

const Family FAMILIES[] = {
    {"linear", "linear:P", "linear:8", "P hosts in a line", 1, 1, build_mesh},
    {"ring", "ring:P", "ring:16", "P hosts in a cycle", 1, 1, build_torus},
    {"complete", "complete:P", "complete:8", "every two of P hosts linked", 1, 1,
     build_generalized_hypercube},
    {"mesh", "mesh:AxB..", "mesh:4x4", "a grid in any dimension", ANY_PARAMETERS, 1, build_mesh},
    {"torus", "torus:AxB..", "torus:4x4x4", "a grid that wraps round", ANY_PARAMETERS, 1,
     build_torus},
    {"hypercube", "hypercube:D", "hypercube:4", "2^D hosts, linked where one bit differs", 1, 0,
     build_hypercube},
    {"ghc", "ghc:AxB..", "ghc:3x4", "generalized hypercube: complete in each dimension",
     ANY_PARAMETERS, 1, build_generalized_hypercube},
    {"star", "star:P", "star:8", "host 0 linked to the other P-1", 1, 1, build_star},
    {"lollipop", "lollipop:NxM", "lollipop:8x4",
     "complete:N, with a path of M hosts from one of them", 2, 1, build_lollipop},
    {"tree", "tree:L", "tree:4", "a complete binary tree of L levels", 1, 1, build_tree},
    {"heap", "heap:P", "heap:11", "the first P hosts of a binary tree", 1, 1, build_heap},
    {"pyramid", "pyramid:K", "pyramid:4", "meshes stacked on a K by K base", 1, 1, build_pyramid},
    {"hypertree", "hypertree:L", "hypertree:2", "4-ary hypertree of depth L", 1, 0,
     build_hypertree},
    {"butterfly", "butterfly:L", "butterfly:3", "L+1 ranks of 2^L hosts, not wrapped", 1, 0,
     build_butterfly},
    {"ccc", "ccc:L", "ccc:3", "cube-connected cycles", 1, 1, build_cube_connected_cycles},
    {"shuffle-exchange", "shuffle-exchange:L", "shuffle-exchange:4",
     "2^L hosts: rotate, or flip the last bit", 1, 1, build_shuffle_exchange},
    {"debruijn", "debruijn:L", "debruijn:4", "2^L hosts: shift in a bit", 1, 1, build_de_bruijn},
    {"dragonfly", "dragonfly:AxH", "dragonfly:4x2", "groups of A routers with H global links each",
     2, 1, build_dragonfly},
    {"petersen", "petersen", "petersen", "the Petersen graph", 0, 1, build_petersen},
    {"petersen-torus", "petersen-torus:MxN", "petersen-torus:2x2", "a torus of Petersen graphs", 2,
     2, build_petersen_torus},
    {"fattree", "fattree:L", "fattree:4", "switches over 2^(L-1) hosts, fatter upwards", 1, 1,
     build_fattree},
    {"leafspine", "leafspine:LxHxS", "leafspine:4x4x1", "L leaves of H hosts, under S spines", 3, 1,
     build_leafspine},
    {"clos", "clos:K", "clos:4", "three tiers of K-port switches", 1, 2, build_clos},
    {0},
};

const Family *family_find_in(const Family *families, const char *spec) {
    spec = skip_blanks(spec);
    size_t length = strcspn(spec, ": ");
    for (const Family *family = families; family->name; family++)
        if (strlen(family->name) == length && strncasecmp(spec, family->name, length) == 0)
            return family;
    return NULL;
}

/* A value too large for any family is kept just past the limit, to be refused. */
bool family_read_parameters(const char *text, int least, Parameters *parameters) {
    for (;;) {
        text = skip_blanks(text);
        if (!isdigit((unsigned char)*text) || parameters->count == DIMENSION_LIMIT)
            return false;
        char *end;
        long long value = strtoll(text, &end, 10);
        if (value < least)
            return false;
        parameters->value[parameters->count++] =
            value > 2 * VERTEX_LIMIT ? 2 * VERTEX_LIMIT : (int)value;
        text = skip_blanks(end);
        if (*text == '\0')
            return true;
        if (starts_with(text, "x"))
            text++;
        else if (starts_with(text, "\xc3\x97"))
            text += 2; /* the multiplication sign */
        else
            return false;
    }
}

bool family_build(const Family *family, const char *spec, Draft *draft, Error *error) {

    const char *colon = strchr(spec, ':');
    Parameters parameters = {0};
    bool well_formed = !colon || family_read_parameters(colon + 1, family->least, &parameters);
    bool any = family->parameters == ANY_PARAMETERS;
    if (!well_formed || (any ? parameters.count == 0 : parameters.count != family->parameters))
        return FAIL_INPUT(error,
                          "'%.80s' is not of the form %s, with whole numbers from %d, as in %s",
                          spec, family->form, family->least, family->example);
    draft->family = family->name;
    return family->build(&parameters, draft, error) || FAIL_IN(error, "%.80s", spec);
}
