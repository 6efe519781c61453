#include "bench/lab/shapes.h"

#include "base/arithmetic.h"

/* False unless each rank but the root gets the whole message, once, from one other. */
static bool find_parents(const Sent *sent, int ranks, int root, double size, int *parent) {
    for (int to = 0; to < ranks; to++) {
        parent[to] = -1;
        for (int from = 0; from < ranks; from++) {
            if (sent[from * ranks + to].bytes == 0)
                continue;
            if (to == root || to == from || parent[to] >= 0 ||
                sent[from * ranks + to].bytes != size)
                return false;
            parent[to] = from;
        }
        if (to != root && parent[to] < 0)
            return false;
    }
    return true;
}

typedef struct {
    int first, last, ranks;
    int rounds;      /* the fewest with one port */
    bool are_ranges; /* it and all subtrees below it have consecutive ranks */
} Subtree;

static Subtree subtree_of(const int *parent, int ranks, int top) {
    Subtree tree = {top, top, 1, 0, true};
    int children_by_rounds[TRACED_RANK_LIMIT] = {0};
    for (int rank = 0; rank < ranks; rank++) {
        if (parent[rank] != top)
            continue;
        Subtree child = subtree_of(parent, ranks, rank);
        children_by_rounds[child.rounds]++;
        tree = (Subtree){min_int(tree.first, child.first), max_int(tree.last, child.last),
                         tree.ranks + child.ranks, 0, tree.are_ranges && child.are_ranges};
    }
    for (int rounds = ranks - 1, served = 0; rounds >= 0;
         rounds--) /* the slowest are served first */
        if (children_by_rounds[rounds] > 0)
            tree.rounds = max_int(tree.rounds, rounds + (served += children_by_rounds[rounds]));
    tree.are_ranges = tree.are_ranges && tree.last - tree.first + 1 == tree.ranks;
    return tree;
}

Label broadcast_shapes(const Sent *sent, int ranks, int root, double size, double times) {
    enum { FEWEST_PIECES = 4 };
    int parent[TRACED_RANK_LIMIT];
    if (!find_parents(sent, ranks, root, size, parent))
        return (Label){""};
    /* A binomial tree drops either the lowest or the highest bit, and a ring may run either way. */
    bool flat = true, lowest = true, highest = true, up = true, down = true, in_pieces = true;
    for (int place = 1, top_bit = 1; place < ranks; place++) {
        int rank = (root + place) % ranks, above = wrap(parent[rank] - root, ranks);
        top_bit = place >= 2 * top_bit ? place : top_bit;
        flat = flat && above == 0;
        lowest = lowest && above == (place & (place - 1));
        highest = highest && above == place - top_bit;
        up = up && above == place - 1;
        down = down && above == (place + 1) % ranks;
        in_pieces = in_pieces && sent[parent[rank] * ranks + rank].messages >= FEWEST_PIECES;
    }
    Subtree tree = subtree_of(parent, ranks, root);
    bool is_pipeline = (up || down) && in_pieces &&
                       !(times > 1.2 * (ranks - 2 + FEWEST_PIECES) / FEWEST_PIECES),
         halves = tree.ranks == ranks && tree.are_ranges && tree.rounds <= log2_up(ranks);
    Label all = label_format("%s%s%s%s", flat ? " flat" : "", lowest || highest ? " binomial" : "",
                             is_pipeline ? " ring" : "", halves ? " divide" : "");
    return label_format("%s", all.text + (all.text[0] == ' '));
}

bool is_halo_shape(const Sent *sent, int ranks, double size) {
    for (int from = 0; from < ranks; from++) {
        int edges = 0, peers = 0;
        for (const Sent *to = sent + from * ranks; to < sent + (from + 1) * ranks; to++) {
            edges += to->bytes == size;
            peers += to->bytes > 0;
        }
        if (edges != 4 || peers != 4)
            return false;
    }
    return true;
}
