/* coll_tuned's dynamic rules. An entry holds from its number of ranks, or its size, up to the next
 * one's, and algorithm 0 is the default. */
#include "base/units.h"
#include "bench/tuning/exports.h"

enum { BCAST_NUMBER = 7 };

/* Writes unless `stream` is NULL, and returns the number of entries. */
static int write_sizes(FILE *stream, const Rule *rules, int count) {
    int entries = 0;
    for (int64_t i = 0, covered = 0; covered <= SIZE_LIMIT; entries++) {
        bool is_rule = i < count && rules[i].least_size == covered;
        const Algorithm *algorithm =
            is_rule ? &algorithms_of(OPERATION_BCAST)[rules[i].algorithm] : NULL;
        if (stream)
            fprintf(stream, "%lld %d %d %d # %s\n", (long long)covered,
                    is_rule ? algorithm->forced->open_mpi : 0, is_rule ? DEFAULT_RADIX : 0,
                    is_rule ? algorithm->forced->segment : 0,
                    is_rule ? algorithm->name : "default");
        covered = is_rule     ? rules[i++].most_size + 1
                  : i < count ? rules[i].least_size
                              : SIZE_LIMIT + 1;
    }
    return entries;
}

static int write_communicators(FILE *stream, const Tuning *tuning) {
    int entries = 0;
    for (int first = 0, covered = 1; covered <= VERTEX_LIMIT; entries++) {
        int end = first;
        while (end < tuning->count && tuning->rules[end].least_ranks == covered)
            end++;
        if (stream) {
            fprintf(stream, "%d # ranks\n%d # sizes: from bytes, algorithm, fan-out, segment\n",
                    covered, write_sizes(NULL, tuning->rules + first, end - first));
            write_sizes(stream, tuning->rules + first, end - first);
        }
        covered = end > first           ? covered + 1
                  : end < tuning->count ? tuning->rules[end].least_ranks
                                        : VERTEX_LIMIT + 1;
        first = end;
    }
    return entries;
}

void export_open_mpi(FILE *stream, const Tuning *tuning) {
    fprintf(stream, "1 # collective\n%d # bcast\n%d # numbers of ranks\n", BCAST_NUMBER,
            write_communicators(NULL, tuning));
    write_communicators(stream, tuning);
}
