/* emulate: runs a measuring command on a cluster of network namespaces with shaped links. */
#include "bench/cluster/emulator.h"
#include "bench/commands/command.h"
#include "bench/commands/networks.h"
#include "bench/measure/launch.h"

#define DEFAULT_RATE 100e6

#ifdef MPICH_VERSION
#define BUILT_WITH_MPICH true
#else
#define BUILT_WITH_MPICH false
#endif

/* Finds a slip in the inner command before a cluster is built for it. */
static bool check_inner(char **words, Error *error) {
    static const Flag inherited[] = {FLAG_NETWORK, NETWORK_FLAGS, FLAG_HOST_MAP,
                                     FLAG_RANKS_PER_HOST};
    if (!*words)
        return FAIL_INPUT(error, "emulate needs a command to run, as in: %s",
                          EMULATE_COMMAND.example);
    const Command *command = command_find(*words, error);
    if (!command)
        return false;
    if (!command->uses_mpi)
        return FAIL_INPUT(error, "%s measures nothing; run it without emulate", command->name);
    Options options;
    bool ok = command_parse(command, words + 1, &options, error);
    for (int i = 0; ok && i < COUNT_OF(inherited); i++)
        if (options.value[inherited[i]])
            ok = FAIL_INPUT(error,
                            "%s inherits its network and hosts from emulate; leave out its --%s",
                            command->name, FLAGS[inherited[i]].name);
    options_free(&options);
    return ok;
}

static bool run_emulate(Options *options, Results *results, Error *error) {
    results->is_written = true;
    if (!BUILT_WITH_MPICH)
        return FAIL_INPUT(
            error, "emulate needs MPICH; build with 'make BUILD=build-mpich MPICC=mpicc.mpich'");
    if (launcher_size() > 1)
        return FAIL_INPUT(error, "emulate starts its own ranks; run it without mpiexec or srun");
    Network network = {0};
    Job job = {0};
    bool ok = option_require(options, FLAG_NETWORK, "ring:16", error) &&
              check_inner(options->operands, error) &&
              open_network(options, options->value[FLAG_NETWORK], &network, error);
    network.rate = DEFAULT_RATE;
    ok = ok && option_rate(options, FLAG_RATE, &network.rate, error) &&
         open_job(options, &network, 0, false, &job, error) &&
         (job.ranks > 1 ||
          FAIL_INPUT(error, "a run needs at least 2 ranks, and this network gives it 1")) &&
         emulator_run(&job, options->operands, error);
    job_free(&job);
    network_free(&network);
    return ok;
}

const Command EMULATE_COMMAND = {
    .name = "emulate",
    .usage = "--network NETWORK [FLAGS] -- COMMAND [FLAGS]",
    .summary = "Run a measuring command on an emulated cluster: real ranks, real shaped links",
    .example = "topocast emulate --network ring:16 -- exchange --pattern torus:4x4 --sizes 1M",
    .flags = (const Flag[]){FLAG_NETWORK, FLAG_RATE, FLAG_RANKS, FLAG_RANKS_PER_HOST, NETWORK_FLAGS,
                            FLAG_HELP, FLAG_END},
    .operands = OPERANDS_COMMAND,
    .run = run_emulate,
};
