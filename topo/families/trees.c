/* Trees and their relatives, in which every node is a host. */
#include <math.h>

#include "topo/families/family.h"

bool build_star(const Parameters *parameters, Draft *draft, Error *error) {
    bool ok = draft_size(draft, parameters->value[0], 0, parameters->value[0], error);
    for (int host = 1; ok && host < draft->hosts; host++)
        ok = draft_edge(draft, 0, host, 1, error);
    return ok;
}

bool build_lollipop(const Parameters *parameters, Draft *draft, Error *error) {
    double head = parameters->value[0], tail = parameters->value[1];
    bool ok = draft_size(draft, head + tail - 1, 0, head * (head - 1) / 2 + tail, error);
    for (int host = 1; ok && host < draft->hosts; host++)
        for (int other = host < head ? 0 : host - 1; ok && other < host; other++)
            ok = draft_edge(draft, other, host, 1, error);
    return ok;
}

static bool build_balanced_tree(double hosts, Draft *draft, Error *error) {
    bool ok = draft_size(draft, hosts, 0, hosts, error);
    for (int host = 1; ok && host < draft->hosts; host++)
        ok = draft_edge(draft, (host - 1) / 2, host, 1, error);
    return ok;
}

bool build_tree(const Parameters *parameters, Draft *draft, Error *error) {
    return build_balanced_tree(exp2(parameters->value[0]) - 1, draft, error);
}

bool build_heap(const Parameters *parameters, Draft *draft, Error *error) {
    return build_balanced_tree(parameters->value[0], draft, error);
}

static int pyramid_node(int side, int x, int y) {
    return (side * side - 1) / 3 + x + side * y;
}

bool build_pyramid(const Parameters *parameters, Draft *draft, Error *error) {
    int base = parameters->value[0];
    if (base & (base - 1))
        return FAIL_INPUT(error, "K is the side of the base, a power of two, as in pyramid:4");
    bool ok = draft_size(draft, (4.0 * base * base - 1) / 3, 0, 4.0 * base * base, error);
    for (int side = 2; ok && side <= base; side *= 2) {
        for (int point = 0; ok && point < side * side; point++) {
            int x = point % side, y = point / side, node = pyramid_node(side, x, y);
            ok = draft_edge(draft, node, pyramid_node(side / 2, x / 2, y / 2), 1, error) &&
                 (x + 1 == side || draft_edge(draft, node, node + 1, 1, error)) &&
                 (y + 1 == side || draft_edge(draft, node, node + side, 1, error));
        }
    }
    return ok;
}

/* Level j holds the pairs (a, b) with a < 4^j and b < 2^(depth - j). */
static int hypertree_node(int depth, int level, int a, int b) {
    return (1 << depth) * ((1 << level) - 1) + (a << (depth - level)) + b;
}

bool build_hypertree(const Parameters *parameters, Draft *draft, Error *error) {
    int depth = parameters->value[0];
    double top = exp2(depth);
    bool ok = draft_size(draft, top * (2 * top - 1), 0, 4 * top * top, error);
    for (int level = 1; ok && level <= depth; level++)
        for (int a = 0; a < 1 << 2 * level; a++)
            for (int above = 0; ok && above < 2 << (depth - level); above++)
                ok = draft_edge(draft, hypertree_node(depth, level, a, above / 2),
                                hypertree_node(depth, level - 1, a / 4, above), 1, error);
    return ok;
}
