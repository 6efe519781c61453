#include "bench/verdicts/differences.h"

#include <string.h>

bool warn_of_side(const Side *side, const char *name, Results *results) {
    bool is_cut_short = false;
    for (const SavedRun *run = side->runs.items; run < side->runs.items + side->runs.count; run++) {
        const char *where = value_text(run->context, "cut_short");
        if (value_number(run->context, "complete") == 0) {
            results_warn(results, "%s was cut short%s%s.", name, *where ? " " : "", where);
            is_cut_short = true;
        }
        if (*value_text(run->context, "passed_over"))
            results_warn(results, "%s: %s.", name, value_text(run->context, "passed_over"));
        if (value_number(run->context, "run") == 2)
            results_warn(results,
                         "%s holds several runs of %s in one log. They are lined up in order, "
                         "the first with the first.",
                         name, run->command);
    }
    return is_cut_short;
}

void warn_of_datatypes(const Side *a, const Side *b, Results *results) {
    const Side *other = a->datatypes_vary ? b : a;
    if (a->datatypes_vary != b->datatypes_vary &&
        !value_find(other->runs.items->context, "datatype"))
        results_warn(results,
                     "%s holds tables of several datatypes, and the other run names none. It is "
                     "lined up with the first.",
                     a->datatypes_vary ? "A" : "B");
}

static Label spelling(const Value *value) {
    return !value || value->kind == VALUE_MISSING ? (Label){"not set"}
           : value->kind == VALUE_TEXT            ? label_format("%s", value->text)
           : value->kind == VALUE_BOOL ? label_format("%s", value->integer ? "yes" : "no")
                                       : label_format("%.12g", value_as_number(value));
}

static void compare_fact(const char *key, const Value *a, const Value *b, Results *results) {
    Label first = spelling(a), second = spelling(b);
    bool are_texts = a && b && a->kind == VALUE_TEXT && b->kind == VALUE_TEXT;
    if ((a && !value_is_scalar(a)) || (b && !value_is_scalar(b)) ||
        strcmp(are_texts ? a->text : first.text, are_texts ? b->text : second.text) == 0)
        return;
    for (const Value *known = value_first(results->appendix); known; known = known->next)
        if (strcmp(value_text(known, "what"), key) == 0)
            return;
    Value *entry = put_object(results->appendix, NULL);
    put_text(entry, "what", key);
    put_text(entry, "a", are_texts ? a->text : first.text);
    put_text(entry, "b", are_texts ? b->text : second.text);
}

/* Only where both runs have it, since a log has little context. */
static void compare_member(const Value *a, const Value *b, const char *key, Results *results) {
    const Value *sides[] = {value_find(a, key), value_find(b, key)};
    if (!sides[0] || !sides[1])
        return;
    compare_fact(key, sides[0], sides[1], results);
    for (int side = 0; side < 2 && sides[side]->kind == VALUE_OBJECT; side++)
        for (const Value *fact = sides[side]->first; fact; fact = fact->next)
            compare_fact(fact->key, value_find(sides[0], fact->key),
                         value_find(sides[1], fact->key), results);
}

void list_differences(const Reading *a, const Reading *b, Results *results) {
    static const char *const facts[] = {"source",         "mpi_library", "version",     "hostlist",
                                        "ranks",          "network",     "routing",     "link_rate",
                                        "datatype",       "op",          "root",        "program",
                                        "oversubscribed", "unbound",     "environment", "overrides",
                                        "timing",         "build"},
                             *const grave[] = {"source", "network", "datatype", "op"};
    const Value *first = a->run->context, *second = b->run->context;
    for (int i = 0; i < COUNT_OF(facts); i++)
        compare_member(first, second, facts[i], results);
    if (strcmp(value_text(a->row, "firmware"), value_text(b->row, "firmware")) != 0)
        compare_member(a->row, b->row, "firmware", results);
    for (int i = 0; i < COUNT_OF(grave); i++) {
        const char *was = value_text(first, grave[i]), *is = value_text(second, grave[i]);
        if (*was && *is && strcmp(was, is) != 0)
            results_warn(results, "The runs differ in %s: %s against %s.", grave[i], was, is);
    }
    const char *syncs[] = {value_text(value_find(first, "timing"), "sync"),
                           value_text(value_find(second, "timing"), "sync")};
    if (strcmp(*syncs[0] ? syncs[0] : "osu", *syncs[1] ? syncs[1] : "osu") != 0)
        results_warn(results, "The runs were timed in different ways. To match another benchmark's "
                              "log, measure with --sync osu.");
    if (ranks_differ(a->row, b->row))
        results_warn(results, "The runs differ in ranks: %.0f against %.0f.",
                     value_number(a->row, "ranks"), value_number(b->row, "ranks"));
}
