/* The grammar of 'ibnetdiscover -p': a line for each port, among lines of progress.
 *
 *     CA 4 1 0x0002c90300000003 4x EDR - SW 6 7 0x0002c90200000001 ( 'node1 HCA-1' - 'leaf' )
 *     SW 6 8 0x0002c90200000001 4x ???                               'leaf'
 */
#include <string.h>

#include "topo/formats/fabric.h"

static bool scan_kind(const char **cursor, FabricEnd *end) {
    end->is_switch = !scan_word(cursor, "CA");
    return (!end->is_switch || scan_word(cursor, "SW") || scan_word(cursor, "RT")) &&
           skip_blanks(*cursor) > *cursor;
}

static bool scan_end(const char **cursor, FabricEnd *end) {
    uint64_t lid, port;
    if (!scan_kind(cursor, end) || !scan_number(cursor, 10, UINT16_MAX, &lid) ||
        !scan_number(cursor, 10, PORT_LIMIT, &port) || !starts_with(*cursor, "0x") ||
        !scan_number(cursor, 16, UINT64_MAX, &end->guid))
        return false;
    end->lid = lid <= LID_LIMIT ? (int)lid : 0;
    end->port = (int)port;
    return true;
}

bool recognise_ib_ports(const Text *text) {
    for (int line = 0; line < text->count; line++)
        if (scan_end(&(const char *){text->lines[line]}, &(FabricEnd){0}))
            return true;
    return false;
}

/* Cuts "( 'NEAR' - 'FAR' )" apart. The names may hold anything else. */
static bool cut_descriptions(char *text, FabricEnd *near, FabricEnd *far) {
    char *open = strchr(text, '\''), *middle = open ? strstr(open + 1, "' - '") : NULL,
         *close = strrchr(text, '\'');
    if (!middle || close <= middle + 4 || !starts_with(close + 1, ")"))
        return false;
    *middle = *close = '\0';
    near->description = open + 1;
    far->description = middle + 5;
    return true;
}

static bool read_line(Fabric *fabric, char *line, int number, Error *error) {
    const char *cursor = line;
    FabricEnd near = {0}, far = {0};
    if (!scan_kind(&(const char *){line}, &near))
        return true;
    char *rest = scan_end(&cursor, &near) ? line + (cursor - line) : NULL;
    char *width = rest ? next_word(&rest, BLANKS) : NULL,
         *speed = width ? next_word(&rest, BLANKS) : NULL;
    if (speed && starts_with(rest, "'")) { /* nothing is plugged in */
        char *name = strchr(rest, '\'') + 1;
        name[strcspn(name, "'")] = '\0';
        near.description = name;
        return !near.is_switch || VECTOR_PUSH(&fabric->switches, error, near);
    }
    cursor = rest;
    if (!speed || !scan_word(&cursor, "-") || !scan_end(&cursor, &far) ||
        !cut_descriptions(line + (cursor - line), &near, &far))
        return FAIL_INPUT(error, "expected \"CA LID PORT GUID 4x EDR - SW LID PORT GUID ( 'NAME' - "
                                 "'NAME' )\"; is the file cut short?");
    return fabric_connect(fabric, near, far, label_format("%s%s", width, speed).text, number,
                          error);
}

bool read_ib_ports(Text *text, Draft *draft, Error *error) {
    Fabric fabric = {0};
    bool ok = true;
    for (int line = 0; ok && line < text->count; line++)
        ok = read_line(&fabric, text->lines[line], line, error) || FAIL_IN_LINE(error, text, line);
    ok = ok && (fabric_draft(&fabric, draft, error) || FAIL_IN(error, "%s", text->path));
    fabric_free(&fabric);
    return ok;
}
