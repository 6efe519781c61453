#include "bench/measure/context.h"

#include <string.h>
#include <time.h>

#include "base/text.h"
#include "bench/build.h"
#include "bench/networks.h"
#include "runtime/agree.h"
#include "topo/formats/hostlist.h"

extern char **environ;

static bool starts_with_any(const char *text, const char *const *prefixes) {
    while (*prefixes && strncmp(text, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static void put_tuning_variables(Value *context) {
    static const char *const tuning[] = {"MPIR_CVAR_", "MPICH_", "I_MPI_", "MV2_",   "MVP_",
                                         "OMPI_MCA_",  "UCX_",   "UCC_",   "HCOLL_", "FI_",
                                         "PSM2_",      "PSM3_",  NULL};
    /* What launchers tell their own ranks, which includes addresses and the job's key. */
    static const char *const private[] = {"OMPI_MCA_orte_",
                                          "OMPI_MCA_ess",
                                          "OMPI_MCA_pmix",
                                          "OMPI_MCA_initial_wdir",
                                          "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
                                          "I_MPI_HYDRA_UUID",
                                          NULL};
    Value *variables = put_object(context, "environment");
    for (char **entry = environ; variables && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals && starts_with_any(*entry, tuning) && !starts_with_any(*entry, private))
            put_text(variables,
                     pool_format(variables->pool, "%.*s", (int)(equals - *entry), *entry),
                     equals + 1);
    }
}

static bool put_provenance(const Session *session, Value *context, Error *error) {
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    put_text(context, "date", date);
    put_text(context, "job_id", getenv("SLURM_JOB_ID"));
    put_text(context, "mpi_library", build_mpi_library().text);
    build_describe(put_object(context, "build"));

    CharVector hosts = {0};
    bool ok = !session->platform->has_processors ||
              hostlist_compress(&session->machines.names, &hosts, error);
    put_text(context, "command_line", session->command_line.items);
    put_text(context, "hostlist", hosts.items);

    free(hosts.items);
    put_tuning_variables(context);
    if (session->platform->describe_mpi)
        session->platform->describe_mpi(context);
    return ok;
}

static bool note_platform(const Session *session, Results *results, Error *error) {
    if (!session->platform->caveat)
        return true;
    CharVector note = {0};
    bool ok = session->platform->caveat(&session->network, &note, error);
    if (ok)
        results_note(results, "%s", note.items);
    free(note.items);
    return ok;
}

static void warn_of_launch(const Session *session, Results *results) {
    const Launch *launch = &session->launch;
    put_bool(results->context, "oversubscribed", launch->oversubscribed);
    put_bool(results->context, "unbound", launch->unbound);
    if (session->platform->is_one_machine)
        return;
    if (launch->oversubscribed)
        results_warn(results, "There are more ranks than cores, so waiting ranks yield, and the "
                              "times are not representative.");
    else if (launch->unbound)
        results_warn(results, "Ranks are not bound to cores, so times may wander; give --bind, or "
                              "bind them with the launcher.");
}

static void warn_of_counters(const Session *session, Results *results) {
    if (session->platform->has_real_links)
        put_figure(results->context, "background_bytes_per_s", session->background,
                   session->no_ports.kind ? session->no_ports.message : NULL);
    for (const Event *e = session->events.items; e < session->events.items + session->events.count;
         e++) {
        if (e->failure.kind != ERROR_NONE)
            results_warn(results, "%s is not counted: %s.", e->name, e->failure.message);
    }
}

bool context_put_provenance(const Session *session, Results *results, Error *error) {
    return put_provenance(session, results->context, error) &&
           note_platform(session, results, error);
}

bool context_describe(const Session *session, const char *work, Results *results, Error *error) {
    Pool pool = {0};
    bool first = session->rank == 0;
    Label *bindings = POOL_ARRAY(&pool, Label, first ? session->ranks : 0);
    if (!agree(session->comm, pool_ready(&pool, error), error)) {
        pool_free(&pool);
        return false;
    }
    MPI_Gather(&session->launch.binding.list, sizeof(Label), MPI_BYTE, bindings, sizeof(Label),
               MPI_BYTE, 0, session->comm);
    bool ok = true;
    if (first) {
        describe_job(results, label_format("%s, %s", work, session->platform->name).text,
                     &session->job);
        put_text(results->context, "source", session->platform->name);
        method_describe(&session->method, results->context);
        ok = context_put_provenance(session, results, error);
        Value *list = put_list(results->context, "bindings");
        for (int rank = 0; session->platform->has_processors && rank < session->ranks; rank++)
            put_text(
                list, NULL,
                label_format("%.120s:%.120s", session->machines.of_rank[rank], bindings[rank].text)
                    .text);
        warn_of_launch(session, results);
        warn_of_counters(session, results);
    }
    pool_free(&pool);
    return agree(session->comm, ok, error);
}

bool context_add_clocks(const Session *session, Results *results, Error *error) {
    const Clock *clock = &session->clock;
    typedef struct {
        int rank;
        ClockLine line;
    } Reading;
    int machines = 0;
    if (clock->is_common)
        return true;
    if (session->rank == 0)
        MPI_Comm_size(clock->leaders, &machines);
    Pool pool = {0};
    Reading *all = POOL_ARRAY(&pool, Reading, machines);
    bool ok = agree(session->comm, pool_ready(&pool, error), error);
    if (ok && clock->leaders != MPI_COMM_NULL)
        MPI_Gather(&(Reading){session->rank, clock->line}, sizeof *all, MPI_BYTE, all, sizeof *all,
                   MPI_BYTE, 0, clock->leaders);
    Value *list = put_list(results->context, "clocks");
    for (int i = 1; ok && i < machines; i++) {
        Value *entry = put_object(list, NULL);
        put_integer(entry, "rank", all[i].rank);
        put_real(entry, "offset_us", -1e6 * all[i].line.offset);
        put_real(entry, "drift_ppm", -1e6 * all[i].line.drift);
        put_real(entry, "error_us", 1e6 * all[i].line.error);
    }
    pool_free(&pool);
    return ok;
}
