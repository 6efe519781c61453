#include "bench/cluster/emulated_mpi.h"

#include <mpi.h>

#include "bench/cluster/child.h"
#include "bench/cluster/emulated.h"
#include "runtime/flavour.h"

#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40100000
enum { HAS_RANKMAP = true };
#else
enum { HAS_RANKMAP = false };
#endif

/* docs/emulator.md has the measured effect of each. */
static const Override MPICH_OVERRIDES[] = {
    {"MPIR_CVAR_CH4_NETMOD", "ucx"},
    {"UCX_NET_DEVICES", EMULATED_DEVICE},
    {"UCX_TLS", "self,sm,tcp"},
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
    {"UCX_TCP_TX_SEG_SIZE", "64K"}, /* the UCX of its time stalls any pipeline of whole packets */
#endif
    {0},
};

static const Override OPEN_MPI_OVERRIDES[] = {
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader,tcp"},
    {"OMPI_MCA_osc", "^ucx"},
    {"OMPI_MCA_btl_tcp_if_include", EMULATED_DEVICE},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},    /* by these two the shim learns of idle ranks, */
    {"OMPI_MCA_opal_event_include", "epoll"}, /* and of their sockets */
    {0},
};

#define REMOTE_SHELL "/proc/1/exe " EMULATED_LOGIN

/* Version 4 reads the names with OMPI_, and version 5 those with PRTE_. Session files go to each
 * host's own memory. */
static const Override OPEN_MPI_LAUNCHER[] = {
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    {"OMPI_MCA_plm", "rsh"},
    {"OMPI_MCA_plm_rsh_agent", REMOTE_SHELL},
    {"OMPI_MCA_plm_rsh_no_tree_spawn", "1"},
    {"OMPI_MCA_ras", "^slurm,tm,lsf,gridengine"},
    {"OMPI_MCA_oob_tcp_if_include", EMULATED_DEVICE},
    {"OMPI_MCA_orte_keep_fqdn_hostnames", "1"},
    {"OMPI_MCA_orte_tmpdir_base", "/dev/shm"},

    {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    {"OMPI_MCA_reachable", "weighted"}, /* the other asks that routes leave by the named device */
    {"PRTE_MCA_prtereachable", "weighted"},
    {"PRTE_MCA_plm", "ssh"},
    {"PRTE_MCA_plm_ssh_agent", REMOTE_SHELL},
    {"PRTE_MCA_plm_ssh_no_tree_spawn", "1"},
    {"PRTE_MCA_ras", "^slurm,pbs,lsf,gridengine"},
    {"PRTE_MCA_prte_if_include", EMULATED_DEVICE},
    {"PRTE_MCA_prte_keep_fqdn_hostnames", "1"},
    {"PRTE_MCA_prte_tmpdir_base", "/dev/shm"},
    {0},
};

static int host_of(const Wiring *wiring, int rank) {
    return wiring->namespace_of[wiring->job->identity[rank]];
}

/* MPICH's launcher takes each entry of its list for another host, but it does go round the list.
 * Returns how many ranks the list must cover, which is all of them if no shorter one repeats. */
static int period_of(const Wiring *wiring) {
    int ranks = wiring->job->ranks, period = 1;
    while (period < ranks && host_of(wiring, period) >= host_of(wiring, period - 1))
        period++;
    for (int rank = period; rank < ranks; rank++)
        if (host_of(wiring, rank) != host_of(wiring, rank - period))
            return ranks;
    return period;
}

static bool mpich_can_place(const Wiring *wiring) {
    for (int rank = 1, period = period_of(wiring); !HAS_RANKMAP && rank < period; rank++)
        if (host_of(wiring, rank) < host_of(wiring, rank - 1))
            return false;
    return true;
}

static char *joined(Pool *pool, const char *list, const char *item) {
    return pool_format(pool, "%s%s%s", list ? list : "", list ? "," : "", item);
}

/* The launcher and its proxies stay outside the network, and reach the ranks by pipes. */
static char **mpich_words(const Wiring *wiring, Pool *pool) {
    char *hosts = NULL, *map = NULL;
    for (int host = 0; HAS_RANKMAP && host < job_hosts(wiring->job); host++)
        hosts = joined(pool, hosts, emulated_address(host).text);
    for (int rank = 0; HAS_RANKMAP && rank < wiring->job->ranks; rank++)
        map = joined(pool, map, label_format("%d", host_of(wiring, rank)).text);
    for (int first = 0, end = 0, period = period_of(wiring); !HAS_RANKMAP && first < period;
         first = end) {
        while (end < period && host_of(wiring, end) == host_of(wiring, first))
            end++;
        Label address = emulated_address(host_of(wiring, first));
        hosts = joined(pool, hosts, label_format("%.20s:%d", address.text, end - first).text);
    }
    return words_join(pool, (char *[]){"-launcher", "fork", "-hosts", hosts, NULL},
                      (char *[]){map ? "-rankmap" : NULL, map, NULL});
}

static char **open_mpi_words(const Wiring *wiring, Pool *pool) {
    (void)wiring;
    char *file = pool_format(pool, "%s", emulated_file_path(EMULATED_HOST_FILE).text);
    return words_join(pool, (char *[]){"--hostfile", file, "--map-by", "seq", NULL},
                      (char *[]){"--bind-to", "none", NULL});
}

static const EmulatedMpi EMULATED_MPIS[FLAVOURS] = {
    [FLAVOUR_MPICH] = {.overrides = MPICH_OVERRIDES,
                       .launcher_settings = (const Override[]){{0}},
                       .words = mpich_words,
                       .can_place = mpich_can_place},
    [FLAVOUR_OPEN_MPI] = {.overrides = OPEN_MPI_OVERRIDES,
                          .launcher_settings = OPEN_MPI_LAUNCHER,
                          .starts_on_a_host = true,
                          .words = open_mpi_words},
};

const EmulatedMpi *emulated_mpi(void) {
    const MpiFlavour *flavour = flavour_in_use();
    return flavour ? &EMULATED_MPIS[flavour - MPI_FLAVOURS] : NULL;
}

void emulated_mpi_describe(Value *context) {
    Value *overrides = put_object(context, "overrides");
    for (const Override *override = emulated_mpi()->overrides; override->name; override++)
        put_text(overrides, override->name, override->value);
}
