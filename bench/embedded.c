#include "bench/embedded.h"

#include <string.h>

const char *embedded_text(const char *path) {
    const EmbeddedFile *file = EMBEDDED_FILES;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}
