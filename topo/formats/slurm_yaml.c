/* The adapter for libyaml, which reads Slurm's topology.yaml: a list of named topologies, of which
 * the cluster's default is taken. */
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "topo/formats/slurm_layout.h"

/* The line that opens the list, or -1. */
static int opening_line(const Text *text) {
    for (int line = 0; line < text->count; line++) {
        const char *start = skip_blanks(text->lines[line]);
        if (*start == '-' && starts_with(start + 1, "topology:"))
            return line;
    }
    return -1;
}

bool recognise_slurm_yaml(const Text *text) {
    return opening_line(text) >= 0;
}

#ifdef HAVE_YAML
#include <yaml.h>

typedef struct {
    const Text *text;
    int first_line;
    yaml_document_t document;
} Reader;

static const struct Plugin {
    const char *key, *list, *name;
    UnitKind kind;
} PLUGINS[] = {{"tree", "switches", "switch", UNIT_SWITCH},
               {"block", "blocks", "block", UNIT_BLOCK},
               {"ring", "rings", "ring", UNIT_RING},
               {"torus3d", "toruses", "name", UNIT_TORUS}};

static int line_of(const Reader *reader, const yaml_node_t *node) {
    return reader->first_line + (int)node->start_mark.line;
}

static const char *scalar(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE && node->data.scalar.length > 0
               ? (const char *)node->data.scalar.value
               : NULL;
}

static yaml_node_t *member(Reader *reader, const yaml_node_t *node, const char *key) {
    if (!node || node->type != YAML_MAPPING_NODE)
        return NULL;
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *name = scalar(yaml_document_get_node(&reader->document, pair->key));
        if (name && strcasecmp(name, key) == 0)
            return yaml_document_get_node(&reader->document, pair->value);
    }
    return NULL;
}

static yaml_node_t *item(Reader *reader, const yaml_node_t *node, int index) {
    if (!node || node->type != YAML_SEQUENCE_NODE ||
        index >= node->data.sequence.items.top - node->data.sequence.items.start)
        return NULL;
    return yaml_document_get_node(&reader->document, node->data.sequence.items.start[index]);
}

static bool read_unit(Reader *reader, const struct Plugin *plugin, const yaml_node_t *node,
                      SlurmLayout *layout, Error *error) {
    SlurmUnit unit = {
        .kind = plugin->kind,
        .name = scalar(member(reader, node, plugin->name)),
        .hosts = scalar(member(reader, node, "nodes")),
        .children = plugin->kind == UNIT_SWITCH ? scalar(member(reader, node, "children")) : NULL,
        .path = reader->text->path,
        .line = line_of(reader, node)};
    if (!unit.name)
        return FAIL_INPUT(error, "this entry has no '%s:'", plugin->name);
    if (unit.hosts && unit.children)
        return FAIL_INPUT(error, "switch '%s' has both nodes and children; Slurm allows one",
                          unit.name);
    if (!unit.hosts && !unit.children && (unit.kind != UNIT_BLOCK || member(reader, node, "nodes")))
        return FAIL_INPUT(error, "'%s' needs a hostlist under 'nodes:'%s", unit.name,
                          unit.kind == UNIT_SWITCH ? " or 'children:'" : "");
    for (int d = 0; unit.kind == UNIT_TORUS && d < 3; d++) {
        const char *side =
            scalar(member(reader, member(reader, node, "dims"), (char[]){"xyz"[d], '\0'}));
        if (!parse_int(side ? side : "", 1, VERTEX_LIMIT, &unit.side[d], error))
            return FAIL_IN(error, "dims");
    }
    return VECTOR_PUSH(&layout->units, error, unit);
}

static yaml_node_t *default_topology(Reader *reader) {
    yaml_node_t *list = yaml_document_get_root_node(&reader->document), *topology;
    for (int i = 0; (topology = item(reader, list, i)); i++) {
        const char *mark = scalar(member(reader, topology, "cluster_default"));
        if (mark && (strcasecmp(mark, "true") == 0 || strcasecmp(mark, "yes") == 0))
            return topology;
    }
    return item(reader, list, 0);
}

static bool read_topology(Reader *reader, SlurmLayout *layout, Draft *draft, Error *error) {
    yaml_node_t *topology = default_topology(reader), *node;
    const char *name = scalar(member(reader, topology, "topology"));
    if (!name)
        return FAIL_LINE(error, reader->text, reader->first_line,
                         "expected a list of topologies, each with a name");
    for (const struct Plugin *plugin = PLUGINS;
         plugin < PLUGINS + COUNT_OF(PLUGINS) && !layout->units.count; plugin++)
        for (int i = 0;
             (node = item(reader,
                          member(reader, member(reader, topology, plugin->key), plugin->list), i));
             i++)
            if (!read_unit(reader, plugin, node, layout, error))
                return FAIL_IN_LINE(error, reader->text, line_of(reader, node));
    if (layout->units.count == 0)
        return FAIL_LINE(error, reader->text, line_of(reader, topology),
                         "topology '%s' lists no switches, blocks, rings or toruses; if it is "
                         "flat, leave out --network",
                         name);
    bool several = item(reader, yaml_document_get_root_node(&reader->document), 1);
    return (!several ||
            draft_note(draft, error, "Of the file's topologies this is '%s', the first default.",
                       name)) &&
           slurm_layout_draft(layout, draft, error);
}

bool read_slurm_yaml(Text *text, Draft *draft, Error *error) {
    Reader reader = {.text = text, .first_line = opening_line(text)};
    if (reader.first_line < 0)
        return FAIL_INPUT(error, "%s: no '- topology:' line", text->path);
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL_RUN(error, "out of memory");
    size_t length;
    const char *source = text_span(text, reader.first_line, &length);
    yaml_parser_set_input_string(&parser, (const unsigned char *)source, length);
    bool ok = yaml_parser_load(&parser, &reader.document) ||
              FAIL_LINE(error, text, reader.first_line + (int)parser.problem_mark.line, "YAML: %s",
                        parser.problem ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    if (!ok)
        return false;
    SlurmLayout layout = {0};
    ok = read_topology(&reader, &layout, draft, error);
    slurm_layout_free(&layout);
    yaml_document_delete(&reader.document);
    return ok;
}
#else
bool read_slurm_yaml(Text *text, Draft *draft, Error *error) {
    (void)draft;
    return format_needs(text, "libyaml", "libyaml-dev", error);
}
#endif
