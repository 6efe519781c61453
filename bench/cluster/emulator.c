#include "bench/cluster/emulator.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/cluster/child.h"
#include "bench/cluster/emulated.h"
#include "bench/cluster/linux.h"
#include "bench/cluster/wiring.h"
#include "topo/pack.h"

enum { HOST_NAME_LIMIT = 64 }; /* the kernel's */

static const struct {
    const char *name, *value;
} VARIABLES[] = {
    {"MPIR_CVAR_NOLOCAL", "1"}, /* the ranks share a machine, but must not share memory */
    {"MPIR_CVAR_CH4_NETMOD", "ucx"}, {"UCX_TLS", "tcp,self"}, {"UCX_NET_DEVICES", EMULATED_DEVICE},
    {"UCX_RNDV_THRESH", "inf"}, /* a rendezvous would queue behind data, and add half to the times
                                 */
    {"UCX_TCP_TX_SEG_SIZE", "64K"},
};

static bool refuse_namespaces(Error *error) {
    Error inner = *error;
    return FAIL_RUN(
        error,
        "emulate needs user namespaces, and they are not allowed here (%s); see docs/emulator.md",
        inner.message);
}

static bool list_hosts(const Wiring *wiring, CharVector *lines, Error *error) {
    const Job *job = wiring->job;
    *error = (Error){0};
    for (int rank = 0; rank < job->ranks; rank++) {
        Label name = network_node_name(job->network, job->identity[rank]);
        if (strlen(name.text) > HOST_NAME_LIMIT || strchr(name.text, '\n'))
            return FAIL_LIMIT(error,
                              "'%s' cannot be a host name, which is one line of at most %d bytes",
                              name.text, HOST_NAME_LIMIT);
        batch_line(lines, error, "%d %s", wiring->namespace_of[job->identity[rank]], name.text);
    }
    return lines->items && error->kind == ERROR_NONE;
}

/* Tells the ranks to come which network this is, and where each of them belongs. */
static bool publish(const Wiring *wiring, Error *error) {
    Pool pool = {0};
    CharVector hosts = {0}, network = {0};
    int file = -1;
    const char *path = getenv("PATH");
    path = pool_format(&pool, "%s:/usr/sbin:/sbin", path ? path : "/usr/bin:/bin");
    bool ok = pool_ready(&pool, error) && list_hosts(wiring, &hosts, error) &&
              network_pack(wiring->job->network, &network, error) &&
              (file = file_of_bytes(&network, error)) >= 0;
    if (ok) {
        for (int unused = EMULATED_NETWORK_FILE;
             unused <= EMULATED_FIRST_NAMESPACE + wiring->node_count; unused++)
            close(unused);
        fcntl(file, F_DUPFD_CLOEXEC, EMULATED_NETWORK_FILE);
        close(file);
        setenv("PATH", path, 1); /* tc is an administrator's tool */
        setenv(EMULATED_HOSTS_VARIABLE, hosts.items, 1);
        for (int i = 0; i < COUNT_OF(VARIABLES); i++)
            setenv(VARIABLES[i].name, VARIABLES[i].value, 1);
    }
    free(hosts.items);
    free(network.items);
    pool_free(&pool);
    return ok;
}

static bool launch(int ranks, char **command, Error *error) {
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return FAIL_RUN(error, "cannot find this program: %s", strerror(errno));
    char *given = getenv("MPIEXEC"), *launcher = given && *given ? given : TOPOCAST_MPIEXEC;
    Label count = label_format("%d", ranks);
    char *prefix[] = {launcher, "-launcher", "fork", "-hosts",       "localhost",
                      "-n",     count.text,  self,   EMULATED_ENTRY, self};
    int length = 0, status = 0;
    while (command[length])
        length++;

    Pool pool = {0};
    char **words = POOL_ARRAY(&pool, char *, COUNT_OF(prefix) + length + 1);
    if (!pool_ready(&pool, error))
        return false;
    memcpy(words, prefix, sizeof prefix);
    memcpy(words + COUNT_OF(prefix), command, (size_t)length * sizeof *words);
    bool ok = child_run(words, &status, error);
    pool_free(&pool);
    if (!ok || status == 0)
        return ok;
    if (status > 2)
        return FAIL_RUN(error, "a rank crashed, or %s is not MPICH's launcher (status %d)",
                        launcher, status);
    *error = (Error){.kind = status == 1 ? ERROR_RUN : ERROR_INPUT};
    return false;
}

/* Process 1 of the sandbox. It has a session of its own, so that Ctrl-C reaches only its parent,
 * which ends everything at once. Its outcome goes back through the pipe. */
static _Noreturn void be_init(const Wiring *wiring, char **command, const sigset_t *signals,
                              int pipe_end) {
    Error error = {0};
    setsid();
    sigprocmask(SIG_SETMASK, signals, NULL);
    if ((sandbox_become_init(&error) || refuse_namespaces(&error)) && publish(wiring, &error) &&
        wiring_build(wiring, &error) && launch(wiring->job->ranks, command, &error))
        error.kind = ERROR_NONE;
    _exit(write(pipe_end, &error, sizeof error) != sizeof error);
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

static bool supervise(const Wiring *wiring, char **command, Error *error) {
    int outcome[2];
    if (pipe(outcome) != 0)
        return FAIL_RUN(error, "cannot create a pipe: %s", strerror(errno));
    fcntl(outcome[0], F_SETFD, FD_CLOEXEC);
    fcntl(outcome[1], F_SETFD, FD_CLOEXEC);
    sigset_t awaited, before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    pid_t init = fork();
    if (init == 0)
        be_init(wiring, command, &before, outcome[1]);
    if (init < 0)
        error_set(error, ERROR_RUN, "cannot start the emulator: %s", strerror(errno));
    close(outcome[1]);
    int interruption = init > 0 ? await(init, &awaited) : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (interruption)
        raise(interruption);
    if (init > 0 && read(outcome[0], error, sizeof *error) != sizeof *error)
        error_set(error, ERROR_RUN, "the emulator was interrupted");
    close(outcome[0]);
    return error->kind == ERROR_NONE;
}

bool emulator_run(const Job *job, char **command, Error *error) {
    Wiring wiring;
    bool ok = wiring_plan(job, &wiring, error) &&
              (sandbox_enter(error) || refuse_namespaces(error)) &&
              supervise(&wiring, command, error);
    wiring_free(&wiring);
    return ok;
}
