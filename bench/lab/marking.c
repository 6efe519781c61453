#include "bench/lab/marking.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/folder.h"
#include "base/units.h"

enum {
    LABS = 8,
    PLACEMENT_LAB = 4,
    SCHEDULE_LAB = 5,
    PROGRAM_LAB = 7,
    TASK_MARKS = 5,
    PROGRAM_MARKS = 3
};

#define TWO_DECIMALS 0.0051
#define MESSAGE_US (8.0 * (1 << 20) / 100) /* in SCHEDULE_TASK */

typedef struct {
    const Desk *desk;
    const char *platform;
    LabVariant variant;
    PathList files;
    int marks[LABS + 1], possible;
    CharVector remarks;
    Pool pool;
} Script;

/* Gives the marks that the file earns. If they are not all, an ERROR_INPUT says why. */
typedef bool Marker(Script *script, const char *path, const void *task, int *marks, Error *error);

static bool read_number(char *text, double *number) {
    char *slash = strchr(text, '/'), *comma = strchr(text, ',');
    double below = 1;
    if (comma)
        *comma = '.';
    if (slash)
        *slash = '\0';
    bool ok = read_real(trim(text), number) && (!slash || read_real(trim(slash + 1), &below));
    *number = ok ? *number / below : NAN;
    return ok;
}

static bool mark_answer(Script *script, const char *path, const void *task, int *marks,
                        Error *error) {
    const Question *question = task;
    Text text;
    double given = NAN, right;
    int answers = 0;
    bool ok = text_read(path, &text, error), is_number = true;
    for (int i = 0; ok && i < text.count; i++) {
        char *line = strip_comment(text.lines[i], "#"), *sign = strpbrk(line, "=:");
        if (!sign || !sign[1])
            continue;
        *sign = '\0';
        if (strcmp(trim(line), question->id) == 0 && answers++ == 0)
            is_number = read_number(sign + 1, &given);
    }
    text_free(&text);
    if (ok && (answers != 1 || !is_number))
        return FAIL_INPUT(error, answers == 0  ? "not answered"
                                 : answers > 1 ? "answered twice"
                                               : "not a number");
    if (ok && !desk_answer(script->desk, &script->variant, question, &right, error)) {
        error->kind = ERROR_RUN; /* it is no fault of the student's */
        return false;
    }
    *marks = ok && fabs(given - right) <= TWO_DECIMALS;
    return ok && (*marks > 0 || FAIL_INPUT(error, "wrong"));
}

static double item_at(const Value *list, int index) {
    const Value *item = value_first(list);
    for (; item && index > 0; index--)
        item = item->next;
    return value_as_number(item);
}

static bool mark_placement(Script *script, const char *path, const void *task, int *marks,
                           Error *error) {
    (void)task;
    const LabVariant *v = &script->variant;
    SavedRun run;
    if (!desk_run(script->desk, "map " PLACEMENT_TASK " --mapper", path, &script->pool, &run,
                  error))
        return false;
    const Value *row = run.rows->first;
    for (int pin = 0; pin < PINS; pin++)
        if (item_at(value_find(row, "placement"), v->pinned[pin]) != v->placement[v->pinned[pin]])
            return FAIL_INPUT(error, "rank %d is not on host %d", v->pinned[pin],
                              v->placement[v->pinned[pin]]);
    double routed = value_number(row, "routed"), bound = value_number(row, "bound");
    *marks = 1 + 2 * (routed <= 1.5 * bound) + 2 * (routed <= bound);
    return *marks == TASK_MARKS ||
           FAIL_INPUT(error, "its congestion is %g, and %g is possible", routed, bound);
}

static bool mark_schedule(Script *script, const char *path, const void *task, int *marks,
                          Error *error) {
    (void)task;
    SavedRun run;
    if (!desk_run(
            script->desk,
            label_format("plan " SCHEDULE_TASK " --root %d --schedule --algo", script->variant.root)
                .text,
            path, &script->pool, &run, error))
        return false;
    for (const Value *transfer = value_first(value_find(run.rows->first, "schedule")); transfer;
         transfer = transfer->next)
        if (item_at(transfer, 1) == script->variant.quiet)
            return FAIL_INPUT(error, "rank %d sends", script->variant.quiet);
    double times = value_number(run.rows->first, "predicted_us") / MESSAGE_US;
    *marks = 1 + 2 * (times <= 3.1) + 2 * (times <= 2.1);
    return *marks == TASK_MARKS ||
           FAIL_INPUT(error, "it takes %.2f times one message's time", times);
}

static bool mark_program(Script *script, const char *path, const void *task, int *marks,
                         Error *error) {
    const Assignment *assignment = task;
    SavedRun run;
    Label line = label_format("%s --network %s --rate 100mbit -- lab run --repetitions 2 --warm-up "
                              "1 --size 250003 --root %d",
                              script->platform, assignment->network, script->variant.line_root);
    if (!desk_run(script->desk, line.text, path, &script->pool, &run, error))
        return false;
    if (value_number(run.context, "variant") != script->variant.number)
        return FAIL_INPUT(error, "it is not of variant %d", script->variant.number);
    if (value_number(run.rows->first, "transfers") == 0)
        return FAIL_INPUT(error, "it sends no point-to-point message");
    *marks = is_among(assignment->name, value_text(run.rows->first, "shape")) ? PROGRAM_MARKS : 1;
    return *marks == PROGRAM_MARKS ||
           FAIL_INPUT(error, "its data are right, but its messages are not those of %s",
                      assignment->name);
}

/* The file may be in any folder below the student's. */
static bool find_file(Script *script, const char *name, char path[PATH_MAX], Error *error) {
    int found = 0;
    for (int64_t i = 0; i < script->files.count; i++)
        if (strcasecmp(strrchr(script->files.items[i], '/') + 1, name) == 0)
            found += realpath(script->files.items[i], path) != NULL;
    return found == 1 ||
           FAIL_INPUT(error, found ? "several files have this name" : "not handed in");
}

static bool mark(Script *script, int lab, int possible, const char *file, Marker *marker,
                 const void *task, Error *error) {
    char path[PATH_MAX];
    int marks = 0;
    bool is_full =
        find_file(script, file, path, error) && marker(script, path, task, &marks, error);
    script->marks[lab] += marks;
    script->possible += possible;
    if (is_full || error->kind == ERROR_RUN)
        return is_full;
    const char *after_name =
        error->message + (starts_with(error->message, file) ? strlen(file) : 0);
    Label reason = label_format("%s", after_name + strspn(after_name, ": "));
    return chars_print(&script->remarks, error, "%s%s: %s", script->remarks.count > 0 ? "; " : "",
                       marker == mark_answer ? ((const Question *)task)->id : file, reason.text);
}

static bool mark_all(Script *script, Error *error) {
    bool ok = true;
    for (const Question *q = QUESTIONS; ok && q->id; q++)
        ok = mark(script, q->id[0] - '0', 1, "answers.txt", mark_answer, q, error);
    ok = ok &&
         mark(script, PLACEMENT_LAB, TASK_MARKS, "placement.txt", mark_placement, NULL, error) &&
         mark(script, SCHEDULE_LAB, TASK_MARKS, "schedule.json", mark_schedule, NULL, error);
    for (const Assignment *a = ASSIGNMENTS; ok && a->name; a++)
        ok = mark(script, PROGRAM_LAB, PROGRAM_MARKS, label_format("%s.c", a->name).text,
                  mark_program, a, error);
    return ok;
}

static void add_row(const Script *script, const char *student, Results *results) {
    static const char *const keys[LABS + 1] = {NULL,   "lab1", "lab2", "lab3", "lab4",
                                               "lab5", "lab6", "lab7", "lab8"};
    Value *row = put_object(results->rows, NULL);
    int total = 0;
    put_text(row, "student", student);
    put_integer(row, "variant", script->variant.number);
    for (int lab = 1; lab <= LABS; total += script->marks[lab++])
        put_integer(row, keys[lab], script->marks[lab]);
    put_integer(row, "total", total);
    put_integer(row, "out_of", script->possible);
    put_text(row, "remarks", script->remarks.items);
}

/* A folder that cannot be marked at all costs only its own row. */
static bool mark_student(Script script, const char *path, const char *student, const char *key,
                         Results *results, Error *error) {
    bool ok = variant_draw(student, key, &script.variant, error) &&
              folder_list(path, &script.files, &script.pool, error) && mark_all(&script, error);
    if (ok)
        add_row(&script, student, results);
    else if (error->kind != ERROR_RUN)
        results_warn(results, "%s is not marked: %s.", student, error->message);
    free(script.files.items);
    free(script.remarks.items);
    pool_free(&script.pool);
    return ok ? results_checkpoint(results, error) : error->kind != ERROR_RUN;
}

bool marking_run(const char *folder, const char *key, const char *platform, const Desk *desk,
                 Results *results, Error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL_INPUT(error, "%s: cannot open: %s", folder, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name,
                   *path = pool_format(&results->pool, "%s/%s", folder, name);
        if (ok && path && name[0] != '.' && is_folder(path))
            ok = mark_student((Script){desk, platform, .possible = 0}, path, name, key, results,
                              error);
        else if (name[0] != '.' && ok)
            results_note(results, "%s is no folder, and is passed over.", name);
        free(entries[i]);
    }
    free(entries);
    return ok &&
           (value_first(results->rows) ||
            FAIL_INPUT(error, "%s must hold a folder for each student, with that student's name",
                       folder));
}
