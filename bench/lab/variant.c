#include "bench/lab/variant.h"

#include <ctype.h>
#include <string.h>

#include "base/random.h"

const Question QUESTIONS[] = {
    {"1.1", "How many links has torus:{even}x{even}?", "links",
     "topo torus:{even}x{even} --distances"},
    {"1.2", "What is the diameter of mesh:{even}x{side}?", "diameter",
     "topo mesh:{even}x{side} --distances"},
    {"1.3", "What is the average distance of hypercube:{cube}?", "average_distance",
     "topo hypercube:{cube} --distances"},
    {"1.4", "What is the bisection width of torus:{even}x{even}?", "bisection_upper",
     "topo torus:{even}x{even}"},
    {"2.1", "torus:{side}x{side} lies row after row on ring:{side*side}. What is the congestion?",
     "routed", "map --pattern torus:{side}x{side} --network ring:{side*side} --mapper identity"},
    {"2.2", "What is the bisection bound of torus:{even}x{even} on ring:{even*even}?",
     "bisection_bound",
     "map --pattern torus:{even}x{even} --network ring:{even*even} --mapper identity"},
    {"3.1", "Host 0 of linear:{line} sends to every other host. What is the congestion?", "routed",
     "plan --network linear:{line} --algo flat"},
    {"3.2", "How many rounds does a binomial broadcast to {line} ranks take?", "rounds",
     "plan --network linear:{line} --algo binomial"},
    {"3.3", "How many rounds does a pipeline of {side} pieces take along linear:{line}?", "rounds",
     "plan --network linear:{line} --algo ring --size {side}K --segment 1K"},
    {"4.1",
     "mesh:{side}x{side} has one row on each leaf of leafspine:{side}x{side}x1. What is the "
     "congestion?",
     "routed",
     "map --pattern mesh:{side}x{side} --network leafspine:{side}x{side}x1 --mapper identity"},
    {"5.1", "What are the fewest rounds in which one port can reach {side*line} ranks?",
     "rounds_bound", "plan --network ring:{side*line} --algo binomial"},
    {"6.1", "What is the tree entropy of mesh:{even}x{side} from a corner, in bits?", "tree_bits",
     "entropy mesh:{even}x{side}"},
    {"6.2", "What is the energy of a shortest-path tree of hypercube:{cube}?", "energy",
     "entropy hypercube:{cube}"},
    {"8.1", "What is the bound of an all-to-all on ring:{even}, in blocks?", "bound",
     "plan --operation alltoall --network ring:{even} --algo pairwise"},
    {"8.2", "What is that bound on leafspine:2x{side}x1?", "bound",
     "plan --operation alltoall --network leafspine:2x{side}x1 --algo pairwise"},
    {"8.3", "What is the bound of an allreduce on ring:{even}, in vectors?", "bound",
     "plan --operation allreduce --network ring:{even} --algo ring"},
    {0},
};

const Assignment ASSIGNMENTS[] = {
    {"flat", "broadcast", "linear:12", "The root sends the whole message to every other rank."},
    {"binomial", "broadcast", "linear:12",
     "Send the whole message down a binomial tree, with the ranks counted from the root."},
    {"ring", "broadcast", "linear:12",
     "Pass the message from each rank to the next, in a pipeline of at least 4 pieces."},
    {"divide", "broadcast", "linear:12",
     "Halve the range of ranks again and again, so that no message leaves its own range."},
    {"halo", "halo", "torus:4x3",
     "Swap one edge with each of the four neighbours on a periodic Cartesian grid."},
    {0},
};

static uint64_t hash_letters(uint64_t hash, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        hash = *c > 127 || isalnum(*c) ? random_mix(hash + (uint64_t)tolower(*c)) : hash;
    return hash;
}

static int draw_parameter(const LabVariant *variant, const char *name) {
    static const struct {
        const char *name;
        int least, step, choices;
    } parameters[] = {{"even", 6, 2, 5}, {"side", 5, 1, 7}, {"cube", 5, 1, 5}, {"line", 9, 1, 60}};
    for (int i = 0; i < COUNT_OF(parameters); i++)
        if (strncmp(name, parameters[i].name, strlen(parameters[i].name)) == 0)
            return parameters[i].least +
                   parameters[i].step *
                       (int)(hash_letters((uint64_t)variant->number, parameters[i].name) %
                             (uint64_t)parameters[i].choices);
    return 1;
}

Label variant_fill(const LabVariant *variant, const char *text) {
    Label filled = {""};
    for (const char *open; (open = strchr(text, '{')); text = strchr(open, '}') + 1) {
        const char *mark = strpbrk(open, "*}");
        filled = label_format("%s%.*s%d", filled.text, (int)(open - text), text,
                              draw_parameter(variant, open + 1) *
                                  (*mark == '*' ? draw_parameter(variant, mark + 1) : 1));
    }
    return label_format("%s%s", filled.text, text);
}

/* Each 2x2 block of the mesh gets a leaf. The pins are in two different blocks. */
static void draw_placement(Random *random, LabVariant *variant) {
    int leaves[] = {0, 1, 2, 3}, places[] = {0, 1, 2, 3};
    random_shuffle(random, leaves, COUNT_OF(leaves));
    random_shuffle(random, places, COUNT_OF(places));
    for (int rank = 0; rank < PLACED_RANKS; rank++) {
        int x = rank % 4, y = rank / 4;
        variant->placement[rank] = 4 * leaves[x / 2 + y / 2 * 2] + places[x % 2 + y % 2 * 2];
    }
    for (int pin = 0; pin < PINS; pin++)
        variant->pinned[pin] =
            PLACED_RANKS / PINS * pin + random_below(random, PLACED_RANKS / PINS);
}

bool variant_draw(const char *name, const char *key, LabVariant *variant, Error *error) {
    if (hash_letters(0, name) == 0)
        return FAIL_INPUT(error, "the name '%.60s' has no letter or digit", name);
    *variant = (LabVariant){
        .number =
            100000 + (int)(hash_letters(random_mix(hash_letters(0, key) + 1), name) % 900000)};
    Random random = {(uint64_t)variant->number};
    draw_placement(&random, variant);
    variant->root = random_below(&random, RING_RANKS);
    /* At an even distance from the root, it sends in each of the built-in algorithms that are fast.
     */
    variant->quiet = (variant->root + 2 + 2 * random_below(&random, 3)) % RING_RANKS;
    variant->line_root = 1 + random_below(&random, LINE_RANKS - 1);
    return true;
}
