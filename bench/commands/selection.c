#include "bench/commands/selection.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/spelling.h"
#include "bench/cli/command.h"
#include "bench/measure/elements.h"
#include "collectives/stored.h"

const Flag ALGO_FLAG = {
    .name = "algo",
    .argument = "A,B",
    .type = FLAG_WORDS,
    .fallback = "all",
    .help = "the algorithms below, or all (the default)",
};

static void select_once(Selection *selection, Selected wanted) {
    int i = 0;
    while (i < selection->count &&
           strcmp(selection->items[i].algorithm.name, wanted.algorithm.name) != 0)
        i++;
    if (i == selection->count || wanted.named)
        selection->items[i] = wanted;
    selection->count += i == selection->count;
}

static Selected of_library(const char *name, bool named) {
    return (Selected){{.name = name, .kind = ALGORITHM_LIBRARY}, .named = named};
}

static void select_all(const Operation *operation, bool measuring, Selection *selection) {
    for (const Algorithm *algorithm = operation->algorithms; algorithm->name; algorithm++)
        if (measuring || algorithm->kind == ALGORITHM_SCHEDULE)
            select_once(selection, (Selected){.algorithm = *algorithm});
    const Catalogue *catalogue = catalogue_of(flavour_in_use());
    if (!measuring || !catalogue)
        return;
    Selected best = of_library(BEST_NAME, false);
    best.search = SEARCH_LIBRARY;
    select_once(selection, best);
    for (const Builtin *each = NULL; (each = builtin_next(catalogue, operation, each));) {
        Selected forced = of_library(each->name, false);
        forced.variant = variant_of(catalogue, each);
        select_once(selection, forced);
    }
}

/* A row has the algorithm's short name, unless the user gave it settings. */
static bool select_of_library(const char *word, const Operation *operation, Pool *pool,
                              Selection *selection, Error *error) {
    const Catalogue *catalogue = catalogue_of(flavour_in_use());
    Selected wanted = of_library(BEST_NAME, true);
    if (catalogue && is_same_name(word, BEST_NAME))
        wanted.search = SEARCH_LIBRARY;
    else if (!variant_parse(catalogue, operation, word, &wanted.variant, error))
        return FAIL_IN(error, "--algo %.60s", word);
    else if (strchr(word + strlen(BASELINE_PREFIX), ':'))
        wanted.algorithm.name = pool_format(pool, "%s", variant_name(&wanted.variant).text);
    else
        wanted.algorithm.name = wanted.variant.builtin->name;
    if (!pool_ready(pool, error))
        return false;
    select_once(selection, wanted);
    return true;
}

static bool refuse_word(const char *word, const Operation *operation, Error *error) {
    Speller speller = {.word = word};
    speller_offer_list(&speller, "all," BEST_NAME);
    for (const Algorithm *algorithm = operation->algorithms; algorithm->name; algorithm++)
        speller_offer(&speller, algorithm->name);
    return speller_fail(&speller, "a schedule file", error) || FAIL_IN(error, "--algo");
}

bool select_algorithms(Options *options, const Operation *operation, bool measuring,
                       Selection *selection, Error *error) {
    WordList words = option_words(options, &ALGO_FLAG);
    bool ok = true;
    selection->count = 0;
    for (int i = 0; ok && i < words.count; i++) {
        const char *word = words.word[i];
        const Algorithm *algorithm = algorithm_find(operation, word);
        if (strcasecmp(word, "all") == 0)
            select_all(operation, measuring, selection);
        else if (algorithm)
            select_once(selection, (Selected){*algorithm, .named = true});
        else if (is_of_library(word))
            ok = select_of_library(word, operation, &options->pool, selection, error);
        else if (strcmp(word, "-") == 0 || access(word, F_OK) == 0)
            select_once(selection, (Selected){{.name = word}, .named = true, .is_file = true});
        else
            ok = refuse_word(word, operation, error);
    }
    return ok;
}

bool selected_read(Selected *selected, const Collective *collective, Pool *pool, Error *error) {
    Text text;
    selected->algorithm.build = build_stored;
    if (text_read(selected->algorithm.name, &text, error))
        selected->algorithm.stored = stored_read(&text, collective, pool, error);
    text_free(&text);
    return selected->algorithm.stored;
}

bool selected_fits(const Selected *selected, int64_t size, double seconds, double budget,
                   Error *error) {
    return selected->named || seconds <= budget ||
           FAIL_LIMIT(error, "at %s it would take about %s, which is over --budget",
                      size_label(size).text, duration_label(seconds).text);
}

bool selected_excuse(const Selected *selected, Results *results, Error *error) {
    if (error->kind == ERROR_RUN)
        return FAIL_IN(error, "%s", selected->algorithm.name);
    /* One of the library's own that fails at this size alone still has rows at the others. */
    if (selected->named && !(selected->variant.builtin && error->kind == ERROR_LIMIT))
        return FAIL_IN(error, "--algo %s", selected->algorithm.name);
    (selected->named ? results_warn : results_note)(results, "Left out %s: %s.",
                                                    selected->algorithm.name, error->message);
    return true;
}

/* The library's name for each, and its settings with their usual values. */
static void help_library(FILE *stream, const Operation *operation) {
    const Catalogue *catalogue = catalogue_of(flavour_in_use());
    if (!catalogue)
        return;
    fprintf(stream,
            "\n%s's own, where its version has them; add settings as in mpi:NAME:radix=4:\n",
            catalogue->flavour->name);
    help_entry(stream, BEST_NAME, "the fastest of these, with its best settings, found by timing");
    for (const Builtin *each = NULL; (each = builtin_next(catalogue, operation, each));) {
        Variant usual = variant_of(catalogue, each);
        Label text =
            label_format("%s%s", each->own_name, variant_name(&usual).text + strlen(each->name));
        for (char *colon = text.text; (colon = strchr(colon, ':'));)
            *colon = ' ';
        help_entry(stream, each->name, text.text);
    }
}

void help_operation(FILE *stream, const Operation *operation) {
    fputs("\nAlgorithms:\n", stream);
    for (const Algorithm *algorithm = operation->algorithms; algorithm->name; algorithm++)
        help_entry(stream, algorithm->name, algorithm->summary);
    help_entry(stream, "FILE", "your own schedule, in JSON");
    help_library(stream, operation);
    if (!operation->combines)
        return;
    enum { IN_A_LINE = 6 };
    fputs("\nTypes, also by MPI's names:", stream);
    for (int i = 0; ELEMENT_TYPES[i].name; i++)
        fprintf(stream, "%s%s", i % IN_A_LINE ? " " : "\n  ", ELEMENT_TYPES[i].name);
    fputs("\n\nOperations; all are MPI's but compose, which does not commute:\n ", stream);
    for (const ElementOp *op = ELEMENT_OPS; op->name; op++)
        fprintf(stream, " %s", op->name);
    fputc('\n', stream);
}
