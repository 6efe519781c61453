#include "bench/commands/sources.h"

#include <string.h>

#include "bench/networks.h"
#include "topo/families/family.h"

enum { RANGE_LIMIT = 64 };

typedef VECTOR(const char *) Words;

/* Each parameter rises by 1 until it reaches its end. */
static bool add_range(const char *source, Pool *pool, Words *words, Error *error) {
    const char *colon = strchr(source, ':'), *dots = strstr(colon, "..");
    Parameters low = {0}, high = {0};
    bool ok = family_read_parameters(label_format("%.*s", (int)(dots - colon - 1), colon + 1).text,
                                     0, &low) &&
              family_read_parameters(dots + 2, 0, &high) && low.count == high.count;
    for (int i = 0; ok && i < low.count; i++)
        ok = low.value[i] <= high.value[i] && high.value[i] - low.value[i] < RANGE_LIMIT;
    if (!ok)
        return FAIL_INPUT(error,
                          "'%.60s' is not a rising range of at most %d networks, as in "
                          "hypercube:2..6 or mesh:3x3..5x5",
                          source, RANGE_LIMIT);
    for (bool rises = true; ok && rises;) {
        Label next = label_format("%.*s", (int)(colon + 1 - source), source);
        rises = false;
        for (int i = 0; i < low.count; i++) {
            next = label_format("%s%s%d", next.text, i > 0 ? "x" : "", low.value[i]);
            rises = rises || low.value[i] < high.value[i];
            low.value[i] += low.value[i] < high.value[i];
        }
        ok = VECTOR_PUSH(words, error, pool_format(pool, "%s", next.text));
    }
    return ok;
}

bool read_sources(Options *options, const char ***sources, int *count, Error *error) {
    Words words = {0};
    bool ok = true;
    for (int i = 0; ok && i <= options->operand_count; i++) {
        const char *source = i < options->operand_count ? options->operands[i]
                                                        : option_text(options, &NETWORK_FLAG),
                   *colon = source && family_find_in(FAMILIES, source) ? strchr(source, ':') : NULL;
        ok = colon && strstr(colon, "..") ? add_range(source, &options->pool, &words, error)
                                          : !source || VECTOR_PUSH(&words, error, source);
    }
    *count = (int)words.count;
    *sources = pool_copy(&options->pool, words.items, words.count, sizeof *words.items);
    free(words.items);
    return ok && pool_ready(&options->pool, error);
}
