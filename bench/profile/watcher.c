#include "bench/profile/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/build.h"
#include "bench/cluster/launch.h"
#include "bench/counters/ports.h"
#include "runtime/machines.h"

#define LAYER_LIBRARY "libtopocast-preload.so"

typedef struct {
    const Watch *watch;
    char path[PATH_MAX];
    int file;
    HostPorts ports;
    PortKind carrier; /* or PORT_KINDS */
    bool has_collected;
} Watcher;

/* A watcher whose rank is done may remove the folder at any time. */
static bool create_record(Watcher *w, Error *error) {
    RecordHeader header = {RECORD_LAYOUT, getpid(), w->watch->samples,
                           .machine = machine_own_name(), .began = time(NULL)};
    char folder[PATH_MAX];
    w->file = -1;
    for (int attempt = 0; attempt < 10 && w->file < 0; attempt++) {
        mkdir(w->watch->folder, 0777);
        if (realpath(w->watch->folder, folder) &&
            snprintf(w->path, sizeof w->path, "%s/%d-XXXXXX", folder, launcher_rank()) < PATH_MAX)
            w->file = mkstemp(w->path);
    }
    return (w->file >= 0 && fcntl(w->file, F_SETFD, FD_CLOEXEC) == 0 &&
            write(w->file, &header, sizeof header) == sizeof header) ||
           FAIL_RUN(error, "cannot write in %s: %s", w->watch->folder, strerror(errno));
}

static bool preload(const char *name, Error *error) {
    char path[PATH_MAX];
    const char *others = getenv("LD_PRELOAD");
    CharVector list = {0};
    if (!build_find_companion(name, path))
        return FAIL_RUN(error, "profile needs %s beside topocast; run make again", name);
    if (strpbrk(path, " :"))
        return FAIL_INPUT(
            error, "LD_PRELOAD cannot spell %s; install topocast on a path with no blank or colon",
            path);
    if (!chars_print(&list, error, "%s:%s", path, others ? others : ""))
        return false;
    setenv("LD_PRELOAD", list.items, 1);
    free(list.items);
    return true;
}

/* Only the child's environment changes, since collecting may start programs of its own. */
static _Noreturn void become_program(const Watcher *w, const sigset_t *signals) {
    Error error;
    const Watch *watch = w->watch;
    sigprocmask(SIG_SETMASK, signals, NULL);
    setenv(RECORD_VARIABLE, w->path, 1);
    if (watch->tuning)
        setenv("TOPOCAST_TUNING", watch->tuning, 1);
    if ((watch->tuning && !preload(LAYER_LIBRARY, &error)) || !preload(PROFILER_LIBRARY, &error))
        fprintf(stderr, "topocast: warning: the program runs unprofiled: %s\n", error.message);
    execvp(watch->program[0], watch->program);
    fprintf(stderr, "topocast: cannot run %s: %s\n", watch->program[0], strerror(errno));
    _exit(127);
}

static void open_ports(Watcher *w) {
    Error unused;
    if (!w->watch->counts_ports || !ports_open(&w->ports, &unused) ||
        !ports_expected_kind(&w->ports, &w->carrier, &unused) ||
        !ports_collect(&w->ports, &(PortTraffic){0}, &unused))
        w->carrier = PORT_KINDS;
}

static void count_ports(Watcher *w) {
    PortTraffic moved;
    double sent = w->carrier < PORT_KINDS && ports_collect(&w->ports, &moved, &(Error){0})
                      ? moved.bytes[w->carrier][PORT_SENT]
                      : -1;
    if (pwrite(w->file, &sent, sizeof sent, offsetof(RecordHeader, counted_sent)) > 0 &&
        pwrite(w->file, &(bool){true}, sizeof(bool), offsetof(RecordHeader, is_counted)) > 0)
        fsync(w->file);
}

static void await_collection(const Watcher *w) {
    for (int tenth = 0; tenth < 10 * COLLECT_SECONDS && access(w->path, F_OK) == 0; tenth++)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

/* The first watcher to come does it. */
static void have_collected(Watcher *w, const RecordHeader *header) {
    char claim[2 * PATH_MAX];
    snprintf(claim, sizeof claim, "%s/.%" PRIx64, w->watch->folder, header->run);
    w->has_collected = true;
    if (mkdir(claim, 0700) != 0) {
        await_collection(w);
        return;
    }
    if (access(w->path, F_OK) == 0)
        w->watch->collect(w->watch->context, header->run);
    rmdir(claim);
    rmdir(w->watch->folder);
}

/* A launcher signals the program itself, and a second signal might mean more to it than the first.
 */
static int await_program(Watcher *w, pid_t child, const sigset_t *awaited) {
    for (int number, status;;) {
        RecordHeader header;
        if (sigwait(awaited, &number) != 0)
            continue;
        if (number == SIGCHLD && waitpid(child, &status, WNOHANG) == child)
            return status;
        if (number != SIGCHLD && number != COLLECT_SIGNAL && launcher_size() == 1)
            kill(child, number);
        bool is_ending = number == SIGTERM || number == COLLECT_SIGNAL;
        if (is_ending && !w->has_collected && record_read_header(w->path, &header)) {
            count_ports(w);
            have_collected(w, &header);
        }
    }
}

/* A launcher ends the whole job when one process fails, so that one waits for the profile. */
static void conclude(Watcher *w, int status) {
    RecordHeader header;
    if (w->has_collected || access(w->path, F_OK) != 0)
        return;
    if (!record_read_header(w->path, &header)) {
        unlink(w->path);
        rmdir(w->watch->folder);
        if (launcher_rank() == 0)
            fputs("topocast: warning: there is no profile, because no MPI_Init was seen; the "
                  "program must call it, and link MPI dynamically\n",
                  stderr);
        return;
    }
    count_ports(w);
    if (header.rank == 0 || header.state != RANK_FINISHED)
        have_collected(w, &header);
    else if (status != 0)
        await_collection(w);
}

bool watch_program(const Watch *watch, Error *error) {
    static const int signals[] = {SIGCHLD, COLLECT_SIGNAL, SIGTERM, SIGINT, SIGHUP,
                                  SIGQUIT, SIGUSR1,        SIGUSR2, SIGXCPU};
    Watcher w = {.watch = watch};
    if (!create_record(&w, error))
        return false;
    open_ports(&w);
    sigset_t awaited, before;
    sigemptyset(&awaited);
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&awaited, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    pid_t child = fork();
    if (child == 0)
        become_program(&w, &before);
    if (child < 0)
        return FAIL_RUN(error, "cannot start %s: %s", watch->program[0], strerror(errno));
    int status = await_program(&w, child, &awaited);
    conclude(&w, status);
    fflush(NULL);
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* the program's own core stays */
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
