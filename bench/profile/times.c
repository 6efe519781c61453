#include "bench/profile/times.h"

#include <math.h>
#include <string.h>

static const char *name_of(const Record *record, uint64_t key) {
    EACH_ENTRY(entry, record, ENTRY_NAME)
    if (entry->key == key && memchr(entry->name, '\0', sizeof entry->name))
        return entry->name;
    return "unknown";
}

static int compare_cases(const void *first, const void *second) {
    const CallTimes *a = first, *b = second;
    int by_name = strcmp(a->name, b->name);
    return by_name                  ? by_name
           : a->region != b->region ? COMPARE(a->region, b->region)
           : a->ranks != b->ranks   ? COMPARE(a->ranks, b->ranks)
                                    : COMPARE(a->size_class, b->size_class);
}

static int compare_cases_then_ranks(const void *first, const void *second) {
    int by_case = compare_cases(first, second);
    return by_case
               ? by_case
               : COMPARE(((const CallTimes *)first)->slowest, ((const CallTimes *)second)->slowest);
}

static int compare_longest_first(const void *first, const void *second) {
    const CallTimes *a = first, *b = second;
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds) : compare_cases(a, b);
}

static CallTimes times_of(const Record *record, const Entry *entry) {
    double seconds = 1e-9 * (double)entry->nanoseconds;
    return (CallTimes){name_of(record, entry->key),
                       entry->facts[0],
                       entry->facts[1],
                       entry->facts[2],
                       entry->count,
                       entry->bytes,
                       seconds,
                       fmin(seconds, 1e-9 * (double)entry->waiting),
                       seconds,
                       seconds,
                       record->header.rank,
                       1,
                       entry->aligned > 0,
                       1e-9 * (double)entry->aligned / (double)entry->count};
}

static void merge(CallTimes *sum, const CallTimes *more) {
    sum->calls += more->calls;
    sum->bytes += more->bytes;
    sum->seconds += more->seconds;
    sum->waiting += more->waiting;
    sum->callers += more->callers;
    sum->is_sampled = sum->is_sampled || more->is_sampled;
    sum->each = fmax(sum->each, more->each);
    sum->least = fmin(sum->least, more->least);
    sum->slowest = more->most > sum->most ? more->slowest : sum->slowest;
    sum->most = fmax(sum->most, more->most);
}

/* The first pass joins a call and its large-count twin on one rank, and the second the ranks. */
static void merge_rows(Times *times) {
    CallTimes *row = times->rows.items;
    sort_items(row, times->rows.count, sizeof *row, compare_cases_then_ranks);
    for (int pass = 0; pass < 2; pass++) {
        int64_t kept = 0;
        for (int64_t i = 0; i < times->rows.count; i++) {
            if (kept > 0 &&
                (pass ? compare_cases : compare_cases_then_ranks)(&row[kept - 1], &row[i]) == 0)
                merge(&row[kept - 1], &row[i]);
            else
                row[kept++] = row[i];
            if (pass == 0) {
                row[kept - 1].least = row[kept - 1].most = row[kept - 1].seconds;
                row[kept - 1].callers = 1;
            }
        }
        times->rows.count = kept;
    }
    sort_items(row, times->rows.count, sizeof *row, compare_longest_first);
}

/* The ranks wait at least as long as the latest one computes more than they do. What the samples do
 * not account for is shared among the other calls, by their time. */
static void share_out_waiting(Times *times, int ranks) {
    double sampled = 0, others = 0;
    for (const CallTimes *row = times->rows.items; row < times->rows.items + times->rows.count;
         row++)
        *(row->is_sampled ? &sampled : &others) += row->is_sampled ? row->waiting : row->seconds;
    double rest = fmin(others, fmax(0, times->imbalance * ranks - sampled));
    for (CallTimes *row = times->rows.items; row < times->rows.items + times->rows.count; row++)
        if (!row->is_sampled && rest > 0)
            row->waiting = rest * row->seconds / others;
    times->waiting = (sampled + rest) / ranks;
}

bool times_find(const Records *records, Times *times, Error *error) {
    *times = (Times){0};
    double outside = 0, most_outside = -1;
    for (const Record *record = records->of_rank; record < records->of_rank + records->ranks;
         record++) {
        double wall = 1e-9 * (double)record->header.nanoseconds, inside = 0;
        EACH_ENTRY(entry, record, ENTRY_CALL) {
            if (!VECTOR_PUSH(&times->rows, error, times_of(record, entry)))
                return false;
            inside += 1e-9 * (double)entry->nanoseconds;
        }
        times->wall = fmax(times->wall, wall);
        times->in_mpi += inside / records->found;
        outside += fmax(0, wall - inside) / records->found;
        if (wall - inside > most_outside) {
            most_outside = wall - inside;
            times->latest = record->header.rank;
        }
    }
    times->imbalance = fmax(0, most_outside - outside);
    merge_rows(times);
    share_out_waiting(times, records->found);
    return true;
}

void times_put(const Times *times, int ranks, Results *results) {
    double share = times->wall > 0 ? times->in_mpi / times->wall : 0;
    put_real(results->context, "wall_seconds", times->wall);
    put_real(results->context, "mpi_seconds", times->in_mpi);
    put_real(results->context, "mpi_share", share);
    put_real(results->context, "waiting_seconds", times->waiting);
    put_real(results->context, "network_seconds", times->in_mpi - times->waiting);
    results_title(results,
                  "The run took %.3g s. A rank spent %.3g s (%.0f%%) in MPI on average: %.3g s "
                  "waiting for late ranks, and %.3g s moving data.",
                  times->wall, times->in_mpi, 100 * share, times->waiting,
                  times->in_mpi - times->waiting);
    for (const CallTimes *each = times->rows.items; each < times->rows.items + times->rows.count;
         each++) {
        Value *row = put_object(results->rows, NULL);
        put_text(row, "call", each->name);
        put_integer(row, "region", each->region);
        if (each->ranks > 0)
            put_integer(row, "ranks", each->ranks);
        else
            put_missing(row, "ranks", NULL);
        put_size(row, "size", class_limit(each->size_class));
        put_integer(row, "calls", each->calls);
        put_integer(row, "bytes", each->bytes);
        put_real(row, "seconds", each->seconds);
        put_real(row, "mean_seconds", each->seconds / ranks);
        put_real(row, "min_seconds", each->callers < ranks ? 0 : each->least);
        put_real(row, "max_seconds", each->most);
        put_integer(row, "slowest_rank", each->slowest);
        put_real(row, "waiting_seconds", each->waiting);
        put_real(row, "network_seconds", each->seconds - each->waiting);
        put_real(row, "waiting", each->seconds > 0 ? each->waiting / each->seconds : 0);
        put_text(row, "waiting_by", each->is_sampled ? "sampling" : "imbalance");
    }
}
