/* MPICH's collective selection: nested objects whose keys are tests, tried in order. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "bench/tuning/exports.h"

#ifdef HAVE_JANSSON
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

#define BCAST_KEY "collective=bcast"

/* A library holds several selections. The one that names MPIR's algorithms is for all devices. */
static json_t *find_selection(const char *bytes, size_t length) {
    const char *end = bytes + length;
    for (const char *at = bytes;
         (at = memmem(at, (size_t)(end - at), "\"collective=", strlen("\"collective="))); at++) {
        const char *start = at;
        while (start > bytes && start[-1] && strchr(" \t\r\n", start[-1]))
            start--;
        if (start == bytes || start[-1] != '{')
            continue;
        json_t *selection =
            json_loadb(start - 1, (size_t)(end - start) + 1, JSON_DISABLE_EOF_CHECK, NULL);
        char *bcast = json_dumps(
            json_object_get(json_object_get(selection, BCAST_KEY), "comm_type=intra"), 0);
        bool is_general = bcast && strstr(bcast, "algorithm=MPIR_Bcast_intra_");
        free(bcast);
        if (is_general)
            return selection;
        json_decref(selection);
    }
    return NULL;
}

static json_t *read_selection(const char *path, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        error_set(error, ERROR_INPUT, "%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    size_t length = (size_t)lseek(file, 0, SEEK_END);
    void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    json_t *selection = bytes == MAP_FAILED ? NULL : find_selection(bytes, length);
    if (bytes != MAP_FAILED)
        munmap(bytes, length);
    if (!selection)
        error_set(error, ERROR_INPUT,
                  "%s holds no selection like MPICH 4's; give --base, with that MPICH's libmpi.so "
                  "or generic.json",
                  path);
    return selection;
}

/* Adds a test for what lies below `end`, which MPICH reads as an int. */
static void add_below(json_t *tests, const char *what, int64_t end, json_t *outcome) {
    json_object_set_new(tests,
                        end > INT_MAX ? label_format("%s=any", what).text
                                      : label_format("%s<=%d", what, (int)end - 1).text,
                        outcome);
}

/* Beneath a test of the message's size, MPICH 4.0 takes "comm_size<N" to include N. This copies a
 * selection with "<=" in those tests, so that it means the same wherever it stands. */
static json_t *copy_for_nesting(json_t *tests) {
    if (!json_is_object(tests))
        return json_incref(tests);
    json_t *copy = json_object(), *outcome;
    const char *test;
    json_object_foreach(tests, test, outcome) {
        const char *limit = starts_with(test, "comm_size<") ? test + strlen("comm_size<") : "";
        if (isdigit((unsigned char)*limit))
            add_below(copy, "comm_size", strtoll(limit, NULL, 10), copy_for_nesting(outcome));
        else
            json_object_set_new(copy, test, copy_for_nesting(outcome));
    }
    return copy;
}

static json_t *select_by_size(const Rule *rules, int count, json_t *usual) {
    json_t *tests = json_object();
    int64_t covered = 0;
    for (const Rule *rule = rules; rule < rules + count && rule->least_size <= INT_MAX;
         covered = rule++->most_size + 1) {
        Label name = label_format("algorithm=MPIR_Bcast_intra_%s",
                                  algorithms_of(OPERATION_BCAST)[rule->algorithm].forced->mpich);
        if (rule->least_size > covered)
            add_below(tests, "avg_msg_size", rule->least_size, json_incref(usual));
        add_below(tests, "avg_msg_size", rule->most_size + 1, json_pack("{s:{}}", name.text));
    }
    if (covered <= INT_MAX)
        add_below(tests, "avg_msg_size", INT64_MAX, json_incref(usual));
    return tests;
}

bool export_mpich(FILE *stream, const Tuning *tuning, const char *base, Error *error) {
    Dl_info library = {.dli_fname = "/proc/self/exe"};
    if (!base)
        dladdr(dlsym(RTLD_NEXT, "PMPI_Init"), &library);
    json_t *selection = read_selection(base ? base : library.dli_fname, error);
    if (!selection)
        return false;
    json_t *bcast = json_object_get(selection, BCAST_KEY),
           *usual = copy_for_nesting(json_object_get(bcast, "comm_type=intra")),
           *tests = json_object();
    for (int first = 0, end, covered = 0; first < tuning->count; first = end) {
        int ranks = tuning->rules[first].least_ranks;
        for (end = first; end < tuning->count && tuning->rules[end].least_ranks == ranks;)
            end++;
        if (ranks > covered)
            add_below(tests, "comm_size", ranks, json_incref(usual));
        add_below(tests, "comm_size", covered = ranks + 1,
                  select_by_size(tuning->rules + first, end - first, usual));
    }
    add_below(tests, "comm_size", INT64_MAX, usual);
    bool ok = (json_object_set_new(bcast, "comm_type=intra", tests) == 0 &&
               json_dumpf(selection, stream, JSON_INDENT(1)) == 0) ||
              FAIL_RUN(error, "cannot write MPICH's selection");
    fputc('\n', stream);
    json_decref(selection);
    return ok;
}
#else
bool export_mpich(FILE *stream, const Tuning *tuning, const char *base, Error *error) {
    (void)stream, (void)tuning, (void)base;
    return FAIL_INPUT(
        error,
        "this needs Jansson, which this build lacks; install libjansson-dev and run make again");
}
#endif
