#include "bench/lab/handout.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/saving.h"
#include "bench/embedded.h"

#define LAB "docs/lab/"
enum { MODEL_PIECES = 8 };

static bool make_folder(const char *path, Error *error) {
    return mkdir(path, 0777) == 0 ||
           FAIL_INPUT(error, "%s: cannot create: %s", path, strerror(errno));
}

/* Frees the text. */
static bool save(const char *folder, const char *name, bool ok, CharVector *text, Error *error) {
    ok = ok && saving_text(label_format("%s/%s", folder, name).text, text->items, error);
    free(text->items);
    return ok;
}

/* The pages and skeletons are complete as they stand, and get the variant's values in these places.
 */
static bool save_adapted(const LabVariant *variant, const char *source, const char *task,
                         const char *folder, const char *name, Error *error) {
    const struct {
        const char *general;
        Label own;
    } places[] = {{"VARIANT = 0;", label_format("VARIANT = %d;", variant->number)},
                  {"--root 0 --algo work/", label_format("--root %d --algo work/", variant->root)},
                  {"Your task goes here.", label_format("%s", task)}};
    CharVector text = {0};
    bool ok = chars_append(&text, "", 0, error);
    while (ok && *source) {
        int i = 0;
        while (i < COUNT_OF(places) &&
               strncmp(source, places[i].general, strlen(places[i].general)) != 0)
            i++;
        ok = i < COUNT_OF(places) ? chars_print(&text, error, "%s", places[i].own.text)
                                  : chars_append(&text, source, 1, error);
        source += i < COUNT_OF(places) ? strlen(places[i].general) : 1;
    }
    return save(folder, name, ok, &text, error);
}

/* With no desk, the answers are left blank. */
static bool save_questions(const LabVariant *v, const Desk *desk, const char *folder,
                           Error *error) {
    CharVector text = {0};
    bool ok = chars_print(
        &text, error,
        "# Variant %d. Write each answer after its =, as a fraction or to two decimals.\n",
        v->number);
    for (const Question *q = QUESTIONS; ok && q->id; q++) {
        double answer = 0;
        ok = (!desk || desk_answer(desk, v, q, &answer, error)) &&
             chars_print(&text, error, "\n# %s\n%s = %s\n", variant_fill(v, q->text).text, q->id,
                         desk ? label_format("%.6g", answer).text : "");
    }
    return save(folder, "answers.txt", ok, &text, error);
}

static bool save_placement(const LabVariant *v, bool is_model, const char *folder, Error *error) {
    CharVector text = {0};
    bool ok = chars_print(&text, error,
                          "# topocast placement 1\n# Your task: rank %d must be on host %d, and "
                          "rank %d on host %d.\n# rank host\n",
                          v->pinned[0], v->placement[v->pinned[0]], v->pinned[1],
                          v->placement[v->pinned[1]]);
    for (int rank = 0; ok && rank < PLACED_RANKS; rank++)
        ok = chars_print(&text, error, "%d %d\n", rank, is_model ? v->placement[rank] : rank);
    return save(folder, "placement.txt", ok, &text, error);
}

/* The model is a pipeline that passes the quiet rank by, and turns back for it at the end. It goes
 * the way round on which that last route is free. */
static bool save_schedule(const LabVariant *v, bool is_model, const char *folder, Error *error) {
    int chain[RING_RANKS],
        count = 0, pieces = is_model ? MODEL_PIECES : 1,
        step = is_model && v->quiet == (v->root + 2) % RING_RANKS ? RING_RANKS - 1 : 1;
    for (int i = 0; i < RING_RANKS; i++) {
        int rank = (v->root + i * step) % RING_RANKS;
        chain[is_model && rank == v->quiet ? RING_RANKS - 1 : count++] = rank;
    }
    CharVector text = {0};
    bool ok = chars_print(&text, error,
                          "{\n  \"task\": \"Rank %d must not send.\",\n  \"format\": 1, \"ranks\": "
                          "%d, \"root\": %d, \"size\": %d,\n  \"schedule\": [",
                          v->quiet, RING_RANKS, v->root, pieces);
    for (int i = 0; ok && i < pieces * (RING_RANKS - 1); i++) {
        int piece = i / (RING_RANKS - 1), hop = i % (RING_RANKS - 1);
        ok = chars_print(&text, error, "%s\n    [%d, %d, %d%s]", i > 0 ? "," : "", piece + hop,
                         chain[hop], chain[hop + 1],
                         is_model ? label_format(", %d, 1", piece).text : "");
    }
    return save(folder, "schedule.json", ok && chars_print(&text, error, "\n  ]\n}\n"), &text,
                error);
}

static bool save_written_work(const LabVariant *variant, const Desk *desk, const char *folder,
                              Error *error) {
    return make_folder(folder, error) && save_questions(variant, desk, folder, error) &&
           save_placement(variant, desk, folder, error) &&
           save_schedule(variant, desk, folder, error);
}

bool handout_write(const LabVariant *variant, const char *folder, Error *error) {
    Label work = label_format("%s/work", folder);
    bool ok = make_folder(folder, error) &&
              make_folder(label_format("%s/recorded", folder).text, error) &&
              save_written_work(variant, NULL, work.text, error);
    for (const EmbeddedFile *file = EMBEDDED_FILES; ok && file->path; file++)
        ok = !starts_with(file->path, LAB) || starts_with(file->path, LAB "skeletons/") ||
             save_adapted(variant, file->text, "", folder, file->path + strlen(LAB), error);
    for (const Assignment *a = ASSIGNMENTS; ok && a->name; a++)
        ok = save_adapted(variant,
                          embedded_text(label_format(LAB "skeletons/%s.c", a->skeleton).text),
                          a->task, work.text, label_format("%s.c", a->name).text, error);
    return ok;
}

bool handout_write_answers(const LabVariant *variant, const Desk *desk, const char *models,
                           const char *folder, Error *error) {
    bool ok = true;
    for (int pass = 0; ok && pass < 2; pass++) { /* the first only finds the files */
        ok = pass == 0 || save_written_work(variant, desk, folder, error);
        for (const Assignment *a = ASSIGNMENTS; ok && a->name; a++) {
            Label name = label_format("%s.c", a->name),
                  path = label_format("%s/%s", models, name.text);
            Text text;
            ok = (text_read(path.text, &text, error) || FAIL_IN(error, "--models")) &&
                 (pass == 0 || save_adapted(variant, text.whole, "", folder, name.text, error));
            text_free(&text);
        }
    }
    return ok;
}
