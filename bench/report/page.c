#include "bench/report/page.h"

#include <string.h>

#include "base/text.h"
#include "bench/embedded.h"
#include "bench/output/results.h"
#include "bench/report/svg.h"

#define PAGE "bench/report/page/"

/* Longer lists are thinned evenly, which keeps the page of a large cluster small. */
enum { ROW_LIMIT = 12000, PAIR_LIMIT = 40000, SAMPLE_LIMIT = 1000, BINDING_LIMIT = 256 };

static const char *const SCRIPTS[] = {"dom",   "figure",   "table",    "chart",
                                      "links", "network",  "cases",    "findings",
                                      "trend", "verdicts", "sections", "main"};

/* Returns whether any item was dropped. */
static bool put_thinned(Value *parent, const char *key, const Value *list, int64_t limit) {
    int64_t count = 0, index = 0;
    for (const Value *item = value_first(list); item; item = item->next)
        count++;
    Value *kept = put_list(parent, key);
    for (const Value *item = value_first(list); item; item = item->next, index++)
        if (count <= limit || index * limit / count != (index + 1) * limit / count)
            put_value(kept, NULL, item);
    return count > limit;
}

static void put_run(Value *list, const SavedRun *saved) {
    Value *run = put_object(list, NULL), *context = put_object(run, "context"),
          *rows = value_root(list->pool, VALUE_LIST);
    put_text(run, "path", saved->path);
    put_text(run, "command", saved->command);
    bool thinned = false;
    for (const Value *member = saved->context->first; member; member = member->next) {
        if (is_among(member->key, "pairs traffic links"))
            thinned = put_thinned(context, member->key, member, PAIR_LIMIT) || thinned;
        else if (is_among(member->key, "bindings clocks damage"))
            thinned = put_thinned(context, member->key, member, BINDING_LIMIT) || thinned;
        else
            put_value(context, member->key, member);
    }
    for (const Value *row = saved->rows->first; row; row = row->next) {
        Value *kept = put_object(rows, NULL);
        for (const Value *cell = row->first; cell; cell = cell->next) {
            if (strcmp(cell->key, "samples_us") == 0)
                thinned = put_thinned(kept, cell->key, cell, SAMPLE_LIMIT) || thinned;
            else if (value_is_scalar(cell) || is_among(cell->key, "papi shared_links reasons"))
                put_value(kept, cell->key, cell);
        }
    }
    thinned = put_thinned(run, "results", rows, ROW_LIMIT) || thinned;
    put_bool(run, "thinned", thinned);
}

static bool write_data(FILE *stream, const Runs *runs, Pool *pool, Error *error) {
    Value *list = value_root(pool, VALUE_LIST);
    for (int64_t i = 0; list && i < runs->count; i++) {
        put_run(list, &runs->items[i]);
        int number = 0;
        for (const Value *drawing = value_first(value_find(runs->items[i].context, "drawings"));
             drawing; drawing = drawing->next) {
            fprintf(stream, "<template id=\"drawing-%d-%d\">", (int)i, number++);
            if (!svg_write(stream, drawing, NULL, error))
                return false;
            fputs("</template>\n", stream);
        }
    }
    if (pool->failed)
        return FAIL_RUN(error, "out of memory");
    fputs("<script type=\"application/json\" id=\"runs\">", stream);
    write_json_value(stream, list);
    fputs("</script>\n", stream);
    return true;
}

bool page_write(FILE *stream, const Runs *runs, Pool *pool, Error *error) {
    const char *frame = embedded_text(PAGE "page.html"), *style = strstr(frame, "</head>"),
               *script = strstr(frame, "</body>");
    fprintf(stream, "%.*s<style>\n%s</style>\n%.*s", (int)(style - frame), frame,
            embedded_text(PAGE "page.css"), (int)(script - style), style);
    if (!write_data(stream, runs, pool, error))
        return false;
    for (int i = 0; i < COUNT_OF(SCRIPTS); i++)
        fprintf(stream, "<script>\n%s</script>\n",
                embedded_text(label_format(PAGE "%s.js", SCRIPTS[i]).text));
    fputs(script, stream);
    return true;
}
