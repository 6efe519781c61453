#include "bench/build.h"

#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

/* A macro that is not defined spells its own name, and one from -D spells 1. */
#define SPELL(macro) #macro
#define IS_DEFINED(macro) (sizeof SPELL(macro) == sizeof "1")

const OptionalLibrary OPTIONAL_LIBRARIES[] = {
    {"PAPI", "libpapi-dev", "--papi", IS_DEFINED(HAVE_PAPI)},
    {"Jansson", "libjansson-dev", "reading JSON", IS_DEFINED(HAVE_JANSSON)},
    {"METIS", "libmetis-dev", "cuts of large networks", IS_DEFINED(HAVE_METIS)},
    {"Scotch", "libscotch-dev", "the scotch mapper", IS_DEFINED(HAVE_SCOTCH)},
    {"nauty", "libnauty2-dev", "automorphisms", IS_DEFINED(HAVE_NAUTY)},
    {"GMP", "libgmp-dev", "entropy", IS_DEFINED(HAVE_GMP)},
    {"libyaml", "libyaml-dev", "topology.yaml", IS_DEFINED(HAVE_YAML)},
    {"cgraph", "libgraphviz-dev", "DOT files", IS_DEFINED(HAVE_CGRAPH)},
    {0},
};

void build_describe(Value *build) {
    put_text(build, "compiler", __VERSION__);
    put_text(build, "flags", TOPOCAST_CFLAGS);
    Value *libraries = put_list(build, "libraries");
    for (const OptionalLibrary *library = OPTIONAL_LIBRARIES; library->name; library++)
        if (library->is_present)
            put_text(libraries, NULL, library->name);
}

Label build_mpi_library(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(version, &(int){0});
    Label label = {""};
    for (int in = 0, out = 0; version[in] && version[in] != '\n' && out < NAME_LIMIT; in++)
        if (!strchr(" \t", version[in]) || (out > 0 && label.text[out - 1] != ' '))
            label.text[out++] = version[in] == '\t' ? ' ' : version[in];
    return label;
}

bool build_find_program(char *path) {
#ifdef __APPLE__
    char given[PATH_MAX];
    return _NSGetExecutablePath(given, &(uint32_t){PATH_MAX}) == 0 && realpath(given, path);
#else
    return realpath("/proc/self/exe", path);
#endif
}

bool build_find_companion(const char *name, char *path) {
    static const char *const places[] = {"", "/../lib/topocast", "/../lib"};
    char folder[PATH_MAX], candidate[2 * PATH_MAX];
    if (!build_find_program(folder))
        return false;
    *strrchr(folder, '/') = '\0';
    for (int i = 0; i < COUNT_OF(places); i++) {
        snprintf(candidate, sizeof candidate, "%s%s/%s", folder, places[i], name);
        if (realpath(candidate, path))
            return true;
    }
    return false;
}
