#include "mapping/mappers/rivals.h"

#include <math.h>

#include "base/parallel.h"
#include "base/random.h"

enum { RIVAL_LIMIT = 64 };

typedef struct {
    const MappingProblem *problem;
    Rival *rival;
    const void *context;
    const Mapping *start;
    Mapping mappings[RIVAL_LIMIT];
} Field;

static bool run_one(void *context, int index, Error *error) {
    Field *field = context;
    Mapping *mapping = &field->mappings[index];
    if (!mapping_create(field->problem, mapping, error))
        return false;
    mapping_copy(field->problem, field->start, mapping);
    return field->rival(field->problem, index, field->context, mapping, error);
}

bool rivals_run(const MappingProblem *problem, int count, Rival *rival, const void *context,
                Mapping *best, Error *error) {
    Field field = {problem, rival, context, .start = best};
    bool ok = parallel_run(count, run_one, &field, error);
    for (int i = 0; i < count; i++) {
        if (ok && (i == 0 || mapping_beats(&field.mappings[i], best)))
            mapping_copy(problem, &field.mappings[i], best);
        mapping_free(&field.mappings[i]);
    }
    return ok;
}

int rivals_for_effort(const MappingProblem *problem) {
    return (int)fmin(RIVAL_LIMIT, 2 * floor(sqrt(fmax(problem->effort, 1))));
}

MappingProblem rival_problem(const MappingProblem *problem, int index) {
    MappingProblem own = *problem;
    own.seed += random_mix((uint64_t)index);
    own.effort *= 2.0 / rivals_for_effort(problem);
    return own;
}
