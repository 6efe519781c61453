#include "bench/baseline/variant.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "base/text.h"
#include "base/units.h"
#include "collectives/operations/operation.h"

#define BY_HOST "by-host"

Variant variant_of(const Catalogue *catalogue, const Builtin *builtin) {
    Variant variant = {
        .catalogue = catalogue, .builtin = builtin, .has_counts = builtin->traits & NEEDS_COUNTS};
    for (int knob = 0; knob < KNOBS; knob++)
        variant.knobs[knob] = builtin->knobs[knob].number;
    return variant;
}

Variant variant_for(Variant variant, const Collective *collective) {
    variant.has_counts =
        variant.builtin->traits & NEEDS_COUNTS ||
        (collective->operation == &REDUCE_SCATTER && collective->count % collective->ranks != 0);
    return variant;
}

bool variant_equals(const Variant *a, const Variant *b) {
    return a->builtin == b->builtin && a->by_host == b->by_host && a->has_counts == b->has_counts &&
           memcmp(a->knobs, b->knobs, sizeof a->knobs) == 0;
}

unsigned variant_traits(const Variant *variant) {
    bool is_cut = variant->builtin->traits & SEGMENTS_ELEMENTS && variant->knobs[KNOB_SEGMENT] > 0;
    return variant->builtin->traits | (is_cut ? COUNTS_ELEMENTS : 0) |
           (variant->by_host ? variant->catalogue->traits_by_host(variant->builtin) : 0);
}

bool is_of_library(const char *name) {
    return strncasecmp(name, BASELINE_PREFIX, strlen(BASELINE_PREFIX)) == 0;
}

Label variant_name(const Variant *variant) {
    Label name = label_format("%s%s", variant->builtin->name, variant->by_host ? ":" BY_HOST : "");
    for (int knob = 0; knob < KNOBS; knob++)
        if (variant_has(variant, knob))
            name = label_format("%s:%s=%s", name.text, KNOB_RANGES[knob].name,
                                size_label(variant->knobs[knob]).text);
    return name;
}

static bool find_builtin(const Catalogue *catalogue, const Operation *operation, const char *name,
                         Variant *variant, Error *error) {
    if (!catalogue)
        return FAIL_INPUT(error, "only under MPICH, MVAPICH and Open MPI is it sure to be run");
    const Builtin *found = NULL;
    Speller speller = {.word = name};
    for (const Builtin *each = NULL; (each = builtin_next(catalogue, operation, each));) {
        speller_offer(&speller, each->name + strlen(BASELINE_PREFIX));
        if (is_same_name(name, each->name + strlen(BASELINE_PREFIX)) ||
            (!found && is_same_name(name, each->own_name)))
            found = each;
    }
    if (!found)
        return FAIL_INPUT(error, "%s has no such algorithm; 'topocast %s --help' lists its own%s",
                          catalogue->flavour->name, operation->name, speller_hint(&speller).text);
    *variant = variant_of(catalogue, found);
    return true;
}

static bool read_setting(char *word, Variant *variant, Error *error) {
    bool can_split = variant->catalogue->traits_by_host(variant->builtin);
    if (can_split && is_same_name(word, BY_HOST))
        return variant->by_host = true;
    const char *key = next_word(&word, "=");
    Label known = {""};
    for (int knob = 0; knob < KNOBS; knob++) {
        const Knob *range = &KNOB_RANGES[knob];
        if (!variant_has(variant, knob))
            continue;
        label_list(&known, label_format("%s=N", range->name).text);
        if (!key || !is_same_name(key, range->name))
            continue;
        int64_t value;
        if (!parse_size(word, &value, error))
            return FAIL_IN(error, "%s", range->name);
        variant->knobs[knob] = (int)value;
        return (value >= range->least && value <= range->most) ||
               (value == 0 && knob == KNOB_SEGMENT) ||
               FAIL_INPUT(error, "%s is from %d to %s", range->name, range->least,
                          size_label(range->most).text);
    }
    if (can_split)
        label_list(&known, BY_HOST);
    return known.text[0] ? FAIL_INPUT(error, "its settings are %s", known.text)
                         : FAIL_INPUT(error, "it has no settings");
}

bool variant_parse(const Catalogue *catalogue, const Operation *operation, const char *name,
                   Variant *variant, Error *error) {
    Label copy = label_format("%s", name);
    char *rest = copy.text + (is_of_library(name) ? strlen(BASELINE_PREFIX) : 0),
         *word = next_word(&rest, ":");
    if (!find_builtin(catalogue, operation, word ? word : "", variant, error))
        return false;
    while ((word = next_word(&rest, ":")))
        if (!read_setting(word, variant, error))
            return false;
    return true;
}

/* In this order: MPICH 4.1 reads a rule's is_non_blocking into its k. */
void variant_add_settings(const Variant *variant, const char *prefix, Settings *settings) {
    const Builtin *builtin = variant->builtin;
    for (int i = 0; i < COUNT_OF(builtin->fixed) && builtin->fixed[i].variable; i++)
        settings_add(settings, prefix, builtin->fixed[i]);
    for (int knob = 0; knob < KNOBS; knob++) {
        Setting setting = builtin->knobs[knob];
        setting.number = variant->knobs[knob];
        if (setting.variable)
            settings_add(settings, prefix, setting);
    }
}

bool variant_has_rule(const Variant *variant) {
    for (int knob = 0; knob < KNOBS; knob++) {
        const Setting *usual = &variant->builtin->knobs[knob];
        if (!usual->parameter && variant->knobs[knob] != usual->number)
            return false;
    }
    return !(variant_traits(variant) & HAS_NO_RULE);
}

Scope variant_scope(const Variant *variant, int ranks, int element) {
    return variant->builtin->scope ? variant->builtin->scope(variant, ranks, element)
                                   : (Scope){.most_size = SIZE_LIMIT};
}

static bool check_needs(unsigned traits, const Collective *collective, HostLayout layout,
                        Error *error) {
    int ranks = collective->ranks;
    const struct {
        unsigned trait;
        bool holds;
        const char *need;
    } needs[] = {
        {NEEDS_COMMUTING | NEEDS_BUILT_IN_OP | IGNORES_ORDER, !collective->is_ordered,
         "an operation that commutes"},
        {NEEDS_POWER_OF_TWO, (ranks & (ranks - 1)) == 0, "a power of two of ranks"},
        {NEEDS_EVEN_RANKS, ranks % 2 == 0, "an even number of ranks"},
        {NEEDS_TWO_RANKS, ranks == 2, "exactly 2 ranks"},
        {NEEDS_HIERARCHY, layout.has_hierarchy, "several hosts, and several ranks on one of them"},
        {NEEDS_BALANCE, layout.is_balanced, "as many ranks on each host"},
        {NEEDS_BLOCKS, layout.is_in_blocks, "consecutive ranks on each host"},
    };
    for (int i = 0; i < COUNT_OF(needs); i++)
        if (traits & needs[i].trait && !needs[i].holds)
            return FAIL_INPUT(error, "it needs %s", needs[i].need);
    return true;
}

bool variant_suits_ranks(const Variant *variant, int ranks) {
    return check_needs(variant_traits(variant), &(Collective){.ranks = ranks},
                       (HostLayout){true, true, true}, &(Error){0});
}

bool variant_applies(const Variant *variant, const Collective *collective, HostLayout layout,
                     Error *error) {
    if (!check_needs(variant_traits(variant), collective, layout, error))
        return false;
    const char *library = variant->catalogue->flavour->name;
    Scope scope = variant_scope(variant, collective->ranks, collective->element);
    int64_t size = collective_size(collective);
    if (vector_length(collective) * collective->element > INT_MAX)
        return FAIL_LIMIT(error, "it takes buffers below 2G");
    if (variant_for(*variant, collective).has_counts && !variant->builtin->number_with_counts)
        return FAIL_LIMIT(error, "it takes only elements that divide evenly among the ranks");
    if (size == 0)
        return FAIL_LIMIT(error, "for no bytes, %s runs no algorithm", library);
    if (scope.least_size > scope.most_size)
        return FAIL_LIMIT(error, "%s runs %s in its place", library, scope.substitute);
    if (size < scope.least_size)
        return FAIL_LIMIT(error, "at sizes below %s, %s runs %s in its place",
                          size_label(scope.least_size).text, library, scope.substitute);
    if (size > scope.most_size)
        return FAIL_LIMIT(error, "at sizes from %s, %s runs %s in its place",
                          size_label(scope.most_size + 1).text, library, scope.substitute);
    return true;
}
