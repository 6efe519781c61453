#include "mapping/placement_file.h"

#include <string.h>
#include <strings.h>

#include "base/units.h"

#define VERSION_LINE "# topocast placement"
#define SEPARATORS BLANKS ",;="

typedef struct {
    const Network *network;
    int ranks;
    const char *const *machines;
    int *placement;
    int next_rank; /* for lines that give a host alone */
} Reader;

static bool check_version(const char *line, Error *error) {
    int64_t version;
    return !starts_with(line, VERSION_LINE) ||
           !read_integer(line + strlen(VERSION_LINE), &version) || version <= PLACEMENT_FORMAT ||
           FAIL_INPUT(error, "this placement is in a newer format than %d; upgrade topocast",
                      PLACEMENT_FORMAT);
}

static bool place(Reader *reader, int64_t rank, const char *host, Error *error) {
    if (rank < 0 || rank >= reader->ranks)
        return FAIL_INPUT(error, "there is no rank %lld; the ranks are 0 to %d", (long long)rank,
                          reader->ranks - 1);
    if (reader->placement[rank] >= 0)
        return FAIL_INPUT(error, "rank %d is placed twice", (int)rank);
    return network_require_host(reader->network, host, &reader->placement[rank], error);
}

static bool is_same_machine(const char *a, const char *b) {
    size_t length = strcspn(a, ".");
    bool one_is_short = a[length] == '\0' || !strchr(b, '.');
    return one_is_short ? length == strcspn(b, ".") && strncmp(a, b, length) == 0
                        : strcmp(a, b) == 0;
}

/* A field is a word, or anything between quotation marks. */
static char *next_field(char **cursor) {
    *cursor += strspn(*cursor, SEPARATORS);
    if (**cursor == '#')
        return NULL;
    return next_word(cursor, **cursor == '"' ? "\"" : SEPARATORS);
}

static bool read_line(Reader *reader, char *line, Error *error) {
    if (!check_version(line, error))
        return false;
    char *first = next_field(&line), *second = first ? next_field(&line) : NULL;
    if (!first)
        return true;
    size_t length = strlen(first);
    if (!second && length > 2 && strcmp(first + length - 2, ":1") == 0)
        first[length - 2] = '\0'; /* a machinefile's */
    if (!second)
        return place(reader, reader->next_rank++, first, error);
    if (strcasecmp(second, "host") == 0 && network_find_host(reader->network, second) < 0)
        return true; /* a header */
    int64_t rank;
    if (strcasecmp(first, "rank") == 0 && read_integer(second, &rank) &&
        (second = next_field(&line)))
        return place(reader, rank, second, error); /* a rankfile's "rank 3=HOST slot=0" */
    if (!second || next_field(&line))
        return FAIL_INPUT(error, "write one rank a line, as 'RANK HOST' or just 'HOST'");
    if (read_integer(first, &rank))
        return place(reader, rank, second, error);
    if (!reader->machines)
        return FAIL_INPUT(error, "'%s' is not a rank; write 'RANK HOST', or start a comment with #",
                          first);
    for (rank = 0; rank < reader->ranks; rank++)
        if (is_same_machine(reader->machines[rank], first) && !place(reader, rank, second, error))
            return false;
    return true;
}

bool placement_parse(Text *text, const Network *network, int ranks, const char *const *machines,
                     int *placement, Error *error) {
    Reader reader = {network, ranks, machines, placement, 0};
    for (int rank = 0; rank < ranks; rank++)
        placement[rank] = -1;
    for (int line = 0; line < text->count; line++)
        if (!read_line(&reader, trim(text->lines[line]), error))
            return FAIL_IN_LINE(error, text, line);
    for (int rank = 0; rank < ranks; rank++)
        if (placement[rank] < 0)
            return FAIL_INPUT(error, "%s: rank %d has no host; all of the %d ranks need one",
                              text->path, rank, ranks);
    return true;
}

static bool check_slots(const Job *job, const int *placement, Error *error) {
    Job used;
    bool ok = job_occupy(job->network, job->ranks, placement, &used, error);
    for (int host = 0; ok && host < job->network->hosts; host++)
        if (used.slots[host] > job->slots[host])
            ok = FAIL_INPUT(error, "host '%s' is given %s, but the job has %s there",
                            network_node_name(job->network, host).text,
                            count_label(used.slots[host], "rank").text,
                            count_label(job->slots[host], "slot").text);
    job_free(&used);
    return ok;
}

bool placement_read(const char *path, const Job *job, int *placement, Error *error) {
    Text text;
    bool ok = text_read(path, &text, error) &&
              placement_parse(&text, job->network, job->ranks, NULL, placement, error) &&
              (check_slots(job, placement, error) || FAIL_IN(error, "%s", path));
    text_free(&text);
    return ok;
}

bool placement_write(FILE *stream, PlacementFormat format, const Job *job, const int *placement,
                     Error *error) {
    Pool pool = {0};
    int *taken = POOL_ARRAY(&pool, int, job->network->hosts);
    bool ok = pool_ready(&pool, error);
    if (format == PLACEMENT_OWN)
        fprintf(stream, VERSION_LINE " %d\n# rank host\n", PLACEMENT_FORMAT);
    const Network *outer = job->network->outer;
    int cores = outer ? job->network->hosts / outer->hosts : 1;
    for (int rank = 0; ok && rank < job->ranks; rank++) {
        /* A launcher knows machines, and the cores on them only as slots. */
        int host = placement[rank], slot = outer ? host % cores : taken[host]++;
        Label name = outer && format != PLACEMENT_OWN ? network_node_name(outer, host / cores)
                                                      : network_node_name(job->network, host);
        bool is_plain = !strpbrk(name.text, SEPARATORS "#:");
        if (format == PLACEMENT_OWN)
            fprintf(stream, is_plain ? "%d %s\n" : "%d \"%s\"\n", rank, name.text);
        else if (!is_plain)
            ok = FAIL_INPUT(error, "a launcher cannot take '%s' as a host's name", name.text);
        else if (format == PLACEMENT_RANKFILE)
            fprintf(stream, "rank %d=%s slot=%d\n", rank, name.text, slot);
        else
            fprintf(stream, format == PLACEMENT_MACHINEFILE ? "%s:1\n" : "%s\n", name.text);
    }
    pool_free(&pool);
    return ok;
}
