#include "bench/cluster/slurm.h"

#include <string.h>

#include "bench/cluster/child.h"
#include "topo/failure.h"
#include "topo/formats/hostfile.h"
#include "topo/formats/hostlist.h"
#include "topo/formats/slurm_yaml.h"
#include "topo/loading.h"

const char *slurm_job_nodes(void) {
    const char *nodes = getenv("SLURM_JOB_NODELIST");
    return nodes && *nodes ? nodes : NULL;
}

static int first_line_length(const char *text) {
    return (int)strcspn(text, "\n");
}

static bool ask(char *const *words, CharVector *answer, Error *error) {
    int status;
    if (!child_exists(words[0]))
        return FAIL_INPUT(error, "Slurm's %s is not on the PATH; give a file instead", words[0]);
    return child_capture(words, answer, &status, error) &&
           (status == 0 || FAIL_INPUT(error, "%s failed: %.*s", words[0],
                                      first_line_length(answer->items), answer->items));
}

/* A drained node is idle too, to sinfo's filter, and "idle*" does not answer. "idle~" is powered
 * down, and starts for a job. */
bool slurm_idle_nodes(CharVector *nodes, Error *error) {
    CharVector answer = {0};
    bool ok = ask((char *[]){"sinfo", "--noheader", "--format=%t %N", NULL}, &answer, error);
    for (char *cursor = answer.items, *line, *words[2]; ok && (line = next_word(&cursor, "\n"));)
        if (split_words(line, BLANKS, words, 2) == 2 && is_among(words[0], "idle idle~"))
            ok = chars_print(nodes, error, "%s%s", nodes->count ? "," : "", words[1]);
    free(answer.items);
    return ok && (nodes->count > 0 || FAIL_INPUT(error, "sinfo shows no idle node"));
}

bool slurm_hides_shared_hosts(void) {
    CharVector answer = {0};
    bool is_old = ask((char *[]){"srun", "--version", NULL}, &answer, &(Error){0}) &&
                  starts_with(answer.items, "slurm") &&
                  name_compare(answer.items + strcspn(answer.items, "0123456789"), "24.05") < 0;
    free(answer.items);
    return is_old;
}

/* Leaves `name` empty if the job's partition has no topology of its own, as none has before Slurm
 * 25.05. */
static bool ask_partition(Label *name, Error *error) {
    char *partition = getenv("SLURM_JOB_PARTITION");
    if (!partition || !*partition)
        return true;
    CharVector answer = {0};
    bool ok = ask((char *[]){"scontrol", "show", "partition", partition, NULL}, &answer, error);
    for (char *cursor = answer.items, *word; ok && (word = next_word(&cursor, BLANKS "\n"));)
        if (starts_with(word, "Topology=") && !strstr(word, "=(null)"))
            *name = label_format("%s", strchr(word, '=') + 1);
    free(answer.items);
    return ok;
}

/* `name` may be NULL. */
static bool draft_answer(const CharVector *answer, bool is_yaml, const char *name, Draft *draft,
                         Error *error) {
    Text text;
    *draft = (Draft){.format = "slurm"};
    bool ok =
        text_from_bytes(is_yaml ? "scontrol show topoconf" : "scontrol show topology",
                        answer->items, answer->count, &text, error) &&
        (is_yaml ? slurm_yaml_read(&text, name, draft, error) : read_slurm(&text, draft, error));
    text_free(&text);
    if (!ok)
        draft_free(draft);
    return ok;
}

/* 'show topology' lists a torus's nodes without their places, which only the configuration has. */
static bool draft_configuration(const char *name, Draft *draft) {
    CharVector answer = {0};
    Error ignored;
    bool ok = ask((char *[]){"scontrol", "show", "topoconf", NULL}, &answer, &ignored) &&
              draft_answer(&answer, true, name, draft, &ignored);
    free(answer.items);
    return ok;
}

/* Where Slurm has no topology, this fails with an error of no kind. */
static bool draft_topology(const char *name, Draft *draft, Error *error) {
    CharVector answer = {0};
    unsetenv("SLURM_TOPO_LEN"); /* it cuts the lines short */
    bool ok = ask((char *[]){"scontrol", "show", "topology", (char *)name, NULL}, &answer, error);
    const char *said = answer.items ? answer.items : "";
    if (strstr(said, "No topology") || (ok && said[strspn(said, BLANKS "\n")] == '\0')) {
        *error = (Error){0};
        ok = false;
    } else if (ok && !strstr(said, "Name=")) { /* scontrol exits with 0 when it refuses */
        ok = FAIL_INPUT(error, "scontrol show topology%s%s: %.*s", name ? " " : "",
                        name ? name : "", first_line_length(said), said);
    } else if (ok) {
        ok = (strstr(said, "TorusName=") && draft_configuration(name, draft)) ||
             draft_answer(&answer, false, name, draft, error);
    }
    free(answer.items);
    return ok;
}

static bool draft_chosen(const char *given, Draft *draft, Error *error) {
    Label own = {""};
    if (!given && !ask_partition(&own, error))
        return false;
    if (!own.text[0])
        return draft_topology(given, draft, error);
    return draft_topology(own.text, draft, error) &&
           draft_note(draft, error, "This is '%s', the topology of the job's partition.", own.text);
}

static bool check_joined(const Network *network, Error *error) {
    CharVector apart = {0};
    bool ok = network_list_cut_off(network, NULL, &apart, error) &&
              (apart.count == 0 ||
               FAIL_INPUT(error, "nothing joins %s to the job's other nodes", apart.items));
    free(apart.items);
    return ok;
}

bool slurm_assume(const Names *hosts, const NetworkOptions *options, const Error *why,
                  Network *network, Error *error) {
    return network_assume(hosts, options, network, error) &&
           (why->kind == ERROR_NONE
                ? chars_print(&network->notes, error, "Slurm has no topology here.")
                : chars_print(&network->notes, error, "Slurm's topology was not used (%s).",
                              why->message)) &&
           chars_print(&network->notes, error,
                       " 'topocast probe --save-network FILE' measures one.\n");
}

static bool list_nodes(const char *given, Names *hosts, Error *error) {
    if (given)
        return hostfile_load(given, hosts, error);
    CharVector all = {0};
    bool ok = ask((char *[]){"sinfo", "--noheader", "--format=%N", NULL}, &all, error);
    for (char *cursor = all.items, *line; ok && (line = next_word(&cursor, "\n"));)
        ok = hostlist_collect(line, hosts, error);
    free(all.items);
    return ok;
}

bool slurm_network(NetworkOptions options, Network *network, Error *error) {
    *network = (Network){0};
    bool takes_jobs_nodes = !options.nodes && slurm_job_nodes();
    if (takes_jobs_nodes)
        options.nodes = slurm_job_nodes();
    Draft draft = {0};
    if (draft_chosen(options.topology, &draft, error)) {
        bool ok = network_from_draft(&draft, SLURM_NETWORK, &options, network, error);
        if (!takes_jobs_nodes)
            return ok;
        if (ok && check_joined(network, error))
            return true;
        network_free(network);
    }
    draft_free(&draft);
    Error why = *error;
    if (why.kind != ERROR_NONE && !slurm_job_nodes())
        return false;
    Names hosts = {0};
    bool ok = list_nodes(options.nodes, &hosts, error) &&
              slurm_assume(&hosts, &options, &why, network, error);
    names_free(&hosts);
    return ok;
}
