#include "topo/formats/format.h"

#include <string.h>

const Format FORMATS[] = {
    {"slurm", "Slurm's topology.conf, or the output of 'scontrol show topology'", recognise_slurm,
     read_slurm},
    {0},
};

bool format_read(Text *text, Draft *draft, Error *error) {
    if (text->whole[strspn(text->whole, BLANKS "\n")] == '\0')
        return FAIL_INPUT(error, "%s: the file is empty", text->path);
    for (const Format *format = FORMATS; format->name; format++) {
        if (format->recognise(text)) {
            draft->format = format->name;
            return format->read(text, draft, error);
        }
    }
    return FAIL_INPUT(error, "%s: not in a known format; 'topocast topo --list' shows them",
                      text->path);
}
