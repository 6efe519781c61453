#include "topo/families/petersen.h"

#include "base/arithmetic.h"
#include "topo/families/family.h"
#include <math.h>
#include <string.h>

int petersen_torus_across(int columns, int rows, int host) {
    const struct {
        int position, dx, dy;
    } links[MODULE_SIZE] = {
        [6] = {9, 0, 1},
        [9] = {6, 0, -1},
        [1] = {4, 1, 0},
        [4] = {1, -1, 0},
        [2] = {3, 1, 1},
        [3] = {2, -1, -1},
        [7] = {8, -1, 1},
        [8] = {7, 1, -1},
        [0] = {5, columns / 2, rows / 2},
        [5] = {0, -(columns / 2), -(rows / 2)},
    };
    int module = host / MODULE_SIZE, position = host % MODULE_SIZE;
    int x = wrap(module % columns + links[position].dx, columns),
        y = wrap(module / columns + links[position].dy, rows);
    return MODULE_SIZE * (x + columns * y) + links[position].position;
}

/* Two 5-cycles, with spokes from i to 5 + (2 i mod 5). */
static bool add_module(int first, Draft *draft, Error *error) {
    for (int i = 0; i < 5; i++)
        if (!draft_edge(draft, first + i, first + (i + 1) % 5, 1, error) ||
            !draft_edge(draft, first + 5 + i, first + 5 + (i + 1) % 5, 1, error) ||
            !draft_edge(draft, first + i, first + 5 + 2 * i % 5, 1, error))
            return false;
    return true;
}

bool build_petersen(const Parameters *parameters, Draft *draft, Error *error) {
    (void)parameters;
    draft->hosts = MODULE_SIZE;
    draft->node_symmetric = true;
    return add_module(0, draft, error);
}

bool build_petersen_torus(const Parameters *parameters, Draft *draft, Error *error) {
    int columns = parameters->value[0], rows = parameters->value[1];
    double hosts = (double)MODULE_SIZE * columns * rows;
    bool ok = draft_size(draft, hosts, 0, 2 * hosts, error);
    draft->layout = (Grid){.dimensions = 2, .side = {columns, rows}};
    for (int host = 0; ok && host < draft->hosts; host++)
        ok = (host % MODULE_SIZE != 0 || add_module(host, draft, error)) &&
             draft_edge(draft, host, petersen_torus_across(columns, rows, host), 1, error);
    return ok;
}

int petersen_torus_side(const Network *network) {
    const int *side = network->layout.side;
    return strcmp(network->family.text, "petersen-torus") == 0 && side[0] == side[1] ? side[0] : 0;
}

double petersen_torus_theorem(int side, bool has_one_port) {
    return has_one_port ? side + 2 * log2(side) + 13 : side + log2(side) + 7;
}

/* A centre sends to four others, each `distance` along a diagonal. The last ones tell their eight
 * neighbours. */
static void divide_as_published(int side, int x, int y, int distance, int divisions,
                                bool *is_reached) {
    for (int dx = -1; dx <= 1; dx++) {
        for (int dy = -1; dy <= 1; dy++) {
            if (divisions <= 0 || (dx == 0 && dy == 0))
                is_reached[wrap(x + dx, side) + side * wrap(y + dy, side)] = true;
            else if (dx != 0 && dy != 0)
                divide_as_published(side, wrap(x + dx * distance, side),
                                    wrap(y + dy * distance, side), distance / 2, divisions - 1,
                                    is_reached);
        }
    }
}

void petersen_torus_published(int side, bool *is_reached) {
    divide_as_published(side, 0, 0, side / 4, (int)log2(side - 1) - 1, is_reached);
}
