/* "# Port extended counters: Lid 5 port 1 (...)", then lines like "PortXmitData:.......123". */
#include "topo/formats/perfquery.h"

#include <string.h>

#include "topo/formats/fabric.h"

enum { DATA_UNIT = 4 };

/* The direction that leaves the port, or -1. */
static int find_port(const Network *network, uint64_t lid, uint64_t port) {
    for (int direction = 0; direction < 2 * network->cable_count; direction++) {
        const Cable *cable = &network->cables[direction / 2];
        if ((uint64_t)cable->lid[direction % 2] == lid &&
            (uint64_t)cable->port[direction % 2] == port)
            return direction;
    }
    return -1;
}

static bool read_header(const char *line, const Network *network, int *direction, Error *error) {
    const char *cursor = strchr(line, ':') + 1;
    uint64_t lid, port;
    if (!scan_word(&cursor, "Lid") || !scan_number(&cursor, 10, UINT16_MAX, &lid) ||
        !scan_word(&cursor, "port") || !scan_number(&cursor, 10, UINT8_MAX, &port))
        return FAIL_INPUT(error, "this header gives no 'Lid N port N'; query each port by its LID");
    *direction = find_port(network, lid, port);
    return true;
}

static bool read_counter(const char *line, DataCounter *counter, Error *error) {
    const char *cursor = strchr(line, ':') + 1;
    cursor += strspn(cursor, ".");
    counter->is_read =
        scan_number(&cursor, 10, UINT64_MAX, &counter->count) && !*skip_blanks(cursor);
    return counter->is_read || FAIL_INPUT(error, "this counter is not a number");
}

bool perfquery_read(const Text *text, const Network *network, DirectionCounters *counters,
                    Error *error) {
    if (network->cable_count == 0)
        return FAIL_INPUT(error,
                          "%s: port counters need a network from ibnetdiscover, and %s is not one",
                          text->path, network->name.text);
    bool any = false;
    for (int line = 0, direction = -1; line < text->count; line++) {
        const char *words = text->lines[line];
        bool ok = true;
        if (starts_with(words, "# Port counters:") ||
            starts_with(words, "# Port extended counters:"))
            ok = read_header(words, network, &direction, error);
        else if (direction >= 0 &&
                 (starts_with(words, "PortXmitData:") || starts_with(words, "XmtData:")))
            ok = any = read_counter(words, &counters[direction].sent, error);
        else if (direction >= 0 &&
                 (starts_with(words, "PortRcvData:") || starts_with(words, "RcvData:")))
            ok = any = read_counter(words, &counters[direction ^ 1].received, error);
        if (!ok)
            return FAIL_IN_LINE(error, text, line);
    }
    return any ||
           FAIL_INPUT(error,
                      "%s: no counters of a port of %s; give the output of 'perfquery -x LID PORT'",
                      text->path, network->name.text);
}

static const char *difference(DataCounter before, DataCounter after, double *bytes) {
    if (!before.is_read || !after.is_read)
        return "neither end's port is in both files";
    if (after.count == UINT32_MAX)
        return "its 32-bit counter is full; use perfquery -x";
    *bytes = (double)(after.count - before.count) * DATA_UNIT;
    return after.count < before.count
               ? "its counter was reset, or the files are the wrong way round"
               : NULL;
}

const char *perfquery_bytes(const DirectionCounters *before, const DirectionCounters *after,
                            double *bytes) {
    const char *at_sender = difference(before->sent, after->sent, bytes);
    if (!at_sender)
        return NULL;
    const char *at_receiver = difference(before->received, after->received, bytes);
    return at_receiver && before->sent.is_read && after->sent.is_read ? at_sender : at_receiver;
}
