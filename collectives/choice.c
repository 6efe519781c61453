#include "collectives/choice.h"

#include <math.h>

#include "collectives/cost.h"

/* Below this many latencies on the wire, a library's shortcuts for small messages matter more than
 * the network's shape, and the model knows nothing of them. */
#define LEAST_LATENCIES 8

/* The library is taken to be as good as the best textbook algorithm; ours must beat that by this.
 */
#define CLEAR_GAIN 0.85

/* A candidate with more transfers than this takes too long to weigh. */
enum { CANDIDATE_TRANSFERS = 1 << 23 };

static bool crosses_network(const Task *task) {
    for (int rank = 1; rank < task->ranks; rank++)
        if (task->placement[rank] != task->placement[0])
            return true;
    return false;
}

/* INFINITY if the algorithm does not apply, or is too large. */
static bool predict(const Algorithm *algorithm, const Task *task, double *seconds, Error *error) {
    *seconds = INFINITY;
    Schedule schedule = schedule_begin(task->ranks, ALL_RANKS);
    schedule.limit = CANDIDATE_TRANSFERS;
    if (!algorithm_fill(algorithm, task, &schedule, error))
        return error->kind != ERROR_RUN;
    bool ok = cost_predict(&schedule, task, seconds, error);
    schedule_free(&schedule);
    return ok;
}

bool choose_algorithm(const Task *task, int *chosen, Error *error) {
    const Algorithm *table = algorithms_of(task->operation);
    for (*chosen = 0; table[*chosen].kind != ALGORITHM_LIBRARY;)
        ++*chosen;
    if (!crosses_network(task) ||
        (double)task_bytes(task) < LEAST_LATENCIES * task->model.latency * task->model.bandwidth)
        return true;

    int best = *chosen;
    double least = INFINITY, textbook = INFINITY, seconds;
    for (int i = 0; table[i].name; i++) {
        if (table[i].kind != ALGORITHM_SCHEDULE)
            continue;
        if (!predict(&table[i], task, &seconds, error))
            return false;
        if (table[i].in_libraries)
            textbook = fmin(textbook, seconds);
        if (seconds < least) {
            least = seconds;
            best = i;
        }
    }
    if (least < CLEAR_GAIN * textbook)
        *chosen = best;
    return true;
}
