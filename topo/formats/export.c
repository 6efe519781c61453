#include "topo/formats/export.h"

#include <math.h>
#include <string.h>

/* A switch that shares its name with a host must not become the same node. */
static Label unique_name(const Network *network, int node) {
    Label name = network_node_name(network, node);
    bool clashes = node >= network->hosts && names_find(&network->host_names, name.text) >= 0;
    return clashes ? label_format("%.240s (switch)", name.text) : name;
}

/* `escape` goes before a quotation mark. DOT cannot end a name with a backslash, so there a
 * backslash is doubled too. */
static void write_quoted(FILE *stream, const char *text, char escape) {
    fputc('"', stream);
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == escape)
            fputc(escape, stream);
        fputc(*c == '\n' ? ' ' : *c, stream);
    }
    fputc('"', stream);
}

static void write_dot(const Network *network, const Graph *graph, FILE *stream) {
    fputs("graph network {\n", stream);
    for (int node = 0; node < graph->vertices; node++) {
        fputs("    ", stream);
        write_quoted(stream, unique_name(network, node).text, '\\');
        fputs(node < network->hosts ? ";\n" : " [kind=switch, shape=box];\n", stream);
    }
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        fputs("    ", stream);
        write_quoted(stream, unique_name(network, edge->from).text, '\\');
        fputs(" -- ", stream);
        write_quoted(stream, unique_name(network, edge->to).text, '\\');
        if (edge->weight != 1)
            fprintf(stream, " [capacity=\"%.15g\"]", edge->weight);
        fputs(";\n", stream);
    }
    fputs("}\n", stream);
}

/* METIS has whole weights only, so fractional capacities are given in thousandths. */
static void write_metis(const Graph *graph, FILE *stream) {
    bool weighted = false, whole = true;
    for (int e = 0; e < graph->edge_count; e++) {
        weighted = weighted || graph->edges[e].weight != 1;
        whole = whole && graph->edges[e].weight == floor(graph->edges[e].weight);
    }
    fprintf(stream, "%d %d%s\n", graph->vertices, graph->edge_count, weighted ? " 001" : "");
    for (int v = 0; v < graph->vertices; v++) {
        for (int i = graph->first[v]; i < graph->first[v + 1]; i++) {
            fprintf(stream, "%s%d", i > graph->first[v] ? " " : "", graph->peer[i] + 1);
            if (weighted)
                fprintf(stream, " %.0f",
                        fmax(1, direction_weight(graph, graph->direction[i]) * (whole ? 1 : 1000)));
        }
        fputc('\n', stream);
    }
}

static void write_edge_list(const Network *network, const Graph *graph, FILE *stream) {
    for (int direction = 0; direction < 2 * graph->edge_count; direction++) {
        Label name = unique_name(network, direction_tail(graph, direction));
        if (strpbrk(name.text, " \t\n,;#%\"/{"))
            write_quoted(stream, name.text, '"');
        else
            fputs(name.text, stream);
        if (direction % 2 == 1 && direction_weight(graph, direction) != 1)
            fprintf(stream, " %.15g", direction_weight(graph, direction));
        fputc(direction % 2 ? '\n' : ' ', stream);
    }
}

bool network_export(const Network *network, ExportFormat format, FILE *stream, Error *error) {
    Graph graph;
    bool ok = graph_create_merged(network->graph.vertices, network->graph.edges,
                                  network->graph.edge_count, &graph, error);
    if (ok && format == EXPORT_DOT)
        write_dot(network, &graph, stream);
    if (ok && format == EXPORT_METIS)
        write_metis(&graph, stream);
    if (ok && format == EXPORT_EDGE_LIST)
        write_edge_list(network, &graph, stream);
    graph_free(&graph);

    return ok;
}
