#include "base/saving.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *path) {
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static bool is_device_or_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* Replaces the file that a link points to, not the link, and keeps its permissions. */
static FILE *open_temporary(Saving *saving) {
    char resolved[PATH_MAX];
    if (realpath(saving->path, resolved))
        saving->path = pool_format(&saving->pool, "%s", resolved);
    if (!saving->path)
        return NULL;
    struct stat status;
    if (stat(saving->path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        status.st_mode = 0666 & ~mask;
    } else if (S_ISDIR(status.st_mode) || access(saving->path, W_OK) != 0) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : errno;
        return NULL;
    }
    saving->temporary = pool_format(&saving->pool, "%s.XXXXXX", saving->path);
    int descriptor = saving->temporary ? mkstemp(saving->temporary) : -1;
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, status.st_mode & 0777);
    return fdopen(descriptor, "w");
}

bool saving_begin(const char *path, Saving *saving, Error *error) {
    *saving = (Saving){.stream = stdout, .path = "standard output"};
    if (is_standard_output(path))
        return true;
    saving->path = path;
    saving->stream = is_device_or_pipe(path) ? fopen(path, "w") : open_temporary(saving);
    if (saving->stream)
        return true;
    error_set(error, ERROR_INPUT, "%s: cannot write: %s", path, strerror(errno));
    pool_free(&saving->pool);
    return false;
}

bool saving_finish(Saving *saving, Error *error) {
    bool ok = fflush(saving->stream) == 0 && !ferror(saving->stream) &&
              (!saving->temporary || fsync(fileno(saving->stream)) == 0);
    if (saving->stream != stdout)
        ok = fclose(saving->stream) == 0 && ok;
    if (saving->temporary)
        ok = ok && rename(saving->temporary, saving->path) == 0;
    if (!ok)
        error_set(error, ERROR_RUN, "%s: cannot write: %s", saving->path, strerror(errno));
    if (!ok && saving->temporary)
        unlink(saving->temporary);
    pool_free(&saving->pool);
    return ok;
}

static void cancel(Saving *saving) {
    if (saving->stream != stdout)
        fclose(saving->stream);
    if (saving->temporary)
        unlink(saving->temporary);
    pool_free(&saving->pool);
}

bool saving_conclude(Saving *saving, bool ok, Error *error) {
    if (!ok)
        cancel(saving);
    return ok && saving_finish(saving, error);
}

bool saving_text(const char *path, const char *text, Error *error) {
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    fprintf(saving.stream, "%s%s", text, *text && text[strlen(text) - 1] != '\n' ? "\n" : "");
    return saving_finish(&saving, error);
}

bool saving_replaces(const char *path) {
    return !is_standard_output(path) && !is_device_or_pipe(path);
}

bool saving_is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool saving_check(const char *path, Error *error) {
    if (!saving_replaces(path))
        return true;
    Saving saving;
    if (!saving_begin(path, &saving, error))
        return false;
    cancel(&saving);
    return true;
}
