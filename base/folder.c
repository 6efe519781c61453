#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { DEPTH_LIMIT = 3 };

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return name_compare((*a)->d_name, (*b)->d_name);
}

static bool list_below(const char *folder, int depth, PathList *paths, Pool *pool, Error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0)
        return FAIL_INPUT(error, "%s: cannot read: %s", folder, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; free(entries[i++])) {
        struct stat status;
        const char *name = entries[i]->d_name,
                   *path = pool_format(pool, "%s%s%s", folder,
                                       folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        ok = ok && (path || FAIL_RUN(error, "out of memory"));
        if (!ok || name[0] == '.' || stat(path, &status) != 0)
            continue;
        if (S_ISREG(status.st_mode))
            ok = VECTOR_PUSH(paths, error, path);
        else if (S_ISDIR(status.st_mode) && depth < DEPTH_LIMIT)
            ok = list_below(path, depth + 1, paths, pool, error);
    }
    free(entries);
    return ok;
}

bool folder_list(const char *folder, PathList *paths, Pool *pool, Error *error) {
    return list_below(folder, 0, paths, pool, error);
}
