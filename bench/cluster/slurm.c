#include "bench/cluster/slurm.h"

#include <string.h>

#include "bench/cluster/child.h"
#include "topo/formats/format.h"
#include "topo/formats/hostlist.h"

static bool ask(char *const *words, CharVector *answer, Error *error) {
    int status;
    if (!child_capture(words, answer, &status, error))
        return FAIL_INPUT(error,
                          "--network slurm needs %s, which is not on the PATH; give a file instead",
                          words[0]);
    return status == 0 || FAIL_INPUT(error, "--network slurm: %s failed: %.*s", words[0],
                                     (int)strcspn(answer->items, "\n"), answer->items);
}

static bool read_topology(const CharVector *answer, const NetworkOptions *options, Network *network,
                          Error *error) {
    Text text;
    Draft draft = {0};
    bool ok =
        text_from_bytes("scontrol show topology", answer->items, answer->count, &text, error) &&
        format_read_as(format_find("slurm"), &text, &draft, error) &&
        network_from_draft(&draft, SLURM_NETWORK, options, network, error);
    draft_free(&draft);
    text_free(&text);
    return ok;
}

static bool assume_one_switch(const NetworkOptions *options, Network *network, Error *error) {
    Names hosts = {0};
    CharVector all = {0};
    bool ok =
        options->nodes
            ? hostlist_load(options->nodes, &hosts, error)
            : ask((char *[]){"sinfo", "--noheader", "--format=%N", NULL}, &all, error) &&
                  hostlist_collect(trim(strtok(all.items, "\n") ? all.items : ""), &hosts, error);
    ok = ok && network_assume(&hosts, options, network, error) &&
         chars_print(
             &network->notes, error,
             "Slurm has no topology here. 'topocast probe --save-network FILE' measures one.\n");
    names_free(&hosts);
    free(all.items);
    return ok;
}

bool slurm_network(NetworkOptions options, Network *network, Error *error) {
    *network = (Network){0};
    if (!options.nodes)
        options.nodes = getenv("SLURM_JOB_NODELIST");
    CharVector answer = {0};
    bool ok = ask((char *[]){"scontrol", "show", "topology", NULL}, &answer, error);
    bool has_none =
        ok ? !strstr(answer.items, "Name=") : answer.items && strstr(answer.items, "No topology");
    if (has_none)
        ok = assume_one_switch(&options, network, error);
    else
        ok = ok && read_topology(&answer, &options, network, error);
    free(answer.items);
    return ok;
}
