#include "collectives/choice.h"

#include <math.h>

#include "collectives/cost.h"
#include "collectives/sketch.h"

/* The library is taken to be as good as the best textbook algorithm; ours must beat that by this.
 */
#define CLEAR_GAIN 0.85

/* The model keeps the ranks in step. Real ones drift apart, and then rings and pairwise rounds
 * leave links idle, while a schedule that levels the links has other work for them. So such a
 * schedule is taken for a long vector unless another is predicted to beat it by this. */
#define LEVELLED_FAVOUR 0.92

static bool is_long(const Collective *collective) {
    return model_is_long(&collective->model, vector_length(collective) * collective->element);
}

static void enter(Ranking *ranking, Prediction prediction) {
    int place = ranking->count;
    for (; place > 0 && prediction.seconds < ranking->fastest[place - 1].seconds; place--)
        if (place < RANKING_LIMIT)
            ranking->fastest[place] = ranking->fastest[place - 1];
    if (place < RANKING_LIMIT)
        ranking->fastest[place] = prediction;
    ranking->count = min_int(ranking->count + 1, RANKING_LIMIT);
}

/* An algorithm of which the sketch is not true only stands for the library, which knows the hosts.
 */
bool rank_algorithms(const Collective *collective, Ranking *ranking, Error *error) {
    *ranking = (Ranking){.library = INFINITY};
    const Algorithm *table = collective->operation->algorithms;
    Sketch sketch;
    if (!sketch_create(collective, &sketch, error))
        return false;
    bool ok = true;
    for (int i = 0; ok && table[i].name; i++) {
        bool may_run = sketch_is_true_of(&sketch, &table[i]);
        if (table[i].kind != ALGORITHM_SCHEDULE || !(may_run || table[i].in_libraries))
            continue;
        double seconds;
        ok = sketch_predict(&sketch, &table[i], &seconds, error);
        if (table[i].in_libraries)
            ranking->library = fmin(ranking->library, seconds);
        if (table[i].levels_links && is_long(collective))
            seconds *= LEVELLED_FAVOUR;
        if (may_run && isfinite(seconds))
            enter(ranking, (Prediction){i, seconds});
    }
    sketch_free(&sketch);
    return ok;
}

static bool is_on_one_host(const Collective *collective) {
    for (int rank = 1; rank < collective->ranks; rank++)
        if (collective->placement[rank] != collective->placement[0])
            return false;
    return true;
}

bool choose_algorithm(const Collective *collective, int *chosen, Error *error) {
    for (*chosen = 0; collective->operation->algorithms[*chosen].kind != ALGORITHM_LIBRARY;)
        ++*chosen;
    const Model *model = &collective->model;
    if (vector_length(collective) == 0 || is_on_one_host(collective) ||
        (!model->is_measured && !is_long(collective)))
        return true;
    Ranking ranking;
    if (!rank_algorithms(collective, &ranking, error))
        return false;
    if (ranking.count > 0 &&
        (model->is_measured || ranking.fastest[0].seconds < CLEAR_GAIN * ranking.library))
        *chosen = ranking.fastest[0].algorithm;
    return true;
}
