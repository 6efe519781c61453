#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "runtime/profile/rival.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/profile/record.h"

typedef struct {
    const char *paths[2];
    int count;
} Libraries;

static int note_library(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Libraries *found = context;
    const char *slash = strrchr(object->dlpi_name, '/'), *name = slash ? slash + 1 : "";
    if (strstr(name, "libmpi.so") == name || strstr(name, "libmpich.so") == name)
        found->paths[found->count++] = object->dlpi_name;
    return found->count == 2;
}

static bool warn_of_rival(const char *outcome) {
    Libraries found = {0};
    if (!dl_iterate_phdr(note_library, &found))
        return false;
    fprintf(stderr,
            "topocast: %s: it and topocast use different MPIs (%s, %s); build topocast with the "
            "program's\n",
            outcome, found.paths[0], found.paths[1]);
    return true;
}

void rival_refuse(void) {
    if (warn_of_rival("cannot profile the program"))
        _exit(2);
}

/* The watcher puts the profiler first in LD_PRELOAD, and the preload layer next if it is used. */
__attribute__((constructor)) static void step_aside(int argc, char **argv) {
    (void)argc;
    const char *preload = getenv("LD_PRELOAD"), *layer, *rest;
    if (!preload || !warn_of_rival("warning: the program runs unprofiled"))
        return;
    layer = strstr(preload, "libtopocast-preload.so");
    rest = strchr(layer ? layer : preload, ':');
    setenv("LD_PRELOAD", rest ? rest + 1 : "", 1);
    execv("/proc/self/exe", argv);
}
#else
void rival_refuse(void) {
}
#endif
