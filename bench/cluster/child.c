#include "bench/cluster/child.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/cluster/linux.h"

extern char **environ;

static bool spawn_and_wait(char *const *words, const posix_spawn_file_actions_t *actions,
                           int *status, Error *error) {
    pid_t child;
    int failure = posix_spawnp(&child, words[0], actions, NULL, words, environ), raw;
    if (failure)
        return FAIL_RUN(error, "cannot run %s: %s", words[0], strerror(failure));
    while (waitpid(child, &raw, 0) < 0)
        if (errno != EINTR)
            return FAIL_RUN(error, "lost track of %s: %s", words[0], strerror(errno));
    *status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    return true;
}

bool child_run(char *const *words, int *status, Error *error) {
    return spawn_and_wait(words, NULL, status, error);
}

int file_of_bytes(const CharVector *bytes, Error *error) {
    int file = memory_file_create(error);
    if (file < 0 || bytes->count == 0 ||
        pwrite(file, bytes->items, (size_t)bytes->count, 0) == bytes->count)
        return file;
    error_set(error, ERROR_RUN, "out of memory");
    close(file);
    return -1;
}

bool child_run_batch(const char *tool, const CharVector *lines, Error *error) {
    int input = file_of_bytes(lines, error),
        complaints = input < 0 ? -1 : memory_file_create(error), status = 0;
    posix_spawn_file_actions_t actions;
    bool ok = complaints >= 0 &&
              (posix_spawn_file_actions_init(&actions) == 0 || FAIL_RUN(error, "out of memory"));
    if (ok) {
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
        ok = spawn_and_wait((char *[]){(char *)tool, "-batch", "-", NULL}, &actions, &status,
                            error) ||
             FAIL_IN(error, "emulate needs the iproute2 package");
        posix_spawn_file_actions_destroy(&actions);
    }
    if (ok && status != 0) {
        char complaint[200] = "";
        ssize_t length = pread(complaints, complaint, sizeof complaint - 1, 0);
        ok = FAIL_RUN(error, "%s failed (%.*s); does the kernel have veth and sch_htb?", tool,
                      length > 0 ? (int)strcspn(complaint, "\n") : 0, complaint);
    }
    if (input >= 0)
        close(input);
    if (complaints >= 0)
        close(complaints);
    return ok;
}

void batch_line(CharVector *lines, Error *error, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (chars_append(lines, line, (int64_t)strlen(line), error))
        chars_append(lines, "\n", 1, error);
}
