/* What the preload layer recorded: "ranks N", then "send FROM TO BYTES MESSAGES". Its lines about
 * broadcasts are for people. */
#include "topo/formats/recorded.h"

#include <string.h>

#include "base/units.h"
#include "topo/formats/numbers.h"

bool recognise_recorded(const Text *text) {
    return text_find_line(text, RECORDED_MARK) >= 0;
}

static bool read_send(Numbers *numbers, Draft *draft, Error *error) {
    int from, to;
    double bytes;
    if (strpbrk(numbers->cursor, ",;") || numbers_in_line(numbers->cursor) > 4)
        return FAIL_LINE(error, numbers->text, numbers->line,
                         "expected 'send FROM TO BYTES MESSAGES', in plain numbers");
    return numbers_int(numbers, "the sender", 0, draft->hosts - 1, &from, error) &&
           numbers_int(numbers, "the receiver", 0, draft->hosts - 1, &to, error) &&
           numbers_real(numbers, "the byte count", &bytes, error) &&
           (check_weight(bytes, error) || FAIL_IN_LINE(error, numbers->text, numbers->line)) &&
           (bytes == 0 || draft_edge(draft, from, to, bytes, error));
}

bool read_recorded(Text *text, Draft *draft, Error *error) {
    draft->edge_kind = EDGES_ARCS;
    draft->counts_bytes = true;
    for (int line = text_find_line(text, RECORDED_MARK), format; line >= 0 && line < text->count;
         line++) {
        const char *words = skip_blanks(text->lines[line]);
        Numbers numbers = {text, line, skip_blanks(words + strcspn(words, BLANKS))};
        bool ok;
        if (starts_with(words, RECORDED_MARK))
            ok = numbers_int(&numbers, "the format", 1, INT32_MAX, &format, error) &&
                 (check_format("this recording", format, RECORDED_FORMAT, error) ||
                  FAIL_IN_LINE(error, text, line));
        else if (starts_with(words, "ranks") && draft->hosts == 0)
            ok = numbers_count(&numbers, "the number of ranks", VERTEX_LIMIT, &draft->hosts, error);
        else if (starts_with(words, "send") && draft->hosts > 0)
            ok = read_send(&numbers, draft, error);
        else
            ok = !*words || *words == '#' || starts_with(words, "bcast") ||
                 FAIL_LINE(error, text, line, "expected 'ranks N' once, then 'send FROM TO BYTES'");
        if (!ok)
            return false;
    }
    return (draft->hosts > 0 || FAIL_INPUT(error, "%s: no line gives the ranks", text->path)) &&
           draft_note(draft, error,
                      "This record has point-to-point messages only; 'topocast profile' sees the "
                      "collectives too.");
}
