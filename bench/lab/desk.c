#include "bench/lab/desk.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "bench/build.h"

bool desk_open(double seconds, int64_t bytes, Desk *desk, Error *error) {
    *desk = (Desk){0};
    Label folder =
        label_format("%s/topocast-lab-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!build_find_program(desk->program) || !mkdtemp(folder.text))
        return FAIL_RUN(error, "cannot set up a temporary folder: %s", strerror(errno));
    desk->folder = folder;
    desk->log = label_format("%s/log", folder.text);
    desk->results = label_format("%s/results.json", folder.text);
    desk->limits = (ChildLimits){desk->folder.text, desk->log.text, seconds, bytes};
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void desk_close(Desk *desk) {
    if (desk->folder.text[0])
        nftw(desk->folder.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* The compiler's first error, or else our last line. A student's own output may be anything. */
static bool fail_with_log(const Desk *desk, const char *path, int status, Error *error) {
    Label reason =
        label_format(status > 128 ? "it crashed, with signal %d" : "it ended early, with status %d",
                     status % 128);
    FILE *log = fopen(desk->log.text, "r");
    const char *folder_end = path ? strrchr(path, '/') : NULL;
    for (char line[1024]; log && fgets(line, sizeof line, log);) {
        line[strcspn(line, "\n")] = '\0';
        const char *named = folder_end ? strstr(line, path) : NULL,
                   *from = named ? named + (folder_end - path) + 1 : line;
        if (starts_with(line, "topocast: "))
            reason = label_format("%s", named ? from : line + strlen("topocast: "));
        if (named && strstr(line, ": error: ")) {
            reason = label_format("%s", from);
            break;
        }
    }
    if (log)
        fclose(log);
    return FAIL_INPUT(error, "%s", reason.text);
}

bool desk_run(const Desk *desk, const char *line, const char *path, Pool *pool, SavedRun *run,
              Error *error) {
    enum { MOST_WORDS = 32 };
    char *words[MOST_WORDS + 5] = {(char *)desk->program};
    Label copy = label_format("%s", line);
    int count = 1 + split_words(copy.text, " ", words + 1, MOST_WORDS), status;
    if (path)
        words[count++] = (char *)path;
    words[count++] = "--output";
    words[count] = (char *)desk->results.text;
    remove(desk->results.text);
    if (!child_run_limited(words, &desk->limits, &status, error))
        return false;
    if (status < 0)
        return FAIL_INPUT(error, "it was stopped after %s",
                          duration_label(desk->limits.seconds).text);
    return (status == 0 && saved_run_read(desk->results.text, pool, run, error) &&
            run->rows->first) ||
           fail_with_log(desk, path, status, error);
}

bool desk_answer(const Desk *desk, const LabVariant *variant, const Question *question,
                 double *answer, Error *error) {
    Pool pool = {0};
    SavedRun run = {0};
    Desk patient = *desk;
    patient.limits.seconds = 600;
    patient.limits.bytes = (int64_t)4 << 30;
    bool ok =
        desk_run(&patient, variant_fill(variant, question->command).text, NULL, &pool, &run, error);
    *answer = value_number(value_first(run.rows), question->key);
    pool_free(&pool);
    return ok || FAIL_IN(error, "question %s", question->id);
}
