#include "bench/cli/command.h"

#include <string.h>

#include "base/saving.h"
#include "base/text.h"

const Flag FORMAT_FLAG = {
    .name = "format",
    .argument = "table|csv|json",
    .type = FLAG_CHOICE,
    .is_incidental = true,
    .help = "how to print the rows",
};
const Flag OUTPUT_FLAG = {
    .name = "output",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .is_incidental = true,
    .help = "save the output, whole or not at all",
};
static const Flag TABLE_FLAG = {
    .name = "table",
    .type = FLAG_SWITCH,
    .is_incidental = true,
    .help = "print the table too, when the rows go to a file",
};
const Flag HELP_FLAG = {
    .name = "help",
    .type = FLAG_SWITCH,
    .help = "show this",
};
const Flag SVG_FLAG = {
    .name = "svg",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "also draw the network, with the last row's loads",
};
const Flag LINKS_FLAG = {
    .name = "links",
    .type = FLAG_SWITCH,
    .help = "list the links; for traffic, the load on each direction",
};
const Flag SEED_FLAG = {
    .name = "seed",
    .argument = "N",
    .type = FLAG_INTEGER,
    .fallback = "1",
    .least = 0,
    .most = INT64_MAX,
    .help = "for all that is random (default 1)",
};
const Flag THRESHOLD_FLAG = {
    .name = "threshold",
    .argument = "PERCENT",
    .type = FLAG_PERCENT,
    .fallback = "5%",
    .help = "the least difference that matters (default 5%)",
};

const Flag OUTPUT_FLAGS = FLAG_GROUP_OF(&FORMAT_FLAG, &OUTPUT_FLAG, &TABLE_FLAG, &HELP_FLAG);

bool command_parse(const Command *command, char **words, Options *options, Error *error) {
    return options_parse(command->name, command->flags, command->operands, words, options, error) &&
           (command->operands != OPERANDS_NONE || options->operand_count == 0 ||
            FAIL_INPUT(error, "'%.60s' belongs to no flag; write, for example: %s",
                       options->operands[0], command->example));
}

void help_entry(FILE *stream, const char *term, const char *meaning) {
    enum { TERM_WIDTH = 24 };
    if (strlen(term) > TERM_WIDTH) {
        fprintf(stream, "  %s\n", term);
        term = "";
    }
    fprintf(stream, "  %-*s  %s\n", TERM_WIDTH, term, meaning);
}

/* A name must not promise another kind of file than it gets. */
static bool check_ending(const Options *options, const Flag *flag, const char *path,
                         const char *wrong, Error *error) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    if (!ending ||
        !(is_among(ending, ".png .jpg .jpeg .gif .pdf .eps .xls .xlsx") || is_among(ending, wrong)))
        return true;
    return FAIL_INPUT(error, "--%s: %s cannot write a %s file; %s", flag->name, options->command,
                      ending,
                      flag == &SVG_FLAG ? "end the name in .svg"
                                        : "save the rows as .csv or .json, and 'topocast report' "
                                          "makes an HTML page of the JSON");
}

bool command_choose_output(const Options *options, Results *results, Error *error) {
    int style = STYLE_TABLE;
    bool is_page = strcmp(options->command, "report") == 0;
    const char *path = option_text(options, &OUTPUT_FLAG),
               *ending = path ? strrchr(path, '.') : NULL;
    if (ending && strcmp(ending, ".csv") == 0)
        style = STYLE_CSV;
    if (ending && strcmp(ending, ".json") == 0)
        style = STYLE_JSON;
    if (option_is_given(options, &FORMAT_FLAG))
        style = option_int(options, &FORMAT_FLAG);
    results->style = (Style)style;
    results->path = path;
    results->svg_path = option_text(options, &SVG_FLAG);
    results->also_table = option_is_given(options, &TABLE_FLAG);
    if (!check_ending(options, &OUTPUT_FLAG, path, is_page ? ".svg" : ".svg .html .htm", error) ||
        !check_ending(options, &SVG_FLAG, results->svg_path, ".html .htm .json .csv", error))
        return false;
    return !results->is_writer ||
           (saving_check(path, error) && saving_check(results->svg_path, error));
}
