#include "bench/commands/profiles.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

bool is_profile(const char *path) {
    struct stat status;
    Text text = {0};
    bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 text_read(path, &text, &(Error){0}) &&
                 text.whole[strspn(text.whole, BLANKS "\n")] == '{' &&
                 strstr(text.whole, "\"profile\"") && strstr(text.whole, "\"wall_seconds\"");
    text_free(&text);
    return found;
}

static bool draft_traffic(const Value *context, Draft *draft, Error *error) {
    double ranks = value_number(context, "ranks");
    if (!(ranks >= 1))
        return FAIL_INPUT(error, "the profile does not give its ranks");
    if (!draft_size(draft, ranks, 0, 0, error))
        return false;
    for (const Value *arc = value_first(value_find(context, "traffic")); arc; arc = arc->next) {
        double cells[3];
        const Value *cell = value_first(arc);
        for (int i = 0; i < COUNT_OF(cells); i++, cell = cell ? cell->next : NULL)
            cells[i] = value_as_number(cell);
        if (!(cells[0] >= 0 && cells[0] < draft->hosts && cells[1] >= 0 &&
              cells[1] < draft->hosts && cells[2] >= 0))
            return FAIL_INPUT(error,
                              "its traffic is not a list of [from, to, bytes] among %d ranks",
                              draft->hosts);
        if (cells[2] > 0 && !draft_edge(draft, (int)cells[0], (int)cells[1], cells[2], error))
            return false;
    }
    return (draft->edges.count > 0 ||
            FAIL_INPUT(error, "the profile holds no traffic that a placement could change")) &&
           (!(value_number(context, "bytes_between_every_pair") > 0) ||
            draft_note(
                draft, error,
                "Its all-to-all among all ranks is left out, since no placement changes that.")) &&
           (!(value_number(context, "unplaced_bytes") > 0 ||
              value_number(context, "complete") == 0) ||
            draft_note(draft, error, "Some of the program's traffic is missing from it."));
}

bool profile_read_pattern(const char *path, Pattern *pattern, Error *error) {
    Pool pool = {0};
    SavedRun run;
    Draft draft = {.edge_kind = EDGES_ARCS, .counts_bytes = true};
    *pattern = (Pattern){0};
    bool ok = saved_run_read(path, &pool, &run, error) &&
              (draft_traffic(run.context, &draft, error) || FAIL_IN(error, "%s", path));
    pool_free(&pool);
    if (ok)
        return pattern_from_draft(&draft, path, pattern, error);
    draft_free(&draft);
    return false;
}
