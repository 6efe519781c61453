#include "bench/cluster/sysfs.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *sysfs_root(void) {
    const char *given = getenv("TOPOCAST_SYSFS");
    return given && *given ? given : "/sys";
}

bool sysfs_number(uint64_t *number, const char *path_format, ...) {
    char path[PATH_MAX], line[32];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool ok = fgets(line, sizeof line, file) && isdigit((unsigned char)line[0]);
    fclose(file);
    if (ok)
        *number = strtoull(line, NULL, 10);
    return ok;
}
