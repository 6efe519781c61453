/* A header for each switch, "Unicast lids [...] of switch ... guid 0x...", then lines of a
 * hexadecimal destination LID and a decimal port, which is padded with zeros. */
#include "topo/formats/forwarding.h"

#include <inttypes.h>
#include <string.h>

#include "topo/formats/fabric.h"

#define HEADER "Unicast lids"
#define TABLE_LIMIT 5e8 /* switches times hosts */

typedef struct {
    const Text *text;
    Network *network;
    uint64_t *guid;                   /* by switch */
    int *header_line;                 /* by switch, or -1 */
    int *lid_of;                      /* by host, or 0 */
    int *host_of;                     /* by LID, or -1 */
    int *listed_in;                   /* by LID: the last switch whose table had it */
    int direction_of[PORT_LIMIT + 1]; /* by port of the switch being read */
} Reader;

static int *entry(const Network *network, int node, int host) {
    return &network->forwarding[(int64_t)(node - network->hosts) * network->hosts + host];
}

static void index_cables(Reader *reader) {
    const Network *network = reader->network;
    for (int direction = 0; direction < 2 * network->cable_count; direction++) {
        const Cable *cable = &network->cables[direction / 2];
        int node = direction_tail(&network->graph, direction), lid = cable->lid[direction % 2];
        if (node >= network->hosts) {
            reader->guid[node - network->hosts] = cable->guid[direction % 2];
        } else if (lid > 0 && reader->lid_of[node] == 0) {
            reader->lid_of[node] = lid;
            reader->host_of[lid] = node;
        }
    }
}

static bool read_header(Reader *reader, int line, int *node, Error *error) {
    const Network *network = reader->network;
    const Graph *graph = &network->graph;
    const char *cursor = strstr(reader->text->lines[line], "guid");
    uint64_t guid;
    if (!cursor || !scan_word(&cursor, "guid") || !scan_number(&cursor, 16, UINT64_MAX, &guid))
        return FAIL_INPUT(error, "this table's header has no GUID");
    int number = 0;
    while (number < network->switches && reader->guid[number] != guid)
        number++;
    if (number == network->switches)
        return FAIL_INPUT(error,
                          "%s has no switch 0x%016" PRIx64 "; are the two files of one fabric?",
                          network->name.text, guid);
    *node = network->hosts + number;
    if (reader->header_line[number] >= 0)
        return FAIL_INPUT(error, "switch '%s' already has a table, on line %d",
                          network_node_name(network, *node).text, reader->header_line[number] + 1);
    reader->header_line[number] = line;
    memset(reader->direction_of, -1, sizeof reader->direction_of);
    for (int i = graph->first[*node]; i < graph->first[*node + 1]; i++) {
        int direction = graph->direction[i];
        if (direction / 2 < network->cable_count)
            reader->direction_of[network->cables[direction / 2].port[direction % 2]] = direction;
    }
    return true;
}

static bool read_entry(Reader *reader, const char *line, int node, Error *error) {
    uint64_t lid, port;
    if (!scan_number(&line, 16, LID_LIMIT, &lid) || !scan_number(&line, 10, PORT_LIMIT, &port))
        return FAIL_INPUT(error, "expected '0xLID PORT'; is the file cut short?");
    if (reader->listed_in[lid] == node)
        return FAIL_INPUT(error,
                          "the table of switch '%s' lists LID 0x%04x twice; dump the tables again",
                          network_node_name(reader->network, node).text, (unsigned)lid);
    reader->listed_in[lid] = node;
    if (reader->host_of[lid] >= 0)
        *entry(reader->network, node, reader->host_of[lid]) = reader->direction_of[port];
    return true;
}

static bool read_tables(Reader *reader, Error *error) {
    const Text *text = reader->text;
    int node = -1;
    for (int line = 0; line < text->count; line++) {
        if (starts_with(text->lines[line], HEADER)
                ? !read_header(reader, line, &node, error)
                : node >= 0 && starts_with(text->lines[line], "0x") &&
                      !read_entry(reader, text->lines[line], node, error))
            return FAIL_IN_LINE(error, text, line);
    }
    return node >= 0 ||
           FAIL_INPUT(error,
                      "%s: no '" HEADER
                      "' table; give the output of ibroute or dump_fts, or opensm-lfts.dump",
                      text->path);
}

/* Follows the tables from a switch until they meet the host, or a switch known to lead to it. */
static bool check_route(const Reader *reader, int start, int host, int *leads_to, Error *error) {
    const Network *network = reader->network;
    int node = start, steps = 0;
    for (; node != host && leads_to[node] != host; steps++) {
        int direction = *entry(network, node, host),
            next = direction < 0 ? -1 : direction_head(&network->graph, direction);
        int line = reader->header_line[node - network->hosts];
        if (line < 0)
            return FAIL_INPUT(error, "%s: switch '%s' has no table; is the file cut short?",
                              reader->text->path, network_node_name(network, node).text);
        const char *fault = next < 0 ? "has no cabled port for"
                            : next < network->hosts && next != host
                                ? "sends another host the traffic for"
                            : steps > network->switches ? "is in a loop for"
                                                        : NULL;
        if (fault)
            return FAIL_LINE(error, reader->text, line, "switch '%s' %s host '%s' (LID 0x%04x)",
                             network_node_name(network, node).text, fault,
                             network_node_name(network, host).text, (unsigned)reader->lid_of[host]);
        node = next;
    }
    for (node = start; steps-- > 0;
         node = direction_head(&network->graph, *entry(network, node, host)))
        leads_to[node] = host;
    return true;
}

static bool check_routes(const Reader *reader, int *leads_to, bool *is_start, Error *error) {
    const Network *network = reader->network;
    const Graph *graph = &network->graph;
    for (int host = 0; host < network->hosts; host++)
        for (int i = graph->first[host]; network->allocated[host] && i < graph->first[host + 1];
             i++)
            is_start[graph->peer[i]] = true;
    for (int host = 0; host < network->hosts; host++)
        for (int node = network->hosts; network->allocated[host] && node < graph->vertices; node++)
            if (is_start[node] && !check_route(reader, node, host, leads_to, error))
                return false;
    return true;
}

bool forwarding_read(const Text *text, Network *network, Error *error) {
    if ((double)network->switches * network->hosts > TABLE_LIMIT)
        return FAIL_LIMIT(
            error, "%s: switches times hosts is past the limit of %.0e for forwarding tables",
            text->path, TABLE_LIMIT);
    Pool pool = {0};
    Reader reader = {text,
                     network,
                     .guid = POOL_ARRAY(&pool, uint64_t, network->switches),
                     .header_line = pool_ints(&pool, network->switches, -1),
                     .lid_of = POOL_ARRAY(&pool, int, network->hosts),
                     .host_of = pool_ints(&pool, LID_LIMIT + 1, -1),
                     .listed_in = pool_ints(&pool, LID_LIMIT + 1, -1)};
    int *leads_to = pool_ints(&pool, network->graph.vertices, -1);
    bool *is_start = POOL_ARRAY(&pool, bool, network->graph.vertices);
    network->forwarding =
        pool_ints(&network->pool, (int64_t)network->switches * network->hosts, -1);
    bool ok = pool_ready(&pool, error) && pool_ready(&network->pool, error);
    if (ok)
        index_cables(&reader);
    ok = ok && read_tables(&reader, error) && check_routes(&reader, leads_to, is_start, error);
    pool_free(&pool);
    return ok;
}
