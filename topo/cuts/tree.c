/* The exact cut of a tree, which most topology.conf files are, by dynamic programming.
 *
 * cost[v][k] is the lightest cut of v's subtree that leaves mass k on v's own side. Children are
 * merged into their parent one at a time, as in a knapsack. */
#include <math.h>

#include "topo/cuts/methods.h"

#define STEP_LIMIT 4e8
#define ENTRY_LIMIT 2e7

typedef struct {
    int parent;
    double link;       /* the weight of the edge to the parent */
    int mass;          /* of the vertex and the children merged so far, in units */
    double *cost;      /* 0..mass */
    int *contribution; /* by the parent's k after this merge: the part that this subtree gave */
    int kept;          /* when tracing back: the k that is asked of this vertex */
} Subtree;

/* The subtree gives `part` to its parent's side by joining it, or by being cut off from it. */
static double cost_joined(const Subtree *child, int part) {
    return child->cost[part];
}

static double cost_cut_off(const Subtree *child, int part) {
    return child->link + child->cost[child->mass - part];
}

static bool merge(Subtree *parent, Subtree *child, Pool *pool) {
    int mass = parent->mass + child->mass;
    double *cost = POOL_ARRAY(pool, double, mass + 1);
    child->contribution = POOL_ARRAY(pool, int, mass + 1);
    if (pool->failed)
        return false;
    for (int k = 0; k <= mass; k++)
        cost[k] = INFINITY;
    for (int part = 0; part <= child->mass; part++) {
        double added = fmin(cost_joined(child, part), cost_cut_off(child, part));
        for (int k = 0; k <= parent->mass; k++) {
            if (parent->cost[k] + added < cost[k + part]) {
                cost[k + part] = parent->cost[k] + added;
                child->contribution[k + part] = part;
            }
        }
    }
    parent->cost = cost;
    parent->mass = mass;
    return true;
}

static int common_divisor(int a, int b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Links each vertex to its parent, and says whether the tables fit the limits. */
static bool plan_merges(const CutProblem *problem, const int *order, const int *depth, int unit,
                        Subtree *subtrees, double *mass_below) {
    const Graph *graph = problem->graph;
    for (int e = 0; e < graph->edge_count; e++) {
        Edge edge = graph->edges[e];
        bool downwards = depth[edge.from] < depth[edge.to];
        subtrees[downwards ? edge.to : edge.from] =
            (Subtree){.parent = downwards ? edge.from : edge.to, .link = edge.weight};
    }
    for (int v = 0; v < graph->vertices; v++) {
        subtrees[v].mass = problem->mass[v] / unit;
        mass_below[v] = subtrees[v].mass;
    }
    double steps = 0, entries = 0;
    for (int i = graph->vertices - 1; i > 0; i--) {
        double *parent = &mass_below[subtrees[order[i]].parent];
        steps += (*parent + 1) * (mass_below[order[i]] + 1);
        entries += *parent += mass_below[order[i]];
    }
    return steps <= STEP_LIMIT && entries <= ENTRY_LIMIT;
}

static bool fill_tables(int vertices, const int *order, Subtree *subtrees, Pool *pool) {
    for (int v = 0; v < vertices; v++) {
        subtrees[v].cost = POOL_ARRAY(pool, double, subtrees[v].mass + 1);
        if (pool->failed)
            return false;
        for (int k = 0; k < subtrees[v].mass; k++)
            subtrees[v].cost[k] = INFINITY;
    }
    for (int i = vertices - 1; i > 0; i--)
        if (!merge(&subtrees[subtrees[order[i]].parent], &subtrees[order[i]], pool))
            return false;
    return true;
}

/* Undoes the merges, last first, and reads off each vertex's side. */
static void trace_back(int vertices, const int *order, Subtree *subtrees, int target, Cut *cut) {
    Subtree *root = &subtrees[order[0]];
    cut->inside[order[0]] = root->cost[target] <= root->cost[root->mass - target];
    root->kept = cut->inside[order[0]] ? target : root->mass - target;
    cut->weight = cut->lower = root->cost[root->kept];
    cut->proof = "exact search";
    for (int i = 1; i < vertices && !isinf(cut->weight); i++) {
        Subtree *child = &subtrees[order[i]], *parent = &subtrees[child->parent];
        int part = child->contribution[parent->kept];
        bool joined = cost_joined(child, part) <= cost_cut_off(child, part);
        parent->kept -= part;
        child->kept = joined ? part : child->mass - part;
        cut->inside[order[i]] = cut->inside[child->parent] == joined;
    }
}

bool cut_solve_tree(const CutProblem *problem, Cut *cut, Error *error) {
    const Graph *graph = problem->graph;
    int vertices = graph->vertices, unit = 0;
    for (int v = 0; v < vertices; v++)
        unit = common_divisor(problem->mass[v], unit);
    if (unit == 0)
        return true;
    if (problem->target % unit != 0) { /* in any graph */
        cut->lower = INFINITY;
        return true;
    }
    if (graph->edge_count != vertices - 1)
        return true;

    Pool pool = {0};
    int *depth = pool_ints(&pool, vertices, -1), *order = POOL_ARRAY(&pool, int, vertices);
    double *mass_below = POOL_ARRAY(&pool, double, vertices);
    Subtree *subtrees = POOL_ARRAY(&pool, Subtree, vertices);
    if (!pool.failed && graph_search(graph, vertices - 1, 0, depth, order) == vertices &&
        plan_merges(problem, order, depth, unit, subtrees, mass_below) &&
        fill_tables(vertices, order, subtrees, &pool))
        trace_back(vertices, order, subtrees, (int)(problem->target / unit), cut);
    bool ok = pool_ready(&pool, error);
    pool_free(&pool);
    return ok;
}
