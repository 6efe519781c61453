#include "bench/cluster/emulator.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/build.h"
#include "bench/cluster/bystanders.h"
#include "bench/cluster/child.h"
#include "bench/cluster/emulated.h"
#include "bench/cluster/emulated_mpi.h"
#include "bench/cluster/launch.h"
#include "bench/cluster/link_counters.h"
#include "bench/cluster/linux.h"
#include "bench/cluster/read_back.h"
#include "bench/cluster/relay.h"
#include "bench/cluster/wiring.h"

enum { HOST_NAME_LIMIT = 64 }; /* the kernel's */

static bool refuse_namespaces(Error *error) {
    Error inner = *error;
    return FAIL_RUN(
        error,
        "emulate needs user namespaces, and they are not allowed here (%s); see docs/emulator.md",
        inner.message);
}

static bool list_hosts(const Wiring *wiring, CharVector *lines, CharVector *addresses,
                       Error *error) {
    const Job *job = wiring->job;
    *error = (Error){0};
    for (int rank = 0; rank < job->ranks; rank++) {
        Label name = network_node_name(job->network, job->identity[rank]);
        if (strlen(name.text) > HOST_NAME_LIMIT || strchr(name.text, '\n'))
            return FAIL_LIMIT(error,
                              "'%s' cannot be a host name, which is one line of at most %d bytes",
                              name.text, HOST_NAME_LIMIT);
        int host = wiring->namespace_of[job->identity[rank]];
        batch_line(lines, error, "%d %s", host, name.text);
        batch_line(addresses, error, "%s", emulated_address(host).text);
    }
    return lines->items && error->kind == ERROR_NONE;
}

static void impose(const Override *overrides) {
    for (; overrides->name; overrides++)
        setenv(overrides->name, overrides->value, 1);
}

/* Tells the launcher and the ranks to come where each rank belongs. */
static bool publish(const Wiring *wiring, const EmulatedMpi *mpi, Error *error) {
    Pool pool = {0};
    CharVector hosts = {0}, addresses = {0};
    const char *path = getenv("PATH");
    path = pool_format(&pool, "%s:/usr/sbin:/sbin", path ? path : "/usr/bin:/bin");
    bool ok = pool_ready(&pool, error) && list_hosts(wiring, &hosts, &addresses, error) &&
              emulated_keep(file_of_bytes(&addresses, error), EMULATED_HOST_FILE, error);
    if (ok) {
        close(EMULATED_FIRST_NAMESPACE + wiring->node_count); /* the gap ends their list */
        setenv("PATH", path, 1);                              /* tc is an administrator's tool */
        setenv(EMULATED_HOSTS_VARIABLE, hosts.items, 1);
        impose(mpi->overrides);
        impose(mpi->launcher_settings);
    }
    free(hosts.items);
    free(addresses.items);
    pool_free(&pool);
    return ok;
}

/* The ranks get the network as designed, with the routes that the kernel has chosen. */
static bool publish_job(const Wiring *wiring, Error *error) {
    Network network = *wiring->job->network;
    Job job = *wiring->job;
    CharVector bytes = {0};
    job.network = &network;
    bool ok = (!network.is_drawn || routes_read_back(wiring, &network, error)) &&
              job_pack(&job, &bytes, error) &&
              emulated_keep(file_of_bytes(&bytes, error), EMULATED_NETWORK_FILE, error);
    free(bytes.items);
    return ok;
}

/* LD_PRELOAD cannot spell a path with a blank or a colon, so the ranks load the shim through /proc.
 * A preload of the user's is for the ranks too, and not for the launcher or its tools. */
static bool publish_shim(const char *path, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL_RUN(error, "cannot read %s: %s", path, strerror(errno));
    if (!emulated_keep(file, EMULATED_SHIM_FILE, error))
        return false;
    const char *others = getenv("LD_PRELOAD");
    CharVector preload = {0};
    if (!chars_print(&preload, error, "%s:%s", emulated_file_path(EMULATED_SHIM_FILE).text,
                     others ? others : ""))
        return false;
    setenv(EMULATED_SHIM_VARIABLE, preload.items, 1);
    unsetenv("LD_PRELOAD");
    free(preload.items);
    return true;
}

/* What process 1 sends back. The bytes of each direction follow it. */
typedef struct {
    Error error;
    int status;
} Outcome;

typedef struct {
    Wiring wiring;
    const EmulatedMpi *mpi;
    char shim[PATH_MAX];
    char **command; /* of the launcher */
    Relay output;   /* the launcher's */
    int outcome;    /* a file in memory */
    double *bytes;
    size_t length; /* of `bytes`, in bytes */
} Emulation;

static bool compose(const Job *job, char **command, bool is_foreign, Emulation *emulation,
                    Error *error) {
    Pool *pool = &emulation->wiring.pool;
    char *self = POOL_ARRAY(pool, char, PATH_MAX);
    if (self && !build_find_program(self))
        return FAIL_RUN(error, "cannot find this program: %s", strerror(errno));
    if (!build_find_companion(EMULATED_SHIM, emulation->shim))
        return FAIL_RUN(error, "%s " EMULATED_SHIM " beside topocast; run make again",
                        is_foreign ? "other programs need" : "emulate needs");
    char **placing = emulation->mpi->words(&emulation->wiring, pool);
    char **program = words_join(pool,
                                (char *[]){"-n", pool_format(pool, "%d", job->ranks), self,
                                           EMULATED_ENTRY, is_foreign ? NULL : self, NULL},
                                command);
    char **launcher =
        placing ? words_join(pool, (char *[]){launcher_program(), NULL}, placing) : NULL;
    if (launcher && program)
        emulation->command = words_join(pool, launcher, program);
    return pool_ready(pool, error);
}

static bool lies_in_shared_memory(const char *path) {
    const char *rest = strstr(path, "/dev/shm");
    return rest && (rest == path || rest[-1] == '=') && strchr("/", rest[strlen("/dev/shm")]);
}

/* A file there would be missing, or be lost with its host. */
static bool avoids_shared_memory(char **command, Error *error) {
    char folder[PATH_MAX];
    const char *path = getcwd(folder, sizeof folder) ? folder : "";
    while (path && !lies_in_shared_memory(path))
        path = *command++;
    return !path ||
           FAIL_INPUT(error, "%s: each emulated host has its own /dev/shm; use another folder",
                      path);
}

static void warn_of_placement(const Emulation *emulation) {
    if (emulation->mpi->can_place && !emulation->mpi->can_place(&emulation->wiring))
        fputs("topocast: warning: the launcher of MPICH 4.0 cannot say this placement, so the "
              "library takes each run of ranks on a host for another host\n",
              stderr);
}

/* Process 1 of the sandbox. It has a session of its own, so that Ctrl-C reaches only its parent,
 * which ends everything at once. */
static _Noreturn void be_init(const Emulation *emulation, const sigset_t *signals) {
    const Wiring *wiring = &emulation->wiring;
    Outcome outcome = {0};
    Error *error = &outcome.error;
    LinkCounters counters;
    setsid();
    dup2(emulation->output.input, STDOUT_FILENO);
    sigprocmask(SIG_SETMASK, signals, NULL);
    if ((sandbox_become_init(error) || refuse_namespaces(error)) &&
        publish(wiring, emulation->mpi, error) && publish_shim(emulation->shim, error) &&
        wiring_build(wiring, error) && publish_job(wiring, error) &&
        bystanders_start(wiring, error) &&
        (!emulation->mpi->starts_on_a_host || emulated_join(0, error)) &&
        child_run(emulation->command, &outcome.status, error) &&
        link_counters_open(wiring->job->network, &counters, error)) {
        link_counters_collect(&counters, emulation->bytes);
        error->kind = ERROR_NONE;
    }
    _exit(pwrite(emulation->outcome, emulation->bytes, emulation->length, sizeof outcome) < 0 ||
          pwrite(emulation->outcome, &outcome, sizeof outcome, 0) < 0);
}

/* Returns the signal that interrupted the wait, or 0. Either way the sandbox is empty by then. */
static int await(pid_t init, const sigset_t *awaited) {
    for (int signal_number; sigwait(awaited, &signal_number) == 0;) {
        if (signal_number != SIGCHLD)
            kill(init, SIGKILL);
        if (waitpid(init, NULL, signal_number == SIGCHLD ? WNOHANG : 0) != 0)
            return signal_number == SIGCHLD ? 0 : signal_number;
    }
    return 0;
}

static bool supervise(const Emulation *emulation, int *status, Error *error) {
    sigset_t awaited, before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    pid_t init = fork();
    if (init == 0)
        be_init(emulation, &before);
    int failure = errno, interruption = init > 0 ? await(init, &awaited) : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (init < 0)
        return FAIL_RUN(error, "cannot start the emulator: %s", strerror(failure));
    if (interruption)
        raise(interruption);
    Outcome outcome;
    if (pread(emulation->outcome, &outcome, sizeof outcome, 0) != sizeof outcome ||
        pread(emulation->outcome, emulation->bytes, emulation->length, sizeof outcome) < 0)
        return FAIL_RUN(error, "the emulator was interrupted");
    *error = outcome.error;
    *status = outcome.status;
    return error->kind == ERROR_NONE;
}

bool emulator_run(const Job *job, const Adversity *adversity, char **command, bool is_foreign,
                  double *bytes, int *status, Error *error) {
    Emulation emulation = {.mpi = emulated_mpi(),
                           .outcome = -1,
                           .bytes = bytes,
                           .length = (size_t)network_directions(job->network) * sizeof *bytes};
    bool ok = bystanders_check(&adversity->flows, error) &&
              wiring_plan(job, adversity, &emulation.wiring, error) &&
              compose(job, command, is_foreign, &emulation, error) &&
              avoids_shared_memory(emulation.command, error);
    if (ok)
        warn_of_placement(&emulation);
    ok = ok && relay_open(&emulation.output, error) &&
         (sandbox_enter(error) || refuse_namespaces(error)) &&
         (emulation.outcome = memory_file_create(error)) >= 0 &&
         supervise(&emulation, status, error);
    if (emulation.outcome >= 0)
        close(emulation.outcome);
    wiring_free(&emulation.wiring);
    Error writing;
    if (!relay_close(&emulation.output, &writing) && ok && *status == 0) {
        *error = writing;
        return false;
    }
    return ok;
}
