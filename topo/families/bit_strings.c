/* Networks whose hosts are words of L bits, or rows of hosts for each such word. */
#include <math.h>

#include "topo/families/family.h"

bool build_butterfly(const Parameters *parameters, Draft *draft, Error *error) {
    int bits = parameters->value[0];
    if (!draft_size(draft, (bits + 1) * exp2(bits), 0, 2 * bits * exp2(bits), error))
        return false;
    int words = 1 << bits;
    for (int node = 0; node < bits * words; node++)
        if (!draft_edge(draft, node, node + words, 1, error) ||
            !draft_edge(draft, node, (node + words) ^ 1 << node / words, 1, error))
            return false;
    return true;
}

bool build_cube_connected_cycles(const Parameters *parameters, Draft *draft, Error *error) {
    int bits = parameters->value[0];
    bool ok = draft_size(draft, bits * exp2(bits), 0, 2 * bits * exp2(bits), error);
    draft->node_symmetric = true;
    for (int node = 0; ok && node < draft->hosts; node++) {
        int word = node / bits, position = node % bits;
        ok = draft_edge(draft, node, word * bits + (position + 1) % bits, 1, error) &&
             draft_edge(draft, node, (word ^ 1 << position) * bits + position, 1, error);
    }
    return ok;
}

bool build_shuffle_exchange(const Parameters *parameters, Draft *draft, Error *error) {
    int bits = parameters->value[0];
    bool ok = draft_size(draft, exp2(bits), 0, 2 * exp2(bits), error);
    for (int word = 0; ok && word < draft->hosts; word++)
        ok = draft_edge(draft, word, word ^ 1, 1, error) &&
             draft_edge(draft, word, 2 * word % draft->hosts + (word >> (bits - 1)), 1, error);
    return ok;
}

bool build_de_bruijn(const Parameters *parameters, Draft *draft, Error *error) {
    bool ok =
        draft_size(draft, exp2(parameters->value[0]), 0, 2 * exp2(parameters->value[0]), error);
    for (int shifted = 0; ok && shifted < 2 * draft->hosts; shifted++)
        ok = draft_edge(draft, shifted / 2, shifted % draft->hosts, 1, error);
    return ok;
}
