#include "bench/measure/session.h"

#include <string.h>

#include "base/arithmetic.h"
#include "bench/cluster/emulated.h"
#include "bench/commands/networks.h"
#include "bench/measure/locate.h"
#include "collectives/cost.h"
#include "runtime/agree.h"

enum { REPETITION_LIMIT = 1000000 };

static bool check_rank_count(const Session *session, Error *error) {
    if (session->ranks > 1)
        return true;
    if (launcher_size() > 1)
        return FAIL_INPUT(
            error,
            "the launcher started %d separate jobs of one rank; use the mpiexec of the MPI that "
            "topocast was built with (%s), or srun --mpi=pmi2",
            launcher_size(), TOPOCAST_MPIEXEC);
    return FAIL_INPUT(
        error, "a run needs at least 2 ranks; start it with '%s -n 2', srun, or 'topocast emulate'",
        TOPOCAST_MPIEXEC);
}

static bool read_settings(const Options *options, Session *session, Error *error) {
    session->sizes = (SizeList){3, {8, 4 << 10, 1 << 20}};
    session->row_seconds = 0.2;
    session->list_links = options->value[FLAG_LINKS];
    bool ok =
        option_sizes(options, FLAG_SIZES, &session->sizes, error) &&
        option_int(options, FLAG_REPETITIONS, 1, REPETITION_LIMIT, &session->repetitions, error) &&
        option_duration(options, FLAG_TIME, &session->row_seconds, error) &&
        option_seed(options, &session->seed, error);
    for (int i = 0; ok && i < session->sizes.count; i++)
        session->largest_size = max_int64(session->largest_size, session->sizes.size[i]);
    return ok;
}

bool session_open(const Options *options, Session *session, Error *error) {
    MPI_Comm comm = MPI_COMM_WORLD;
    *session =
        (Session){.comm = comm, .launch = launch_survey(comm), .channel = channel_open(comm)};
    session->clock = clock_create(comm, session->launch.machine);
    MPI_Comm_rank(comm, &session->rank);
    MPI_Comm_size(comm, &session->ranks);
    if (!agree(comm, read_settings(options, session, error) && check_rank_count(session, error),
               error) ||
        !locate_ranks(options, session, error))
        return false;
    session->numa = POOL_ARRAY(&session->job.pool, int, session->ranks);
    if (!agree(comm, pool_ready(&session->job.pool, error), error))
        return false;
    MPI_Allgather(&session->launch.numa, 1, MPI_INT, session->numa, 1, MPI_INT, comm);
    session->model = model_nominal(&session->network);
    if (session->source != SOURCE_EMULATED)
        return true;
    session->model.latency = EMULATED_LATENCY;
    session->model.burst = EMULATED_BURST;
    return agree(comm,
                 session->rank > 0 || counters_open(&session->network, &session->counters, error),
                 error);
}

void session_close(Session *session) {
    counters_close(&session->counters);
    job_free(&session->job);
    network_free(&session->network);
    channel_close(&session->channel);
    clock_free(&session->clock);
    launch_free(&session->launch);
}

bool session_check_memory(const Session *session, int64_t bytes, Error *error) {
    /* The emulator's eager transport may hold a second copy of a message in flight. */
    double own = (double)bytes * (session->source == SOURCE_EMULATED ? 2 : 1), needed;
    MPI_Allreduce(&own, &needed, 1, MPI_DOUBLE, MPI_SUM, session->launch.machine);
    double available = (double)launch_free_memory(), gibibyte = 1 << 30;
    return agree(session->comm,
                 needed <= available ||
                     FAIL_LIMIT(error,
                                "--sizes: %s needs %.1f GiB on the machine of rank %d, which has "
                                "%.1f GiB free; choose a smaller size",
                                size_label(session->largest_size).text, needed / gibibyte,
                                session->rank, available / gibibyte),
                 error);
}

void session_progress(Session *session, int size_index) {
    enum { QUIET_SECONDS = 10 };
    double now = clock_now(&session->clock);
    if (size_index == 0)
        session->last_report = now;
    if (session->rank > 0 || now - session->last_report < QUIET_SECONDS)
        return;
    fprintf(stderr, "topocast: measuring %s, size %d of %d\n",
            size_label(session->sizes.size[size_index]).text, size_index + 1, session->sizes.count);
    session->last_report = now;
}

const char *source_name(Source source) {
    static const char *const names[] = {[SOURCE_HARDWARE] = "hardware",
                                        [SOURCE_HYPOTHETICAL] = "hypothetical",
                                        [SOURCE_EMULATED] = "emulated"};
    return names[source];
}

/* The first line of the library's account of itself, with single blanks. */
static Label library_version(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(version, &(int){0});
    Label label = {""};
    for (int in = 0, out = 0; version[in] && version[in] != '\n' && out < NAME_LIMIT; in++)
        if (!strchr(" \t", version[in]) || (out > 0 && label.text[out - 1] != ' '))
            label.text[out++] = version[in] == '\t' ? ' ' : version[in];
    return label;
}

void session_describe(const Session *session, const char *work, Results *results) {
    describe_job(results, label_format("%s, %s", work, source_name(session->source)).text,
                 &session->job);
    put_text(results->context, "source", source_name(session->source));
    put_text(results->context, "mpi_library", library_version().text);
    put_integer(results->context, "seed", (int64_t)session->seed);
    put_bool(results->context, "oversubscribed", session->launch.oversubscribed);
    if (session->source == SOURCE_HYPOTHETICAL)
        results_note(results,
                     "Hypothetical: loads and bounds are those of %s, but the times are of the "
                     "machines that ran the job. "
                     "'topocast emulate' builds the network.",
                     session->network.name.text);
    if (session->launch.oversubscribed && session->source != SOURCE_EMULATED)
        results_warn(results, "There are more ranks than cores, so waiting ranks yield, and the "
                              "times are not representative.");
}
