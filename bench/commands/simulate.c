/* simulate: runs a measuring command under SimGrid, on the network's own routes. */
#include "bench/cluster/simulator.h"
#include "bench/commands/collectives.h"
#include "bench/commands/nested.h"
#include "bench/commands/program.h"
#include "bench/commands/table.h"
#include "bench/networks.h"
#include "collectives/cost.h"

#define DEFAULT_RATE 10e9

enum { SIMULATED_RANK_LIMIT = 1 << 14 };

static bool run_simulate(Options *options, Results *results, Error *error) {
    results->is_written = true;
    Network network = {0};
    Job job = {0};
    int status;
    bool ok =
        nested_check(&SIMULATE_COMMAND, &PLATFORMS[PLATFORM_SIMULATED], options->operands, error) &&
        simulator_enter(options->words, error) && nested_open(options, 0, &network, &job, error) &&
        (job.ranks <= SIMULATED_RANK_LIMIT ||
         FAIL_LIMIT(error,
                    "simulate holds at most %d ranks, not %d; take a part with --nodes or --ranks",
                    SIMULATED_RANK_LIMIT, job.ranks));
    if (network.rate == 0)
        network.rate = DEFAULT_RATE;
    network.latency = option_is_given(options, &LATENCY_FLAG) ? option_real(options, &LATENCY_FLAG)
                                                              : model_nominal(&network).latency;
    ok = ok && simulator_run(&job, program_run, options->operands, &status, error) &&
         nested_outcome(status, error);
    job_free(&job);
    network_free(&network);
    return ok;
}

const Command SIMULATE_COMMAND = {
    .name = "simulate",
    .usage = "--network NETWORK [FLAGS] -- COMMAND [FLAGS]",
    .summary = "Run a measuring command on a cluster that SimGrid simulates",
    .example =
        "topocast simulate --network torus:32x32 -- bcast --algo binomial,divide,mpi --sizes 64K",
    .flags = {&NETWORK_FLAG, &RATE_FLAG, &LATENCY_FLAG, &RANKS_FLAG, &RANKS_PER_HOST_FLAG,
              &NETWORK_FLAGS, &SEED_FLAG, &HELP_FLAG},
    .operands = OPERANDS_COMMAND,
    .run = run_simulate,
};
