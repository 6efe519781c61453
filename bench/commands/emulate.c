/* emulate: runs a measuring command, or any program, on a cluster of network namespaces with shaped
 * links. */
#include <string.h>

#include "bench/cluster/child.h"
#include "bench/cluster/emulated_mpi.h"
#include "bench/cluster/emulator.h"
#include "bench/commands/nested.h"
#include "bench/commands/table.h"
#include "bench/networks.h"
#include "mapping/load.h"
#include "mapping/placement_file.h"

#define DEFAULT_RATE 100e6

static const Flag PLACEMENT_FLAG = {
    .name = "placement",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "start each rank on its host in this placement or machinefile",
};

/* The ranks start where the file says, as they would under a launcher that was given it. */
static bool move_ranks(const char *path, Job *job, Error *error) {
    if (!path)
        return true;
    if (job->launched > job->ranks)
        return FAIL_INPUT(
            error, "--placement: some ranks are on failed hosts; give --nodes instead of --fail");
    Job before = *job;
    int *placement = POOL_ARRAY(&before.pool, int, before.ranks);
    *job = (Job){0};
    bool ok = pool_ready(&before.pool, error) && placement_read(path, &before, placement, error) &&
              job_occupy(before.network, before.ranks, placement, job, error);
    job_free(&before);
    return ok;
}

/* A program of the user's reports no congestion itself, so the emulator does. */
static void add_row(const Options *options, const Job *job, const double *bytes, Results *results) {
    const Network *network = job->network;
    int busiest;
    describe_job(results, "Link counters, emulated", job);
    emulated_mpi_describe(results->context);
    Value *row = put_object(results->rows, NULL);
    put_text(row, "program", options->operands[0]);
    put_real(row, "counted_bytes", congestion(network, bytes, &busiest));
    put_text(row, "busiest_link",
             busiest >= 0 ? network_direction_name(network, busiest).text : NULL);
    put_text(row, "source", PLATFORMS[PLATFORM_EMULATED].name);
    if (option_is_given(options, &LINKS_FLAG))
        put_links(row, network, NULL, 0, bytes, 1);
}

static bool run_emulate(Options *options, Results *results, Error *error) {
    char **words = options->operands;
    bool is_foreign = *words && !command_find(*words, &(Command){0}, error) &&
                      (strchr(*words, '/') || child_exists(*words));
    bool counts = option_is_given(options, &LINKS_FLAG) || option_is_given(options, &FORMAT_FLAG) ||
                  option_is_given(options, &OUTPUT_FLAG);
    results->is_written = !counts;
    if (!emulated_mpi())
        return FAIL_INPUT(error, "emulate needs MPICH or Open MPI; build with 'make "
                                 "BUILD=build-mpich MPICC=mpicc.mpich'");
    if (is_foreign && !child_exists(*words))
        return FAIL_INPUT(error, "'%s' is not a program that can be run", *words);
    if (!is_foreign && *words && counts)
        return FAIL_INPUT(
            error,
            "give --links, --format and --output after '%s'; before it they are for other programs",
            *words);
    Network network = {0};
    Job job = {0};
    Pool pool = {0};
    int status;
    bool ok = (is_foreign ||
               nested_check(&EMULATE_COMMAND, &PLATFORMS[PLATFORM_EMULATED], words, error)) &&
              nested_open(options, DEFAULT_RATE, &network, &job, error) &&
              move_ranks(option_text(options, &PLACEMENT_FLAG), &job, error);
    double *bytes = POOL_ARRAY(&pool, double, network_directions(&network));
    ok = ok && pool_ready(&pool, error) &&
         emulator_run(&job, words, is_foreign, bytes, &status, error);
    if (ok && status != 0 && strcmp(*words, PROFILE_COMMAND.name) == 0)
        exit(status); /* the program's own */
    ok = ok && (status <= 2 ||
          FAIL_RUN(error, "a rank crashed or failed, or the launcher is another MPI's (status %d)",
                   status)) &&
         nested_outcome(status, error);
    if (ok)
        add_row(options, &job, bytes, results);
    pool_free(&pool);
    job_free(&job);
    network_free(&network);
    return ok;
}

const Command EMULATE_COMMAND = {
    .name = "emulate",
    .usage = "--network NETWORK [FLAGS] -- COMMAND|PROGRAM [FLAGS]",
    .summary = "Run a measuring command or any MPI program on an emulated cluster of shaped links",
    .example = "topocast emulate --network ring:16 -- exchange --pattern torus:4x4 --sizes 1M",
    .flags = {&NETWORK_FLAG, &RATE_FLAG, &RANKS_FLAG, &RANKS_PER_HOST_FLAG, &PLACEMENT_FLAG,
              &NETWORK_FLAGS, &LINKS_FLAG, &OUTPUT_FLAGS},
    .operands = OPERANDS_COMMAND,
    .run = run_emulate,
};
