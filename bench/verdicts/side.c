#include "bench/verdicts/side.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "bench/output/runs.h"
#include "collectives/operations/operation.h"

bool ranks_differ(const Value *a, const Value *b) {
    return fabs(value_number(a, "ranks") - value_number(b, "ranks")) > 0;
}

/* False if either does not name one, as our own results do not. */
static bool datatypes_differ(const SavedRun *a, const SavedRun *b) {
    const char *first = value_text(a->context, "datatype"),
               *second = value_text(b->context, "datatype");
    return *first && *second && strcmp(first, second) != 0;
}

/* Which of a log's repeats this is. Our own results are the first. */
static double repeat_of(const Reading *reading) {
    return fmax(1, value_number(reading->run->context, "run"));
}

static bool is_same_case(const Reading *a, const Reading *b, Keys keys) {
    return strcmp(a->name, b->name) == 0 && !(keys.ranks && ranks_differ(a->row, b->row)) &&
           !(keys.datatype && datatypes_differ(a->run, b->run)) && repeat_of(a) == repeat_of(b);
}

static bool is_relaunch(const Reading *a, const Reading *b) {
    static const char *const keys[] = {"source", "network", "routing", "op", "mpi_library"};
    bool is = a->size == b->size && a->run != b->run && is_same_case(a, b, (Keys){true, true});
    for (int i = 0; is && i < COUNT_OF(keys); i++)
        is =
            strcmp(value_text(a->run->context, keys[i]), value_text(b->run->context, keys[i])) == 0;
    return is;
}

static bool add(Side *side, Reading reading, Label name, Pool *pool, Error *error) {
    if (!(reading.name = pool_format(pool, "%s", name.text)))
        return FAIL_RUN(error, "out of memory");
    Series *series = side->series.items;
    if (!reading.key && side->series.count > 0)
        side->ranks_vary =
            side->ranks_vary || ranks_differ(reading.row, series->launches.items->row);
    while (series < side->series.items + side->series.count &&
           !is_relaunch(&series->launches.items[series->launches.count - 1], &reading))
        series++;
    int64_t place = series - side->series.items;
    return (place < side->series.count ||
            VECTOR_PUSH(&side->series, error, (Series){.is_matched = false})) &&
           VECTOR_PUSH(&side->series.items[place].launches, error, reading);
}

static Label case_of(const SavedRun *run, const Value *row) {
    static const char *const keys[] = {"algo",   "mapper", "communicator",
                                       "method", "canary", "congestor"};
    Label name = label_format("%s", run->command);
    if (*value_text(run->context, "pattern"))
        name = label_format("%s %s", name.text, value_text(run->context, "pattern"));
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const char *word = value_text(row, keys[i]);
        if (*word && !(strcmp(word, "identity") == 0 && *value_text(row, "algo")))
            name = label_format("%s %s", name.text, word);
    }
    return name;
}

static bool add_row(Side *side, const SavedRun *run, const Value *row, Pool *pool, Error *error) {
    Reading reading = {run, row, .size = value_number(row, "size"), .scale = 1};
    const char *host = value_text(row, "host");
    if (value_find(row, "bandwidth_gbit"))
        return add(side, (Reading){run, row, NULL, "bandwidth_gbit", 0, 1, .is_rate = true},
                   label_format("bandwidth of %s", host), pool, error) &&
               add(side, (Reading){run, row, NULL, "latency_us", 0, .scale = 1},
                   label_format("latency of %s", host), pool, error);
    if (!(reading.size >= 0))
        return true;
    if (value_find(row, "call")) {
        Label ranks = value_number(row, "ranks") > 0
                          ? label_format(" on %.0f", value_number(row, "ranks"))
                          : (Label){""},
              region = value_number(row, "region") > 1
                           ? label_format(" in region %.0f", value_number(row, "region"))
                           : (Label){""};
        return add(
            side, (Reading){run, row, NULL, "mean_seconds", reading.size, 1e6, .is_detail = true},
            label_format("%s%s%s", value_text(row, "call"), ranks.text, region.text), pool, error);
    }
    reading.key = value_find(row, "loaded_us") ? "loaded_us" : NULL;
    return !(reading.key || value_find(row, "median_us") || value_find(row, "rank_mean_us")) ||
           add(side, reading, case_of(run, row), pool, error);
}

static bool add_run(Side *side, const SavedRun *run, Pool *pool, Error *error) {
    bool ok =
        !value_find(run->context, "wall_seconds") ||
        (add(side, (Reading){run, run->context, NULL, "wall_seconds", 0, .scale = 1e6},
             (Label){"wall time"}, pool, error) &&
         add(side, (Reading){run, run->context, NULL, "mpi_seconds", 0, 1e6, .is_detail = true},
             (Label){"time in MPI"}, pool, error));
    for (const Value *row = run->rows->first; ok && row; row = row->next)
        ok = add_row(side, run, row, pool, error);
    for (const Value *link = value_first(value_find(run->context, "links")); ok && link;
         link = link->next)
        ok = !value_find(link, "carried_gbit") ||
             add(side, (Reading){run, link, NULL, "relative", 0, 1, .is_rate = true},
                 label_format("link %s", value_text(link, "link")), pool, error);
    return ok;
}

bool side_read(char *const *paths, int count, Pool *pool, Side *side, Error *error) {
    if (!runs_read(paths, count, NULL, pool, &side->runs, error))
        return false;
    for (const SavedRun *run = side->runs.items; run < side->runs.items + side->runs.count; run++) {
        for (const SavedRun *other = side->runs.items; other < run; other++)
            if (strcmp(other->command, run->command) == 0 && datatypes_differ(other, run))
                side->datatypes_vary = true;
        if (!add_run(side, run, pool, error))
            return false;
    }
    return side->series.count > 0 || FAIL_INPUT(error,
                                                "%s holds no timed rows; compare takes those of "
                                                "%s, exchange, probe, congest and profile",
                                                paths[0], operation_names().text);
}

void side_free(Side *side) {
    for (int64_t i = 0; i < side->series.count; i++)
        free(side->series.items[i].launches.items);
    free(side->series.items);
    free(side->runs.items);
}

Label series_name(const Series *series, Keys keys) {
    const Reading *first = series->launches.items;
    const Value *context = first->run->context;
    Label name = label_format("%s", first->name);
    if (keys.datatype && *value_text(context, "datatype"))
        name = label_format("%s %s", name.text, value_text(context, "datatype"));
    if (keys.ranks && !first->key && value_number(first->row, "ranks") > 0)
        name = label_format("%s on %.0f", name.text, value_number(first->row, "ranks"));
    if (value_number(context, "run") > 1)
        name = label_format("%s, run %.0f", name.text, value_number(context, "run"));
    return name;
}

Series *side_find_match(const Side *side, const Series *wanted, Keys keys) {
    for (Series *s = side->series.items; s < side->series.items + side->series.count; s++)
        if (!s->is_matched && s->launches.items->size == wanted->launches.items->size &&
            is_same_case(s->launches.items, wanted->launches.items, keys))
            return s;
    return NULL;
}

bool side_stops_before(const Side *side, const Series *missing, Keys keys) {
    const Reading *wanted = missing->launches.items;
    bool has_series = false;
    for (const Series *s = side->series.items; s < side->series.items + side->series.count; s++) {
        const Reading *t = s->launches.items;
        if (!is_same_case(t, wanted, keys))
            continue;
        if (t->key || value_find(t->row, "median_us") || value_find(t->run->context, "complete") ||
            t->size >= wanted->size ||
            strcmp(value_text(t->run->context, "source"),
                   value_text(wanted->run->context, "source")) != 0)
            return false;
        has_series = true;
    }
    return has_series;
}
