#include "bench/cli/options.h"
#include "base/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <unistd.h>

static bool find_named(const Options *options, const char *word, Option **option, Error *error) {
    if (strcmp(word, "-h") == 0)
        word = "--help";
    if (strcmp(word, "-o") == 0)
        word = "--output";
    const char *name = word + strspn(word, "-"), *command = options->command;
    size_t length = strcspn(name, "=");
    for (int i = 0; name == word + 2 && i < options->count; i++) {
        *option = &options->items[i];
        if (strlen((*option)->flag->name) == length &&
            strncmp((*option)->flag->name, name, length) == 0)
            return true;
    }
    Label bare = label_format("%.*s", (int)length, name);
    Speller speller = {.word = bare.text};
    for (int i = 0; i < options->count; i++)
        speller_offer(&speller, options->items[i].flag->name);
    int shown = (int)strcspn(word, "=");
    if (speller.nearest.text[0])
        return FAIL_INPUT(error, "%s has no flag '%.*s'; did you mean --%s?", command, shown, word,
                          speller.nearest.text);
    return FAIL_INPUT(error, "%s has no flag '%.*s'; see 'topocast %s --help'", command, shown,
                      word, command);
}

/* Reads the flag at **words and its value, and leaves *words on the last word used. */
static bool take_flag(Option *option, char ***words, Error *error) {
    const Flag *flag = option->flag;
    const char *equals = strchr(**words, '='), *value = equals ? equals + 1 : "";
    if (option->text)
        return FAIL_INPUT(error, "--%s is given twice", flag->name);
    if (equals && !flag->argument)
        return FAIL_INPUT(error, "--%s takes no value", flag->name);
    if (!equals && flag->argument && (*words)[1] && strncmp((*words)[1], "--", 2) != 0)
        value = *++*words;
    if (flag->argument && *value == '\0')
        return FAIL_INPUT(error, "--%s needs a value: --%s %s", flag->name, flag->name,
                          flag->argument);
    option->text = value;
    return true;
}

/* The option for which a bare word stands, or NULL. Before a command, "--" must follow it. */
static Option *bare_network(Options *options, char **word, Operands operands) {
    Option *network = NULL;
    for (Option *option = options->items; option < options->items + options->count; option++)
        network = strcmp(option->flag->name, "network") == 0 && !option->text ? option : network;
    char **end = word;
    for (; *end && strcmp(*end, "--") != 0; end++)
        network = strncmp(*end, "--network", strlen("--network")) == 0 ? NULL : network;
    bool is_file = access(*word, F_OK) == 0,
         is_likely = (isalpha((unsigned char)**word) && strchr(*word, ':')) ||
                     strcmp(*word, "slurm") == 0 || strcmp(*word, "petersen") == 0;
    if (operands == OPERANDS_COMMAND)
        return *end && (is_likely || (is_file && access(*word, X_OK) != 0)) ? network : NULL;
    return operands == OPERANDS_NONE && (is_likely || is_file || word == options->words) ? network
                                                                                         : NULL;
}

static bool take_words(char **words, Operands operands, Options *options, Error *error) {
    for (bool flags_over = false; *words; words++) {
        Option *option;
        if (!flags_over && strcmp(*words, "--") == 0) {
            flags_over = true;
        } else if (flags_over || (*words)[0] != '-' || (*words)[1] == '\0') {
            if (!flags_over && (option = bare_network(options, words, operands))) {
                option->text = *words;
                options->has_bare_network = true;
                continue;
            }
            options->operands[options->operand_count++] = *words;
            flags_over = flags_over || operands == OPERANDS_COMMAND;
        } else if (!find_named(options, *words, &option, error) ||
                   !take_flag(option, &words, error)) {
            return false;
        }
    }
    return true;
}

bool options_parse(const char *command, const Flag *const *allowed, Operands operands, char **words,
                   Options *options, Error *error) {
    *options = (Options){.command = command, .words = words};
    int flags = 0, count = 0;
    while (flag_at(allowed, flags))
        flags++;
    while (words[count])
        count++;
    options->items = POOL_ARRAY(&options->pool, Option, flags);
    options->operands = POOL_ARRAY(&options->pool, char *, count + 1);
    if (!pool_ready(&options->pool, error))
        return false;
    for (; options->count < flags; options->count++)
        options->items[options->count].flag = flag_at(allowed, options->count);
    if (!take_words(words, operands, options, error))
        return false;
    for (Option *option = options->items; option < options->items + flags; option++) {
        const char *text = option->text ? option->text : option->flag->fallback;
        if (text && !flag_parse(option->flag, text, &options->pool, &option->value, error))
            return false;
    }
    return true;
}

void options_free(Options *options) {
    pool_free(&options->pool);
    *options = (Options){0};
}

static const Option *find_given(const Options *options, const Flag *flag) {
    for (int i = 0; i < options->count; i++)
        if (options->items[i].flag == flag && options->items[i].text)
            return &options->items[i];
    return NULL;
}

const Flag *option_given_of(const Options *options, const Flag *group) {
    const Flag *const list[] = {group, NULL}, *flag;
    for (int i = 0; (flag = flag_at(list, i)); i++)
        if (find_given(options, flag))
            break;
    return flag;
}

bool option_is_given(const Options *options, const Flag *flag) {
    return option_given_of(options, flag);
}

bool option_require(const Options *options, const Flag *flag, const char *example, Error *error) {
    return find_given(options, flag) || flag_demand(flag, example, error);
}

const char *option_text(const Options *options, const Flag *flag) {
    const Option *option = find_given(options, flag);
    return option ? option->text : flag->fallback;
}

static FlagValue value_of(const Options *options, const Flag *flag) {
    for (int i = 0; i < options->count; i++)
        if (options->items[i].flag == flag)
            return options->items[i].value;
    return flag_default(flag);
}

int option_int(const Options *options, const Flag *flag) {
    assert(flag->type == FLAG_CHOICE || (flag->type == FLAG_INTEGER && flag->most <= INT32_MAX));
    return (int)value_of(options, flag).integer;
}

int64_t option_int64(const Options *options, const Flag *flag) {
    assert(flag->type == FLAG_INTEGER || flag->type == FLAG_SIZE);
    return value_of(options, flag).integer;
}

double option_real(const Options *options, const Flag *flag) {
    assert(flag->type == FLAG_FACTOR || flag->type == FLAG_PERCENT || flag->type == FLAG_RATE ||
           flag->type == FLAG_DURATION);
    return value_of(options, flag).real;
}

SizeList option_sizes(const Options *options, const Flag *flag) {
    assert(flag->type == FLAG_SIZES);
    return value_of(options, flag).sizes;
}

WordList option_words(const Options *options, const Flag *flag) {
    assert(flag->type == FLAG_WORDS);
    return value_of(options, flag).words;
}

bool option_within(const Options *options, const Flag *flag, int least, int most, int *value,
                   Error *error) {
    const Option *option = find_given(options, flag);
    return !option || parse_int(option->text, least, most, value, error) ||
           FAIL_IN(error, "--%s", flag->name);
}
