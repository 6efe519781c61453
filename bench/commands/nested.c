#include "bench/commands/nested.h"

#include "bench/cluster/launch.h"
#include "bench/commands/table.h"
#include "bench/measure/setup.h"
#include "bench/networks.h"

const Flag RATE_FLAG = {
    .name = "rate",
    .argument = "RATE",
    .type = FLAG_RATE,
    .help = "of a host's link (emulate: 100mbit; simulate: its own, or 10gbit)",
};

static const Flag INHERITED_FLAGS = FLAG_GROUP_OF(&NETWORK_FLAG, &NETWORK_FLAGS, &HOST_MAP_FLAG,
                                                  &RUN_RANKS_FLAG, &RANKS_PER_HOST_FLAG);

bool nested_check(const Command *outer, const Platform *platform, char **words, Error *error) {

    if (!*words)
        return FAIL_INPUT(error, "%s needs a command to run, as in: %s", outer->name,
                          outer->example);
    Command command;
    if (!command_find(*words, &command, error))
        return false;
    if (command.runs_on_ranks && !platform->has_processors)
        return FAIL_INPUT(error, "%s needs real processes; use emulate", command.name);
    if (!command.runs_on_ranks && !command_uses_mpi(&command, words + 1))
        return FAIL_INPUT(error, "%s measures nothing; run it without %s", command.name,
                          outer->name);
    Options options;
    bool ok = command_parse(&command, words + 1, &options, error);
    const Flag *inherited = option_given_of(&options, &INHERITED_FLAGS);
    if (ok && inherited)
        ok = FAIL_INPUT(error, "%s inherits its network and hosts from %s; leave out its --%s",
                        command.name, outer->name, inherited->name);
    if (ok && !platform->has_processors && option_is_given(&options, &DRY_RUN_FLAG))
        ok = FAIL_INPUT(error,
                        "--dry-run needs no cluster; run '%s --dry-run --network ...' without %s",
                        command.name, outer->name);
    options_free(&options);
    return ok;
}

bool nested_open(const Options *options, double rate, Network *network, Job *job, Error *error) {
    if (launcher_size() > 1)
        return FAIL_INPUT(error, "%s starts its own ranks; run it without mpiexec or srun",
                          options->command);
    if (!option_require(options, &NETWORK_FLAG, "ring:16", error) ||
        !open_network(read_network_request(options), option_text(options, &NETWORK_FLAG), network,
                      error))
        return false;
    if (!network_draw_routes(network, error))
        return false;
    if (option_is_given(options, &RATE_FLAG))
        rate = option_real(options, &RATE_FLAG);
    else if (rate > 0 && read_network_request(options).declared.link_rate > 0)
        fprintf(stderr,
                "topocast: --link-rate only describes the real network; the links run at %s unless "
                "you give --rate\n",
                rate_label(rate).text);
    if (rate > 0)
        network->rate = rate;
    return open_job(read_network_request(options), network, 0, false, job, error) &&
           (job->ranks > 1 ||
            FAIL_INPUT(error, "a run needs at least 2 ranks, and this network gives it 1"));
}

bool nested_outcome(int status, Error *error) {
    *error = (Error){.kind = status == 2 ? ERROR_INPUT : ERROR_RUN};
    return status == 0;
}
