#include "mapping/traffic.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/random.h"

/* Every point exchanges with all those that differ by at most 1 in each coordinate. */
static bool build_box(GridKind kind, const Parameters *sides, Draft *draft, Error *error) {
    double points = 1, offsets = pow(3, sides->count);
    draft->layout = (Grid){.kind = kind, .dimensions = sides->count};
    for (int d = 0; d < sides->count; d++)
        points *= draft->layout.side[d] = sides->value[d];
    if (!draft_size(draft, points, 0, points * offsets, error))
        return false;
    for (int pair = 0; pair < draft->hosts * (int)offsets; pair++) {
        int point = pair / (int)offsets, other = 0;
        for (int d = 0, stride = 1, code = pair % (int)offsets; d < sides->count && other >= 0;
             stride *= sides->value[d++], code /= 3) {
            int side = sides->value[d], there = point / stride % side + code % 3 - 1;
            other = kind == GRID_MESH && (there < 0 || there == side)
                        ? -1
                        : other + wrap(there, side) * stride;
        }
        if (other > point && !draft_edge(draft, point, other, 1, error))
            return false;
    }
    return true;
}

static bool build_stencil(const Parameters *parameters, Draft *draft, Error *error) {
    return build_box(GRID_MESH, parameters, draft, error);
}

static bool build_periodic_stencil(const Parameters *parameters, Draft *draft, Error *error) {
    return build_box(GRID_TORUS, parameters, draft, error);
}

static bool build_transpose(const Parameters *parameters, Draft *draft, Error *error) {
    int side = parameters->value[0];
    bool ok = draft_size(draft, (double)side * side, 0, 0, error);
    for (int rank = 0; ok && rank < draft->hosts; rank++)
        ok = draft_edge(draft, rank, rank % side * side + rank / side, 1, error);
    return ok;
}

static bool build_bit_reversal(const Parameters *parameters, Draft *draft, Error *error) {
    bool ok = draft_size(draft, exp2(parameters->value[0]), 0, 0, error);
    for (int rank = 0; ok && rank < draft->hosts; rank++) {
        int reversed = 0;
        for (int bit = 0; bit < parameters->value[0]; bit++)
            reversed = 2 * reversed + (rank >> bit & 1);
        ok = draft_edge(draft, rank, reversed, 1, error);
    }
    return ok;
}

static bool build_pairs(const Parameters *parameters, Draft *draft, Error *error) {
    if (parameters->count > 2)
        return FAIL_INPUT(error, "write pairs:P, or pairs:PxSEED");
    if (!draft_size(draft, parameters->value[0], 0, 0, error))
        return false;
    Pool pool = {0};
    int *ranks = POOL_ARRAY(&pool, int, draft->hosts);
    if (!pool_ready(&pool, error))
        return false;
    for (int rank = 0; rank < draft->hosts; rank++)
        ranks[rank] = rank;
    random_shuffle(&(Random){parameters->count == 2 ? (uint64_t)parameters->value[1] : 1}, ranks,
                   draft->hosts);
    bool ok = true;
    for (int i = 1; ok && i < draft->hosts; i += 2)
        ok = draft_edge(draft, ranks[i - 1], ranks[i], 1, error);
    pool_free(&pool);
    return ok;
}

const Family TRAFFIC_FAMILIES[] = {
    {"alltoall", "alltoall:P", "alltoall:8", "every two of P ranks", 1, 1,
     build_generalized_hypercube},
    {"stencil", "stencil:AxB..", "stencil:4x4", "a mesh with its diagonals", ANY_PARAMETERS, 1,
     build_stencil},
    {"periodic-stencil", "periodic-stencil:AxB..", "periodic-stencil:4x4",
     "a torus with its diagonals", ANY_PARAMETERS, 1, build_periodic_stencil},
    {"transpose", "transpose:N", "transpose:4", "(x, y) with (y, x), of N by N ranks", 1, 1,
     build_transpose},
    {"bit-reversal", "bit-reversal:L", "bit-reversal:4", "each of 2^L ranks with its bits reversed",
     1, 1, build_bit_reversal},
    {"pairs", "pairs:P[xSEED]", "pairs:16", "P ranks paired at random", ANY_PARAMETERS, 1,
     build_pairs},
    {0},
};
