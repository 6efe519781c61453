/* lab: hands out the course, runs a student's code, and marks what was handed in. */
#include <string.h>

#include "base/spelling.h"
#include "bench/build.h"
#include "bench/cluster/simulator.h"
#include "bench/commands/lab_run.h"
#include "bench/commands/table.h"
#include "bench/lab/handout.h"
#include "bench/lab/marking.h"

static const Flag KEY_FLAG = {
    .name = "key",
    .argument = "TEXT",
    .type = FLAG_TEXT,
    .fallback = "",
    .help = "the instructor's secret, which is mixed into each variant",
};
static const Flag MODELS_FLAG = {
    .name = "models",
    .argument = "FOLDER",
    .type = FLAG_TEXT,
    .fallback = "docs/lab/answers",
    .help = "for answers: where the model C files are (default docs/lab/answers)",
};
static const Flag ON_FLAG = {
    .name = "on",
    .argument = "simulate|emulate",
    .type = FLAG_CHOICE,
    .help = "for mark: what runs the C files (default: simulate, if built)",
};
static const Flag TIME_LIMIT_FLAG = {
    .name = "time-limit",
    .argument = "TIME",
    .type = FLAG_DURATION,
    .fallback = "30s",
    .help = "for mark: to build and run one file (default 30s)",
};
static const Flag MEMORY_LIMIT_FLAG = {
    .name = "memory-limit",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .fallback = "1G",
    .least = 128 << 20,
    .help = "for mark: of each process (default 1G)",
};

static bool open_desk(const Options *options, Desk *desk, Error *error) {
    return desk_open(option_real(options, &TIME_LIMIT_FLAG),
                     option_int64(options, &MEMORY_LIMIT_FLAG), desk, error);
}

static bool write_files(const Options *options, Results *results, Error *error) {
    const char *name = options->operands[1], *folder = options->operands[2];
    LabVariant variant;
    Desk desk = {0};
    results->is_written = true;
    bool ok =
        variant_draw(name, option_text(options, &KEY_FLAG), &variant, error) &&
        (strlen(folder) < NAME_LIMIT - 32 || FAIL_LIMIT(error, "the folder's path is too long")) &&
        (strcmp(options->operands[0], "handout") == 0
             ? handout_write(&variant, folder, error)
             : open_desk(options, &desk, error) &&
                   handout_write_answers(&variant, &desk, option_text(options, &MODELS_FLAG),
                                         folder, error));
    if (ok)
        fprintf(stderr, "topocast: wrote variant %d, for %s, to %s\n", variant.number, name,
                folder);
    desk_close(&desk);
    return ok;
}

/* A machine that cannot run any program must not give every student a zero. */
static bool mark_folder(const Options *options, Results *results, Error *error) {
    char path[PATH_MAX];
    bool simulates = option_is_given(options, &ON_FLAG)
                         ? option_int(options, &ON_FLAG) == 0
                         : build_find_companion(SIMULATOR_PROGRAM, path);
    const char *platform = simulates ? "simulate" : "emulate";
    Desk desk;
    SavedRun trial;
    bool ok =
        open_desk(options, &desk, error) &&
        (desk_run(&desk,
                  label_format("%s --network ring:2 -- bcast --algo flat --sizes 8 --repetitions 1",
                               platform)
                      .text,
                  NULL, &results->pool, &trial, error) ||
         FAIL_IN(error, "%s does not work here within the limits", platform)) &&
        marking_run(options->operands[1], option_text(options, &KEY_FLAG), platform, &desk, results,
                    error);
    desk_close(&desk);
    return ok;
}

static bool run_file(const Options *options, Results *results, Error *error) {
    return run_student_code(options, options->operands[1], results, error);
}

static const struct {
    const char *name, *operands, *summary;
    int count;
    bool (*run)(const Options *options, Results *results, Error *error);
} ACTIONS[] = {
    {"handout", "NAME FOLDER", "write that student's copy, with no answers in it", 2, write_files},
    {"run", "FILE.c", "build a broadcast or halo exchange, check it and measure it", 1, run_file},
    {"answers", "NAME FOLDER", "write the model answers of that student's variant", 2, write_files},
    {"mark", "FOLDER", "mark the folders in it, each named after its student", 1, mark_folder},
};

static bool needs_mpi(char **words) {
    return words[0] && strcmp(words[0], "run") == 0;
}

static bool run_lab(Options *options, Results *results, Error *error) {
    Speller speller = {.word = options->words[0] ? options->words[0] : ""};
    const Flag *misplaced =
        needs_mpi(options->words) ? NULL : option_given_of(options, &LAB_RUN_FLAGS);
    for (int i = 0; i < COUNT_OF(ACTIONS); i++) {
        speller_offer(&speller, ACTIONS[i].name);
        if (strcmp(speller.word, ACTIONS[i].name) != 0)
            continue;
        if (options->operand_count != 1 + ACTIONS[i].count)
            return FAIL_INPUT(
                error, "write 'topocast lab %s %s', with quotes round anything that has blanks",
                ACTIONS[i].name, ACTIONS[i].operands);
        return (!misplaced || FAIL_INPUT(error, "--%s is for lab run", misplaced->name)) &&
               ACTIONS[i].run(options, results, error);
    }
    return FAIL_INPUT(error, "lab starts with one of %s%s", speller.known.text,
                      speller_hint(&speller).text);
}

static void help_actions(FILE *stream) {
    fputs("\nActions:\n", stream);
    for (int i = 0; i < COUNT_OF(ACTIONS); i++)
        help_entry(stream, label_format("%s %s", ACTIONS[i].name, ACTIONS[i].operands).text,
                   ACTIONS[i].summary);
    fputs("\nMarking runs students' code with your rights, so do it in a container.\n", stream);
}

const Command LAB_COMMAND = {
    .name = "lab",
    .usage = "ACTION ... [FLAGS]",
    .summary = "Hand out the course, run a student's MPI code, and mark submissions",
    .example = "topocast emulate --network linear:12 -- lab run work/flat.c",
    .flags = {&KEY_FLAG, &MODELS_FLAG, &ON_FLAG, &TIME_LIMIT_FLAG, &MEMORY_LIMIT_FLAG,
              &LAB_RUN_FLAGS, &OUTPUT_FLAGS},
    .operands = OPERANDS_SOME,
    .needs_mpi = needs_mpi,
    .run = run_lab,
    .more_help = help_actions,
};
