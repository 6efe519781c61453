/* Fiduccia and Mattheyses' local search, held to an exact balance.
 *
 * A pass moves each vertex at most once, always from the side that is too heavy, and then returns
 * to the best exactly balanced state that it went through. Started from a single vertex, the
 * first pass grows a region greedily. */
#include <math.h>

#include "base/heap.h"
#include "topo/cuts/methods.h"

enum { OUTSIDE, INSIDE, MASSLESS, QUEUES };
enum { PASS_LIMIT = 12, PATIENCE = 300 /* moves without gain before a pass ends */ };

typedef struct {
    const CutProblem *problem;
    bool *inside;
    Heap queue[QUEUES]; /* of vertices not yet moved, by the gain of moving them */
    int *moves;
} Refiner;

static Heap *queue_of(Refiner *refiner, int vertex) {
    return &refiner
                ->queue[refiner->problem->mass[vertex] == 0 ? MASSLESS : refiner->inside[vertex]];
}

/* Returns how far the mass inside is above the target. */
static int64_t fill_queues(Refiner *refiner) {
    const Graph *graph = refiner->problem->graph;
    int64_t excess = -refiner->problem->target;
    for (int q = 0; q < QUEUES; q++)
        heap_clear(&refiner->queue[q]);
    for (int v = 0; v < graph->vertices; v++) {
        double gain = 0;
        for (int i = graph->first[v]; i < graph->first[v + 1]; i++) {
            double weight = direction_weight(graph, graph->direction[i]);
            gain += refiner->inside[graph->peer[i]] != refiner->inside[v] ? weight : -weight;
        }
        heap_set(queue_of(refiner, v), v, gain);
        excess += refiner->inside[v] ? refiner->problem->mass[v] : 0;
    }
    return excess;
}

static double top_gain(const Heap *queue) {
    return queue->count ? queue->key[queue->items[0]] : -INFINITY;
}

static Heap *choose_queue(Refiner *refiner, int64_t excess) {
    Heap *queue = refiner->queue;
    Heap *best = &queue[excess ? excess > 0 : top_gain(&queue[INSIDE]) > top_gain(&queue[OUTSIDE])];
    if (top_gain(&queue[MASSLESS]) >= top_gain(best))
        best = &queue[MASSLESS];
    return best->count ? best : NULL;
}

static void move(Refiner *refiner, int vertex) {
    const Graph *graph = refiner->problem->graph;
    refiner->inside[vertex] = !refiner->inside[vertex];
    for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++) {
        int peer = graph->peer[i];
        Heap *queue = queue_of(refiner, peer);
        double change = 2 * direction_weight(graph, graph->direction[i]);
        if (heap_holds(queue, peer))
            heap_set(queue, peer,
                     queue->key[peer] +
                         (refiner->inside[peer] == refiner->inside[vertex] ? -change : change));
    }
}

/* True if the pass reached a balance or a lighter cut. */
static bool run_pass(Refiner *refiner) {
    int64_t excess = fill_queues(refiner);
    double gained = 0, best_gain = excess == 0 ? 0 : -INFINITY;
    int moves = 0, best_moves = 0;
    for (Heap *queue; (queue = choose_queue(refiner, excess)) &&
                      (isinf(best_gain) || moves < best_moves + PATIENCE);) {
        gained += top_gain(queue);
        int vertex = refiner->moves[moves++] = heap_pop(queue);
        move(refiner, vertex);
        excess += refiner->inside[vertex] ? refiner->problem->mass[vertex]
                                          : -refiner->problem->mass[vertex];
        if (excess == 0 && gained > best_gain + 1e-9) {
            best_gain = gained;
            best_moves = moves;
        }
    }
    while (moves > best_moves) {
        int vertex = refiner->moves[--moves];
        refiner->inside[vertex] = !refiner->inside[vertex];
    }
    return best_moves > 0;
}

bool cut_refine(const CutProblem *problem, bool *inside, Error *error) {
    Pool pool = {0};
    int vertices = problem->graph->vertices;
    Refiner refiner = {
        .problem = problem, .inside = inside, .moves = POOL_ARRAY(&pool, int, vertices)};
    for (int q = 0; q < QUEUES; q++)
        refiner.queue[q] = heap_create(&pool, vertices);
    if (!pool_ready(&pool, error))
        return false;
    for (int pass = 0; pass < PASS_LIMIT && run_pass(&refiner);)
        pass++;
    pool_free(&pool);
    return true;
}
