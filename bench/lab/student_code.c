#include "bench/lab/student_code.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/spelling.h"
#include "base/text.h"
#include "bench/cluster/child.h"
#include "bench/lab/trace.h"
#include "runtime/agree.h"

enum { SIDES = 4 }; /* up, down, left and right, so that side ^ 1 is the opposite one */

static bool compile(const char *path, CharVector *object, Error *error) {
    if (access(path, F_OK) != 0)
        return fail_missing_file(path, error);
    enum { MOST_WORDS = 32 };
    char compiler[] = "env " TOPOCAST_COMPILER, *start[MOST_WORDS + 1] = {0}, block[4096];
    Label output =
        label_format("%s/topocast-lab-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    int file = mkstemp(output.text), status;
    if (file < 0 || close(file) != 0)
        return FAIL_RUN(error, "cannot create a temporary file: %s", strerror(errno));
    split_words(compiler, " ", start, MOST_WORDS);
    Pool pool = {0};
    char **words =
        words_join(&pool, TRACE_FLAGS,
                   (char *[]){"-O2", "-g", "-Wall", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o",
                              output.text, "-xc", (char *)path, "-xnone", "-lm", NULL});
    words = words ? words_join(&pool, start, words) : NULL;
    bool ok = pool_ready(&pool, error) && child_run(words, &status, error) &&
              (status == 0 || FAIL_INPUT(error, "%s does not compile", path));
    FILE *stream = ok ? fopen(output.text, "rb") : NULL;
    for (size_t length; stream && ok && (length = fread(block, 1, sizeof block, stream)) > 0;)
        ok = chars_append(object, block, (int64_t)length, error);
    if (stream)
        fclose(stream);
    unlink(output.text);
    pool_free(&pool);
    return ok;
}

/* Each rank loads a copy of its own, so that simulated ranks too have their own global variables.
 * The descriptor stays open, or the next copy would get its name and be taken for it. */
static bool load(const CharVector *object, const char *path, StudentCode *code, Error *error) {
    int file = file_of_bytes(object, error);
    if (file < 0)
        return false;
    void *library = dlopen(label_format("/proc/self/fd/%d", file).text, RTLD_NOW);
    if (!library) {
        const char *reason = dlerror();
        return FAIL_INPUT(error, "%s does not link%s", path,
                          reason && strchr(reason, ':') ? strchr(reason, ':') : "");
    }
    const int *variant = dlsym(library, "VARIANT");
    *code = (StudentCode){.variant = variant ? *variant : 0};
    *(void **)&code->broadcast = dlsym(library, "broadcast");
    *(void **)&code->make_grid = dlsym(library, "make_grid");
    *(void **)&code->halo_exchange = dlsym(library, "halo_exchange");
    return code->broadcast || (code->make_grid && code->halo_exchange) ||
           FAIL_INPUT(error,
                      "%s defines neither broadcast, nor make_grid and halo_exchange; start from a "
                      "skeleton of 'topocast lab handout'",
                      path);
}

bool student_code_load(const char *path, MPI_Comm comm, StudentCode *code, Error *error) {
    CharVector object = {0};
    int rank;
    MPI_Comm_rank(comm, &rank);
    bool ok = agree(comm, rank > 0 || compile(path, &object, error), error) &&
              share_bytes(comm, &object, error) &&
              agree(comm, load(&object, path, code, error), error);
    free(object.items);
    return ok;
}

typedef struct {
    const StudentCode *code;
    int size, root;
    MPI_Comm comm; /* the code's own, so that a stray message cannot reach ours */
} Call;

static void run_broadcast(const TimedOperation *timed, char *buffer) {
    const Call *call = timed->context;
    call->code->broadcast(buffer, call->size, call->root, call->comm);
}

static void run_halo(const TimedOperation *timed, char *buffer) {
    const Call *call = timed->context;
    call->code->halo_exchange(buffer, buffer + (int64_t)SIDES * call->size, call->size, call->comm);
}

bool timed_student_broadcast(TimedOperation *timed, const StudentCode *code, int size, int root,
                             MPI_Comm comm, Error *error) {
    Call call = {code, size, root, MPI_COMM_NULL};
    int rank;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_dup(comm, &call.comm);
    timed->context = pool_copy(&timed->pool, &call, 1, sizeof call);
    timed->run = run_broadcast;
    return agree(
        comm,
        pool_ready(&timed->pool, error) &&
            timed_region(timed,
                         (Region){.length = size, .is_given = rank == root, .is_checked = true},
                         error),
        error);
}

static bool check_grid(MPI_Comm grid, const int sides[2], Error *error) {
    int dimensions = 0, found[2] = {0}, periodic[2] = {0}, place[2];
    if (grid != MPI_COMM_NULL) { /* SimGrid has no MPI_Topo_test */
        MPI_Comm_set_errhandler(grid, MPI_ERRORS_RETURN);
        MPI_Cartdim_get(grid, &dimensions);
        MPI_Comm_set_errhandler(grid, MPI_ERRORS_ARE_FATAL);
    }
    if (dimensions == 2)
        MPI_Cart_get(grid, 2, found, periodic, place);
    return (found[0] == sides[0] && found[1] == sides[1] && periodic[0] && periodic[1]) ||
           FAIL_RUN(error,
                    "make_grid must return a Cartesian communicator of %d rows and %d columns, "
                    "periodic in both",
                    sides[0], sides[1]);
}

bool timed_student_halo(TimedOperation *timed, const StudentCode *code, int size,
                        const int sides[2], MPI_Comm comm, Error *error) {
    Call call = {code, size, 0, MPI_COMM_NULL};
    MPI_Comm_dup(comm, &call.comm);
    call.comm = code->make_grid(call.comm, sides[0], sides[1]);
    if (!agree(comm, check_grid(call.comm, sides, error), error))
        return false;
    int rank, neighbours[SIDES];
    MPI_Comm_rank(call.comm, &rank);
    MPI_Cart_shift(call.comm, 0, 1, &neighbours[0], &neighbours[1]);
    MPI_Cart_shift(call.comm, 1, 1, &neighbours[2], &neighbours[3]);
    timed->context = pool_copy(&timed->pool, &call, 1, sizeof call);
    timed->run = run_halo;
    bool ok = pool_ready(&timed->pool, error);
    for (int64_t side = 0; ok && side < SIDES; side++)
        ok = timed_region(timed,
                          (Region){side * size, size, (uint64_t)(SIDES * rank + side),
                                   .is_given = true, .is_checked = true},
                          error) &&
             timed_region(timed,
                          (Region){(SIDES + side) * size, size,
                                   (uint64_t)(SIDES * neighbours[side] + (side ^ 1)),
                                   .is_checked = true},
                          error);
    return agree(comm, ok, error);
}
