/* compare: lines up two sets of runs, and says which differences are beyond noise.
 *
 * Times vary more between launches than within one (Hunold and Carpen-Amarie), so each launch gives
 * one figure, and the test is on those. */
#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "base/units.h"
#include "bench/commands/table.h"
#include "bench/output/runs.h"
#include "bench/verdicts/differences.h"

/* The chance that any row of two identical set-ups is called slower. It is half of the 5% that is
 * promised, since launches are never quite normal or independent. */
#define FALSE_ALARMS 0.025
enum { ADVISED_LAUNCHES = 5 };

static const Flag FAIL_ON_REGRESSION_FLAG = {
    .name = "fail-on-regression",
    .type = FLAG_SWITCH,
    .help = "exit with 1 if a row of B is slower, wrong or missing",
};

static const char *const TIME_COLUMNS[] = {"size",  "case",     "a_us",    "b_us",
                                           "ratio", "launches", "verdict", NULL};
static const char *const PROBE_COLUMNS[] = {"case",  "figure",   "a",       "b",
                                            "ratio", "launches", "verdict", NULL};

/* Either series may be NULL. */
typedef struct {
    const Series *series[2];
    const char *key;
    double median[2];
    int launches[2];
    bool is_wrong[2];
} Pairing;

typedef struct {
    Side sides[2];
    Keys keys;
    double threshold;
    VECTOR(Pairing) pairings;
    double *worse,
        *better; /* by pairing: the chances of its difference, or NaN with one launch a side */
    bool is_cut_short;
} Verdicts;

static const Reading *first_of(const Pairing *p, int side) {
    return p->series[side] ? p->series[side]->launches.items : NULL;
}

static const Reading *any_of(const Pairing *p) {
    return first_of(p, p->series[0] ? 0 : 1);
}

static bool line_up(Verdicts *v, Results *results, Error *error) {
    Side *a = &v->sides[0], *b = &v->sides[1];
    int matched = 0;
    v->keys = (Keys){a->ranks_vary || b->ranks_vary, a->datatypes_vary || b->datatypes_vary};
    warn_of_datatypes(a, b, results);
    warn_of_side(a, "A", results);
    v->is_cut_short = warn_of_side(b, "B", results);
    for (const Series *s = a->series.items; s < a->series.items + a->series.count; s++) {
        Series *match = side_find_match(b, s, v->keys);
        if (match) {
            match->is_matched = true;
            matched++;
            list_differences(s->launches.items, match->launches.items, results);
        } else if (!v->is_cut_short && side_stops_before(b, s, v->keys)) {
            results_warn(results, "B was cut short before size %.0f, or was run with fewer sizes.",
                         s->launches.items->size);
            v->is_cut_short = true;
        }
        if (!VECTOR_PUSH(&v->pairings, error, (Pairing){.series = {s, match}}))
            return false;
    }
    for (const Series *s = b->series.items; s < b->series.items + b->series.count; s++)
        if (!s->is_matched && !VECTOR_PUSH(&v->pairings, error, (Pairing){.series = {NULL, s}}))
            return false;
    return matched > 0 ||
           FAIL_INPUT(error, "%s and %s have no algorithm or mapper at the same size in common",
                      value_text(results->context, "a"), value_text(results->context, "b"));
}

/* `logs` has room for each side's launches. They are of times, so that more is worse. */
static void weigh(Pairing *p, double *logs[2], double *worse, double *better) {
    bool has_medians = true;
    for (int side = 0; side < 2; side++)
        has_medians =
            has_medians && (!p->series[side] || value_find(first_of(p, side)->row, "median_us"));
    p->key = any_of(p)->key ? any_of(p)->key : has_medians ? "median_us" : "rank_mean_us";
    for (int side = 0; side < 2; side++) {
        for (int64_t i = 0; p->series[side] && i < p->series[side]->launches.count; i++) {
            const Reading *reading = first_of(p, side) + i;
            double value = reading->scale * value_number(reading->row, p->key);
            p->is_wrong[side] = p->is_wrong[side] || value_number(reading->row, "valid") == 0;
            if (value >= 0)
                logs[side][p->launches[side]++] = value;
        }
        p->median[side] = summarise(logs[side], p->launches[side]).median;
        for (int i = 0; i < p->launches[side]; i++)
            logs[side][i] = log(fmax(logs[side][i], 1e-30)) * (any_of(p)->is_rate ? -1 : 1);
    }
    bool can_test = p->launches[0] > 0 && p->launches[1] > 0 &&
                    p->launches[0] + p->launches[1] > 2 && !any_of(p)->is_detail;
    *worse = can_test ? chance_of_excess(logs[0], p->launches[0], logs[1], p->launches[1]) : NAN;
    *better = can_test ? chance_of_excess(logs[1], p->launches[1], logs[0], p->launches[0]) : NAN;
}

static bool weigh_all(Verdicts *v, Pool *pool, Error *error) {
    int count = (int)v->pairings.count, *order = POOL_ARRAY(pool, int, count);
    double *logs[] = {POOL_ARRAY(pool, double, v->sides[0].runs.count),
                      POOL_ARRAY(pool, double, v->sides[1].runs.count)};
    v->worse = POOL_ARRAY(pool, double, count);
    v->better = POOL_ARRAY(pool, double, count);
    if (!pool_ready(pool, error))
        return false;
    for (int i = 0; i < count; i++)
        weigh(&v->pairings.items[i], logs, &v->worse[i], &v->better[i]);
    return correct_chances(v->worse, count, order, error) &&
           correct_chances(v->better, count, order, error);
}

static bool has_intervals(const Pairing *p) {
    return p->series[0] && p->series[1] && strcmp(p->key, "median_us") == 0 &&
           !isnan(value_number(first_of(p, 0)->row, "ci_low_us") +
                  value_number(first_of(p, 1)->row, "ci_low_us"));
}

static const char *verdict_of(const Verdicts *v, int index, double ratio) {
    const Pairing *p = &v->pairings.items[index];
    if (!p->series[1] || p->is_wrong[1] || !p->series[0] || isnan(ratio))
        return !p->series[1]    ? "only in A"
               : p->is_wrong[1] ? "wrong data"
               : !p->series[0]  ? "only in B"
                                : "not timed";
    const Value *a = first_of(p, 0)->row, *b = first_of(p, 1)->row;
    double cost = any_of(p)->is_rate ? 1 / ratio : ratio;
    bool is_noise =
        !isnan(v->worse[index])
            ? (cost > 1 ? v->worse : v->better)[index] > FALSE_ALARMS
            : has_intervals(p) &&
                  intervals_meet(value_number(a, "ci_low_us"), value_number(a, "ci_high_us"),
                                 value_number(b, "ci_low_us"), value_number(b, "ci_high_us"));
    return is_noise                        ? "same"
           : cost > 1 + v->threshold       ? "slower"
           : cost < 1 / (1 + v->threshold) ? "faster"
                                           : "same";
}

/* Returns whether it fails the gate. */
static bool add_row(const Verdicts *v, int index, Results *results) {
    const Pairing *p = &v->pairings.items[index];
    const Reading *any = any_of(p);
    double ratio = p->median[0] == p->median[1] ? 1 : p->median[1] / p->median[0];
    const char *verdict = verdict_of(v, index, ratio), *absent = "that run has no such figure";
    bool is_weak = isnan(v->worse[index]) && !isnan(ratio) && !any->is_detail;
    Value *row = put_object(results->rows, NULL);
    put_size(row, "size", (int64_t)fmin(any->size, 0x1p62));
    put_text(row, "case", series_name(p->series[!p->series[0]], v->keys).text);
    put_text(row, "figure", p->key);
    for (int side = 0; side < 2; side++)
        if (any->is_rate)
            put_missing(row, side ? "b_us" : "a_us", NULL);
        else
            put_figure(row, side ? "b_us" : "a_us", p->median[side],
                       isnan(p->median[side]) ? absent : NULL);
    put_figure(row, "ratio", ratio, isnan(ratio) ? absent : NULL);
    put_text(row, "verdict", verdict);
    put_bool(row, "has_intervals", has_intervals(p));
    put_optional(row, "a", p->median[0] / any->scale);
    put_optional(row, "b", p->median[1] / any->scale);
    put_text(row, "launches", label_format("%d and %d", p->launches[0], p->launches[1]).text);
    put_optional(row, "chance", fmin(v->worse[index], v->better[index]));
    put_bool(row, "weak", is_weak);
    if (any->is_rate)
        results->columns = PROBE_COLUMNS;
    if (p->is_wrong[0])
        results_warn(results, "A had wrong data, so its times are no fair baseline.");
    if (is_weak)
        results_warn(results,
                     "With one launch a side the verdict is weak, because times vary more between "
                     "launches than within one. Launch each side %d times, into a folder each, and "
                     "compare the folders. The jobs do that.",
                     ADVISED_LAUNCHES);
    if (is_weak && !has_intervals(p))
        results_note(results,
                     "Some rows have no confidence interval, so their noise is unknown, and only "
                     "--threshold decides.%s",
                     strcmp(p->key, "rank_mean_us") == 0
                         ? " Their times are means over ranks, which is all that a log holds."
                         : "");
    return !any->is_detail && (strcmp(verdict, "slower") == 0 || p->is_wrong[1] ||
                               (isnan(p->median[1]) && !isnan(p->median[0])));
}

static bool judge(const Options *options, const Verdicts *v, Results *results, Error *error) {
    int failing = 0;
    bool is_pooled = false;
    for (int i = 0; i < v->pairings.count; i++) {
        failing += add_row(v, i, results);
        is_pooled = is_pooled || !isnan(v->worse[i]);
    }
    put_integer(results->context, "regressions", failing);
    results_note(results, "ratio is B over A. A difference counts if it is over %g%%, and %s.",
                 100 * v->threshold,
                 is_pooled ? "the launches show it beyond chance, allowing for the number of rows"
                           : "the medians' 95% intervals are apart");
    return !option_is_given(options, &FAIL_ON_REGRESSION_FLAG) ||
           (failing == 0 && !v->is_cut_short) ||
           FAIL_RUN(error, "%s regressed or missing%s", count_label(failing, "row").text,
                    v->is_cut_short ? ", and B was cut short" : "");
}

static bool run_compare(Options *options, Results *results, Error *error) {
    char **words = options->operands;
    int count = options->operand_count, split = 0;
    while (split < count && strcmp(words[split], "vs") != 0)
        split++;
    int counts[] = {split < count ? split : 1, split < count ? count - split - 1 : 1};
    if (counts[0] == 0 || counts[1] == 0 || (split == count && count != 2))
        return FAIL_INPUT(error, "compare needs two runs or folders, or 'A... vs B...', as in: %s",
                          COMPARE_COMMAND.example);
    Verdicts v = {.threshold = option_real(options, &THRESHOLD_FLAG)};
    bool ok = true;
    results->columns = TIME_COLUMNS;
    results->appendix = put_list(results->context, "differences");
    for (int side = 0; ok && side < 2; side++) {
        char **paths = side ? words + count - counts[1] : words;
        Label name = counts[side] > 1 ? label_format("%s and %d more", paths[0], counts[side] - 1)
                                      : label_format("%s", paths[0]);
        results_title(results, "%c: %s", "AB"[side], name.text);
        put_text(results->context, side ? "b" : "a", name.text);
        ok = side_read(paths, counts[side], &options->pool, &v.sides[side], error) &&
             runs_spare(&v.sides[side].runs, results->path, error);
    }
    ok = ok && line_up(&v, results, error) && weigh_all(&v, &options->pool, error) &&
         judge(options, &v, results, error);
    side_free(&v.sides[0]);
    side_free(&v.sides[1]);
    free(v.pairings.items);
    return ok;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .usage = "A B | A... vs B... [FLAGS]",
    .summary =
        "Line up two sets of runs, or OSU or IMB logs, and say which differences are beyond noise",
    .example = "topocast compare before/ after/ --fail-on-regression",
    .flags = {&THRESHOLD_FLAG, &FAIL_ON_REGRESSION_FLAG, &OUTPUT_FLAGS},
    .operands = OPERANDS_SOME,
    .run = run_compare,
};
