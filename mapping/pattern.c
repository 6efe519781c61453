#include "mapping/pattern.h"

#include <math.h>
#include <string.h>

#include "mapping/traffic.h"
#include "topo/source.h"

/* The heaviest weight that a size can be multiplied by without overflow. */
#define WEIGHT_LIMIT 1e6

static bool make_arcs(Draft *draft, Error *error) {
    if (draft->switches > 0)
        return FAIL_INPUT(error,
                          "it has switches, and a pattern links ranks only; give it as --network");
    if (draft->allocation.count > 0)
        return FAIL_INPUT(error, "it is part of a network; give it as --network");
    if (draft->hosts == 0)
        return FAIL_INPUT(error, "the pattern has no ranks");
    if (!draft_number_nodes(draft, error))
        return false;
    EdgeVector *edges = &draft->edges;
    if (draft->edge_kind == EDGES_SIMPLE)
        edges_simplify(edges, false, MERGE_MAX);
    for (int64_t i = 0, listed = edges->count; draft->edge_kind != EDGES_ARCS && i < listed; i++) {
        Edge reverse = {edges->items[i].to, edges->items[i].from, edges->items[i].weight};
        if (!VECTOR_PUSH(edges, error, reverse))
            return false;
    }
    edges_simplify(edges, true, MERGE_SUM);

    double heaviest = 0;
    for (int64_t i = 0; i < edges->count; i++)
        heaviest = fmax(heaviest, edges->items[i].weight);
    if (draft->counts_bytes || heaviest > WEIGHT_LIMIT)
        for (int64_t i = 0; i < edges->count; i++)
            edges->items[i].weight /= heaviest;
    return true;
}

bool pattern_from_draft(Draft *draft, const char *name, Pattern *pattern, Error *error) {
    *pattern = (Pattern){0};
    bool ok = make_arcs(draft, error) || FAIL_IN(error, "%s", name);
    if (ok) {
        *pattern = (Pattern){label_format("%s", name),
                             draft->hosts,
                             draft->edges,
                             draft->grid,
                             draft->layout,
                             draft->notes};
        draft->notes = (CharVector){0};
        draft->edges = (EdgeVector){0};
    }
    draft_free(draft);
    return ok;
}

bool pattern_load(const char *source, Pattern *pattern, Error *error) {
    Draft draft;
    *pattern = (Pattern){0};
    return draft_load(source, TRAFFIC_FAMILIES, &draft, error) &&
           pattern_from_draft(&draft, source, pattern, error);
}

bool pattern_keep(Pattern *pattern, const int *ranks, int count, Error *error) {
    if (count == pattern->ranks)
        return true;
    Pool pool = {0};
    int *number = pool_ints(&pool, pattern->ranks, -1);
    if (!pool_ready(&pool, error))
        return false;
    for (int i = 0; i < count; i++)
        number[ranks[i]] = i;
    int64_t kept = 0;
    for (const Edge *arc = pattern->arcs.items; arc < pattern->arcs.items + pattern->arcs.count;
         arc++)
        if (number[arc->from] >= 0 && number[arc->to] >= 0)
            pattern->arcs.items[kept++] = (Edge){number[arc->from], number[arc->to], arc->weight};
    pattern->arcs.count = kept;
    pattern->ranks = count;
    pattern->grid = pattern->layout = (Grid){0};
    pool_free(&pool);
    return true;
}

void pattern_free(Pattern *pattern) {
    free(pattern->arcs.items);
    free(pattern->notes.items);
    *pattern = (Pattern){0};
}

bool pattern_has_whole_weights(const Pattern *pattern) {
    for (int64_t i = 0; i < pattern->arcs.count; i++)
        if (pattern->arcs.items[i].weight != floor(pattern->arcs.items[i].weight))
            return false;
    return true;
}

int64_t arc_bytes(const Edge *arc, int64_t size) {
    return llround(arc->weight * (double)size);
}

bool pattern_graph(const Pattern *pattern, Graph *graph, Error *error) {
    bool ok =
        graph_create_merged(pattern->ranks, pattern->arcs.items, pattern->arcs.count, graph, error);
    for (int e = 0; e < graph->edge_count; e++)
        graph->edges[e].weight /= 2;
    return ok;
}
