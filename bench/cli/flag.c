#include "bench/cli/flag.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "base/text.h"

static bool parse_words(const char *text, Pool *pool, WordList *list, Error *error) {
    char *cursor = pool_format(pool, "%s", text);
    if (!cursor)
        return FAIL_RUN(error, "out of memory");
    list->count = 0;
    for (char *word; (word = next_word(&cursor, ","));) {
        if (list->count == WORD_LIST_LIMIT)
            return FAIL_LIMIT(error, "more than the limit of %d items", WORD_LIST_LIMIT);
        list->word[list->count++] = trim(word);
    }
    return list->count > 0 || FAIL_INPUT(error, "the list is empty");
}

static bool parse_choice(const Flag *flag, const char *text, int64_t *position, Error *error) {
    Label choices = label_format("%s", flag->argument);
    char *cursor = choices.text;
    *position = 0;
    for (const char *choice; (choice = next_word(&cursor, "|")); ++*position)
        if (strcasecmp(text, choice) == 0)
            return true;
    return FAIL_INPUT(error, "'%.60s' is not one of %s%s", text, flag->argument,
                      spelling_hint(text, flag->argument).text);
}

static bool parse_factor(const Flag *flag, const char *text, double *factor, Error *error) {
    if (read_real(text, factor) && *factor >= (double)flag->least && *factor <= (double)flag->most)
        return true;
    return FAIL_INPUT(error,
                      "'%.60s' is not a number from %" PRId64 " to %" PRId64 ", such as 0.1 or 10",
                      text, flag->least, flag->most);
}

static bool parse_percent(const char *text, double *share, Error *error) {
    double percent;
    int length = (int)strlen(text);
    if (!read_real(label_format("%.*s", length - (text[length - 1] == '%'), text).text, &percent) ||
        percent < 0 || percent > 100)
        return FAIL_INPUT(error, "'%.60s' is not a percentage, such as 5%%", text);
    *share = percent / 100;
    return true;
}

static bool parse_bounded_size(const Flag *flag, const char *text, int64_t *size, Error *error) {
    if (!parse_size(text, size, error))
        return false;
    if (*size < flag->least)
        return FAIL_INPUT(error, "must be at least %s", size_label(flag->least).text);
    if (flag->most > 0 && *size > flag->most)
        return FAIL_LIMIT(error, "the limit is %s", size_label(flag->most).text);
    return true;
}

static bool parse_by_type(const Flag *flag, const char *text, Pool *pool, FlagValue *value,
                          Error *error) {
    switch (flag->type) {
    case FLAG_WORDS:
        return parse_words(text, pool, &value->words, error);
    case FLAG_CHOICE:
        return parse_choice(flag, text, &value->integer, error);
    case FLAG_INTEGER:
        return parse_integer(text, flag->least, flag->most, &value->integer, error);
    case FLAG_FACTOR:
        return parse_factor(flag, text, &value->real, error);
    case FLAG_PERCENT:
        return parse_percent(text, &value->real, error);
    case FLAG_SIZE:
        return parse_bounded_size(flag, text, &value->integer, error);
    case FLAG_SIZES:
        return parse_size_list(text, &value->sizes, error);
    case FLAG_RATE:
        return parse_rate(text, &value->real, error);
    case FLAG_DURATION:
        return parse_duration(text, &value->real, error);
    case FLAG_SWITCH:
    case FLAG_TEXT:
    case FLAG_GROUP:
        break;
    }
    return true;
}

bool flag_parse(const Flag *flag, const char *text, Pool *pool, FlagValue *value, Error *error) {
    return parse_by_type(flag, text, pool, value, error) || FAIL_IN(error, "--%s", flag->name);
}

FlagValue flag_default(const Flag *flag) {
    FlagValue value = {0};
    if (flag->fallback && flag->type == FLAG_WORDS) { /* it is one word, which needs no pool */
        value.words = (WordList){1, {flag->fallback}};
    } else if (flag->fallback) {
        bool is_of_its_type = parse_by_type(flag, flag->fallback, NULL, &value, &(Error){0});
        assert(is_of_its_type);
        (void)is_of_its_type;
    }
    return value;
}

bool flag_demand(const Flag *flag, const char *example, Error *error) {
    return FAIL_INPUT(error, "--%s is needed, as in --%s %s", flag->name, flag->name, example);
}

Label flag_label(const Flag *flag) {
    return flag->argument ? label_format("--%s %s", flag->name, flag->argument)
                          : label_format("--%s", flag->name);
}

static const Flag *count_down(const Flag *const *list, int *left) {
    for (; *list; list++) {
        const Flag *found = (*list)->type == FLAG_GROUP ? count_down((*list)->members, left)
                            : (*left)-- == 0            ? *list
                                                        : NULL;
        if (found)
            return found;
    }
    return NULL;
}

const Flag *flag_at(const Flag *const *list, int index) {
    return count_down(list, &index);
}
