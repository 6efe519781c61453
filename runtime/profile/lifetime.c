/* The profiler starts in MPI_Init, and ends in MPI_Finalize or MPI_Abort. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "runtime/profile/intercept.h"
#include "runtime/profile/rival.h"

AnyFunction *intercept_find(const char *name, bool is_nested) {
    AnyFunction *function;
    memcpy(&function, &(void *){dlsym(RTLD_NEXT, name + !is_nested)}, sizeof function);
    return function;
}

/* Either every rank is profiled or none is, since the samples add barriers. A spawned world would
 * write in its parents' records. */
static void begin(void) {
    const char *path = getenv(RECORD_VARIABLE);
    MPI_Comm parent;
    PMPI_Comm_get_parent(&parent);
    if (!path || parent != MPI_COMM_NULL)
        return;
    Error error;
    int is_open = ledger_open(path, &error), are_open, threads;
    if (!is_open)
        fprintf(stderr, "topocast: warning: the program runs unprofiled: %s\n", error.message);
    PMPI_Allreduce(&is_open, &are_open, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (!are_open) {
        ledger.header = NULL;
        return;
    }
    RecordHeader *header = ledger.header;
    uint64_t shared[] = {random_mix((uint64_t)nanoseconds_now() ^ (uint64_t)getpid() << 40),
                         header->samples};
    PMPI_Bcast(shared, 2, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    header->run = shared[0];
    header->samples = shared[1];
    PMPI_Comm_rank(MPI_COMM_WORLD, &header->rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &header->ranks);
    PMPI_Query_thread(&threads);
    ledger.has_threads = threads == MPI_THREAD_MULTIPLE;
    groups_begin();
    stopwatch_calibrate();
    header->state = RANK_RUNNING;
    ledger_flush();
    PMPI_Barrier(MPI_COMM_WORLD);
    calls_begin();
}

#define BEGINNING(arguments)                                                                       \
    rival_refuse();                                                                                \
    if ((code = next arguments) == MPI_SUCCESS) /* NOLINT(bugprone-macro-parentheses) */           \
    begin()

INTERPOSE(Init, (int *argc, char ***argv), (argc, argv), BEGINNING((argc, argv)))
INTERPOSE(Init_thread, (int *argc, char ***argv, int required, int *provided),
          (argc, argv, required, provided), BEGINNING((argc, argv, required, provided)))

static bool end(RankState state) {
    if (!ledger.header || ledger.header->state != RANK_RUNNING)
        return false;
    calls_end();
    ledger.header->state = state;
    ledger_flush();
    return true;
}

/* Once any rank is past this, all the records are whole. */
static void finish(void) {
    if (end(RANK_FINISHED))
        PMPI_Barrier(MPI_COMM_WORLD);
}

/* The launcher is about to kill every process, the watchers too. */
static void have_records_collected(void) {
    const char *path = getenv(RECORD_VARIABLE);
    if (!end(RANK_ABORTED) || !path || kill(ledger.header->watcher, COLLECT_SIGNAL) != 0)
        return;
    for (int tenth = 0; tenth < 10 * COLLECT_SECONDS && access(path, F_OK) == 0; tenth++)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

INTERPOSE(Finalize, (void), (), (finish(), code = next()))
INTERPOSE(Abort, (MPI_Comm comm, int errorcode), (comm, errorcode),
          (have_records_collected(), code = next(comm, errorcode)))

/* MPI's own does nothing. Profilers differ on the further arguments, so those are not read. */
static int mark_region(int level) {
    if (ledger.header && ledger.header->state == RANK_RUNNING)
        calls_enter_region(level < 0 ? 1 : level);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Pcontrol(const int level, ...) {
    return mark_region(level);
}

EXPORTED int PMPI_Pcontrol(const int level, ...) {
    return mark_region(level);
}
