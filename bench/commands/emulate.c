/* emulate: runs a measuring command, or any program, on a cluster of network namespaces with shaped
 * links. */
#include <string.h>

#include "bench/cluster/child.h"
#include "bench/cluster/emulated_mpi.h"
#include "bench/cluster/emulator.h"
#include "bench/commands/background.h"
#include "bench/commands/nested.h"
#include "bench/commands/table.h"
#include "bench/networks.h"
#include "mapping/load.h"
#include "mapping/placement_file.h"
#include "topo/failure.h"

#define DEFAULT_RATE 100e6

static const Flag PLACEMENT_FLAG = {
    .name = "placement",
    .argument = "FILE",
    .type = FLAG_TEXT,
    .help = "start each rank on its host in this placement or machinefile",
};

static const Flag SLOW_FLAG = {
    .name = "slow",
    .argument = "LIST",
    .type = FLAG_TEXT,
    .help = "slow these links A:B, and these hosts' links; the command is not told",
};

static const Flag SLOW_TO_FLAG = {
    .name = "slow-to",
    .argument = "PERCENT",
    .type = FLAG_PERCENT,
    .fallback = "50%",
    .help = "of their rate (default 50%)",
};

static const Flag SLOW_SIDE_FLAG = {
    .name = "slow-side",
    .argument = "both|sending|receiving",
    .type = FLAG_CHOICE,
    .fallback = "both",
    .help = "slow only what those hosts send, or receive",
};

enum { SIDE_BOTH, SIDE_SENDING, SIDE_RECEIVING };

static bool read_health(const Options *options, const Network *network, Pool *pool,
                        const double **health, Error *error) {
    if (!option_is_given(options, &SLOW_FLAG))
        return !(option_is_given(options, &SLOW_TO_FLAG) ||
                 option_is_given(options, &SLOW_SIDE_FLAG)) ||
               flag_demand(&SLOW_FLAG, "leaf0:spine1", error);
    double *shares = POOL_ARRAY(pool, double, network_directions(network)),
           share = option_real(options, &SLOW_TO_FLAG);
    int side = option_int(options, &SLOW_SIDE_FLAG);
    Failure parts = {0};
    bool ok =
        pool_ready(pool, error) &&
        ((share >= 0.001 && share <= 1) || FAIL_INPUT(error, "--slow-to is from 0.1%% to 100%%")) &&
        failure_create(network, &parts, error) &&
        (failure_read(option_text(options, &SLOW_FLAG), network, &parts, error) ||
         FAIL_IN(error, "--slow"));
    for (int d = 0; ok && d < network_directions(network); d++)
        shares[d] =
            parts.link[d / 2] ||
                    (side != SIDE_RECEIVING && parts.node[direction_tail(&network->graph, d)]) ||
                    (side != SIDE_SENDING && parts.node[direction_head(&network->graph, d)])
                ? share
                : 1;
    failure_free(&parts);
    *health = shares;
    return ok;
}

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
    Adversity adversity = {0};
    int status;
    bool ok = (is_foreign ||
               nested_check(&EMULATE_COMMAND, &PLATFORMS[PLATFORM_EMULATED], words, error)) &&
              nested_open(options, DEFAULT_RATE, &network, &job, error) &&
              read_health(options, &network, &pool, &adversity.health, error) &&
              background_load(options, &network, &adversity.flows, error) &&
              move_ranks(option_text(options, &PLACEMENT_FLAG), &job, error);
    double *bytes = POOL_ARRAY(&pool, double, network_directions(&network));
    ok = ok && pool_ready(&pool, error) &&
         emulator_run(&job, &adversity, words, is_foreign, bytes, &status, error);
    if (ok && status != 0 && strcmp(*words, PROFILE_COMMAND.name) == 0)
        exit(status); /* the program's own */
    ok = ok &&
         (status <= 2 ||
          FAIL_RUN(error, "a rank crashed or failed, or the launcher is another MPI's (status %d)",
                   status)) &&
         nested_outcome(status, error);
    if (ok)
        add_row(options, &job, bytes, results);
    free(adversity.flows.items);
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
              &NETWORK_FLAGS, &SEED_FLAG, &SLOW_FLAG, &SLOW_TO_FLAG, &SLOW_SIDE_FLAG,
              &BACKGROUND_FLAGS, &LINKS_FLAG, &OUTPUT_FLAGS},
    .operands = OPERANDS_COMMAND,
    .run = run_emulate,
};
