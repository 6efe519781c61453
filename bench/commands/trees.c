#include "bench/commands/trees.h"

#include <string.h>

#include "bench/commands/command.h"
#include "topo/entropy/shapes.h"

bool read_root_host(const Options *options, const Network *network, int *root, Error *error) {
    const char *name = options->value[FLAG_ROOT_HOST];
    int64_t number;
    for (*root = 0; *root + 1 < network->hosts && !network_was_allocated(network, *root);)
        ++*root;
    if (name && network_find_host(network, name) < 0 && read_integer(name, &number) &&
        number >= 0 && number < network->hosts)
        *root = (int)number;
    else if (name && !network_require_host(network, name, root, error))
        return FAIL_IN(error, "--root");
    return network->allocated[*root] ||
           FAIL_INPUT(error, "the root, host '%s', %s; choose another with --root",
                      network_node_name(network, *root).text,
                      network_has_failed(network, *root) ? "has failed" : "is not in --nodes");
}

bool read_tree_names(Options *options, const Levels *levels, WordList *names, Error *error) {
    if (options->value[FLAG_TREE] && strcmp(options->value[FLAG_TREE], "all") != 0)
        return option_words(options, FLAG_TREE, "", names, error);
    names->count = 0;
    for (const TreeKind *kind = TREE_KINDS; kind->name; kind++)
        if (!kind->needs_shapes || shapes_are_within(levels, SHAPE_LIMIT))
            names->word[names->count++] = kind->name;
    return true;
}

void help_trees(FILE *stream) {
    fputs("\nTrees:\n", stream);
    for (const TreeKind *kind = TREE_KINDS; kind->name; kind++)
        help_entry(stream, kind->name, kind->summary);
    help_entry(stream, "FILE", "your own: a line for each node, with its parent");
}
