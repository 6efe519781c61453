/* Open MPI's monitoring output: "E FROM TO N bytes ..." for the application's messages, and "I" for
 * those inside collectives. Both cross the network. Other rows repeat or summarise them. */
#include <string.h>

#include "base/arithmetic.h"
#include "topo/formats/numbers.h"

static bool is_traffic_row(const char *line) {
    line = skip_blanks(line);
    return (*line == 'E' || *line == 'I') && (line[1] == ' ' || line[1] == '\t') &&
           strspn(skip_blanks(line + 1), "0123456789") > 0;
}

bool recognise_monitoring(const Text *text) {
    for (int line = 0; line < text->count; line++)
        if (is_traffic_row(text->lines[line]) && strstr(text->lines[line], " bytes"))
            return true;
    return false;
}

bool read_monitoring(Text *text, Draft *draft, Error *error) {
    draft->edge_kind = EDGES_ARCS;
    draft->counts_bytes = true;
    for (int line = 0; line < text->count; line++) {
        if (!is_traffic_row(text->lines[line]))
            continue;
        Numbers numbers = {text, line, skip_blanks(text->lines[line]) + 1};
        int from, to;
        double bytes;
        if (!numbers_count(&numbers, "the sender", VERTEX_LIMIT - 1, &from, error) ||
            !numbers_count(&numbers, "the receiver", VERTEX_LIMIT - 1, &to, error) ||
            !numbers_real(&numbers, "the byte count", &bytes, error))
            return false;
        if (!starts_with(numbers.cursor, "bytes"))
            return FAIL_LINE(error, text, line,
                             "expected 'E FROM TO N bytes'; is the file cut short?");
        if (!check_weight(bytes, error))
            return FAIL_IN_LINE(error, text, line);
        draft->hosts = max_int(draft->hosts, max_int(from, to) + 1);
        if (bytes > 0 && !draft_edge(draft, from, to, bytes, error))
            return false;
    }
    return true;
}
