#include "mapping/partition/parts.h"

#include <string.h>

#include "base/arithmetic.h"

double parts_weigh(const Partitioning *problem, const int *part, double *cut) {
    const Graph *graph = problem->graph;
    memset(cut, 0, (size_t)problem->parts->count * sizeof *cut);
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        if (part[edge->from] != part[edge->to]) {
            cut[part[edge->from]] += edge->weight;
            cut[part[edge->to]] += edge->weight;
        }
    }
    double most = 0;
    for (int i = 0; i < problem->parts->count; i++)
        most = max_real(most, cut[i] / problem->parts->capacity[i]);
    return most;
}
