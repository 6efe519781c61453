#include "topo/formats/slurm_layout.h"

#include "topo/formats/hostlist.h"

#define FAIL_IN_UNIT(error, unit) FAIL_IN(error, "%s:%d", (unit)->path, (unit)->line + 1)

static const char *const KIND_NAMES[] = {"switch", "block", "ring", "torus"};

typedef struct {
    Draft *draft;
    Names defined;     /* the units, in order; for switches and blocks, also the draft's switches */
    EdgeVector arcs;   /* from each switch to its children */
    int unit;          /* the one being wired */
    IntVector members; /* the hosts of the ring or torus being wired */
} Wiring;

static bool attach_host(void *context, const char *name, Error *error) {
    Wiring *wiring = context;
    int host;
    return draft_host(wiring->draft, name, &host, error) &&
           draft_edge(wiring->draft, host, draft_switch_end(wiring->unit), 1, error);
}

static bool attach_child(void *context, const char *name, Error *error) {
    Wiring *wiring = context;
    int child = names_find(&wiring->defined, name);
    if (child < 0)
        return FAIL_INPUT(
            error, "switch '%s' is never defined; define it, or remove it from this list", name);
    if (child == wiring->unit)
        return FAIL_INPUT(error, "switch '%s' lists itself as a child", name);
    return VECTOR_PUSH(&wiring->arcs, error, (Edge){wiring->unit, child, 1}) &&
           draft_edge(wiring->draft, draft_switch_end(wiring->unit), draft_switch_end(child), 1,
                      error);
}

static bool add_member(void *context, const char *name, Error *error) {
    Wiring *wiring = context;
    int host;
    return draft_host(wiring->draft, name, &host, error) &&
           VECTOR_PUSH(&wiring->members, error, host);
}

/* A ring is a torus of one dimension. The first coordinate varies fastest. */
static bool wire_torus(Wiring *wiring, const SlurmUnit *unit, Error *error) {
    wiring->members.count = 0;
    if (!hostlist_expand(unit->hosts, add_member, wiring, error))
        return false;
    int count = (int)wiring->members.count;
    const int *member = wiring->members.items,
              *side = unit->kind == UNIT_RING ? (int[]){count, 1, 1} : unit->side;
    if ((double)side[0] * side[1] * side[2] != count)
        return FAIL_INPUT(error, "torus '%s' is %dx%dx%d, but lists %d nodes", unit->name, side[0],
                          side[1], side[2], count);
    for (int point = 0; point < count; point++) {
        for (int d = 0, stride = 1; d < 3; stride *= side[d++]) {
            int here = point / stride % side[d],
                next = point + ((here + 1) % side[d] - here) * stride;
            if (!draft_edge(wiring->draft, member[point], member[next], 1, error))
                return false;
        }
    }
    return true;
}

static bool define_unit(Wiring *wiring, const SlurmUnit *units, int index, Error *error) {
    const SlurmUnit *unit = &units[index];
    const char *kind = KIND_NAMES[unit->kind];
    if (unit->kind != units[0].kind)
        return FAIL_INPUT(error,
                          "a %s in a file that began with a %s; Slurm uses one kind at a time",
                          kind, KIND_NAMES[units[0].kind]);
    int number = names_add(&wiring->defined, unit->name, error), end;
    if (number < 0)
        return false;
    if (number != index)
        return FAIL_INPUT(error, "%s '%s' is defined twice, first on line %d", kind, unit->name,
                          units[number].line + 1);
    return unit->kind >= UNIT_RING || draft_switch(wiring->draft, unit->name, &end, error);
}

static bool wire_unit(Wiring *wiring, const SlurmUnit *unit, Error *error) {
    if (unit->children)
        return hostlist_expand(unit->children, attach_child, wiring, error);
    if (!unit->hosts)
        return true;
    return unit->kind >= UNIT_RING ? wire_torus(wiring, unit, error)
                                   : hostlist_expand(unit->hosts, attach_host, wiring, error);
}

/* Refuses a switch that is its own descendant. Two that list each other are just one link, which
 * generated files write that way. Peels off switches with no parent left; a cycle stays behind. */
static bool refuse_cycles(Wiring *wiring, const SlurmUnit *units, Error *error) {
    int count = wiring->defined.count;
    edges_simplify(&wiring->arcs, true, MERGE_MAX);
    Graph graph;
    if (!graph_create(count, wiring->arcs.items, wiring->arcs.count, &graph, error))
        return false;
    int *parents = POOL_ARRAY(&graph.pool, int, count),
        *queue = POOL_ARRAY(&graph.pool, int, count);
    bool *one_way = POOL_ARRAY(&graph.pool, bool, graph.edge_count);
    if (!pool_ready(&graph.pool, error))
        return false;

    for (int e = 0; e < graph.edge_count; e++)
        one_way[e] = true;
    for (int e = 0; e < graph.edge_count; e++) {
        int twin = graph_direction(&graph, graph.edges[e].from, graph.edges[e].to) / 2;
        if (twin != e)
            one_way[e] = one_way[twin] = false;
    }
    for (int e = 0; e < graph.edge_count; e++)
        parents[graph.edges[e].to] += one_way[e];
    int peeled = 0;
    for (int s = 0; s < count; s++)
        if (parents[s] == 0)
            queue[peeled++] = s;
    for (int next = 0; next < peeled; next++)
        for (int i = graph.first[queue[next]]; i < graph.first[queue[next] + 1]; i++)
            if (graph.direction[i] % 2 == 0 && one_way[graph.direction[i] / 2] &&
                --parents[graph.peer[i]] == 0)
                queue[peeled++] = graph.peer[i];

    int stuck = 0;
    while (stuck < count && parents[stuck] == 0)
        stuck++;
    graph_free(&graph);
    if (stuck == count)
        return true;
    error_set(error, ERROR_INPUT, "switch '%s' is in or below a cycle of child switches",
              units[stuck].name);
    return FAIL_IN_UNIT(error, &units[stuck]);
}

/* A block file says nothing of links. Each block becomes a switch, and one more joins them. */
static bool join_blocks(Draft *draft, Error *error) {
    int blocks = draft->switches, top;
    bool ok = blocks == 1 || draft_switch(draft, "(all blocks)", &top, error);
    for (int block = 0; ok && blocks > 1 && block < blocks; block++)
        ok = draft_edge(draft, draft_switch_end(block), top, 1, error);
    return ok && draft_note(draft, error,
                            "Assumed: each block is one switch, and one more switch "
                            "joins the blocks. The file lists no links.");
}

bool slurm_layout_draft(const SlurmLayout *layout, Draft *draft, Error *error) {
    const SlurmUnit *units = layout->units.items;
    Wiring wiring = {.draft = draft};
    draft->basis = BASIS_ASSUMED;
    bool ok = true;
    for (int i = 0; ok && i < layout->units.count; i++)
        ok = define_unit(&wiring, units, i, error) || FAIL_IN_UNIT(error, &units[i]);
    for (; ok && wiring.unit < layout->units.count; wiring.unit++)
        ok = wire_unit(&wiring, &units[wiring.unit], error) ||
             FAIL_IN_UNIT(error, &units[wiring.unit]);
    if (ok && layout->units.count > 0) {
        if (units[0].kind == UNIT_SWITCH)
            ok = refuse_cycles(&wiring, units, error);
        else if (units[0].kind == UNIT_BLOCK)
            ok = join_blocks(draft, error);
        else
            ok = draft_note(draft, error,
                            "Assumed: each %s links its hosts in the order listed, and nothing "
                            "joins it to another.",
                            KIND_NAMES[units[0].kind]);
    }
    names_free(&wiring.defined);
    free(wiring.arcs.items);
    free(wiring.members.items);
    return ok;
}

void slurm_layout_free(SlurmLayout *layout) {
    free(layout->units.items);
    pool_free(&layout->pool);
}
