#include "bench/cluster/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/cluster/linux.h"

extern char **environ;

static bool spawn_and_wait(char *const *words, const posix_spawn_file_actions_t *actions,
                           int *status, Error *error) {
    pid_t child;
    int failure = posix_spawnp(&child, words[0], actions, NULL, words, environ), raw;
    if (failure)
        return FAIL_RUN(error, "cannot run %s: %s", words[0], strerror(failure));
    /* The emulator's process 1 inherits every orphan, and has to collect those too. */
    for (pid_t ended; (ended = waitpid(getpid() == 1 ? -1 : child, &raw, 0)) != child;)
        if (ended < 0 && errno != EINTR)
            return FAIL_RUN(error, "lost track of %s: %s", words[0], strerror(errno));
    *status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    return true;
}

bool child_run(char *const *words, int *status, Error *error) {
    return spawn_and_wait(words, NULL, status, error);
}

static _Noreturn void become_limited(char *const *words, const ChildLimits *limits) {
    const rlim_t memory = (rlim_t)limits->bytes, file = (rlim_t)64 << 20,
                 cpu = (rlim_t)(4 * limits->seconds) + 1;
    int input = open("/dev/null", O_RDONLY),
        output = open(limits->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (setpgid(0, 0) == 0 && chdir(limits->folder) == 0 && input >= 0 && output >= 0 &&
        dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0 &&
        setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory}) == 0 &&
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file, file}) == 0 &&
        setrlimit(RLIMIT_CPU, &(struct rlimit){cpu, cpu}) == 0 &&
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0)
        execv(words[0], words);
    perror("topocast: cannot start");
    _exit(127);
}

/* The child is collected only after its group is killed, so that the number is still its own. */
bool child_run_limited(char *const *words, const ChildLimits *limits, int *status, Error *error) {
    const long pause = 2000000; /* nanoseconds */
    pid_t child = fork();
    if (child < 0)
        return FAIL_RUN(error, "cannot run %s: %s", words[0], strerror(errno));
    if (child == 0)
        become_limited(words, limits);
    setpgid(child, child);
    siginfo_t end = {0};
    for (long waits = (long)(1e9 * limits->seconds / (double)pause);
         waits > 0 && waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         end.si_pid == 0;
         waits--)
        nanosleep(&(struct timespec){0, pause}, NULL);
    kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    *status = end.si_pid == 0             ? -1
              : end.si_code == CLD_EXITED ? end.si_status
                                          : 128 + end.si_status;
    return true;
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

char **words_join(Pool *pool, char *const *first, char *const *second) {
    int lengths[2] = {0, 0};
    while (first[lengths[0]])
        lengths[0]++;
    while (second[lengths[1]])
        lengths[1]++;
    char **words = POOL_ARRAY(pool, char *, lengths[0] + lengths[1] + 1);
    for (int i = 0; words && i < lengths[0] + lengths[1]; i++)
        words[i] = i < lengths[0] ? first[i] : second[i - lengths[0]];
    return words;
}

bool child_exists(const char *program) {
    struct stat status;
    if (strchr(program, '/'))
        return access(program, X_OK) == 0 && stat(program, &status) == 0 && S_ISREG(status.st_mode);
    for (const char *folder = getenv("PATH"); folder && *folder; folder += strspn(folder, ":")) {
        char path[PATH_MAX];
        int length = (int)strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s/%s", length, folder, program);
        if (child_exists(path))
            return true;
        folder += length;
    }
    return false;
}

/* The child reads the descriptor `input`. */
static bool capture(char *const *words, int input, CharVector *output, int *status, Error *error) {
    FILE *file = tmpfile();
    posix_spawn_file_actions_t actions;
    if (!file || posix_spawn_file_actions_init(&actions) != 0) {
        if (file)
            fclose(file);
        return FAIL_RUN(error, "cannot create a temporary file: %s", strerror(errno));
    }
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(file), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(file), STDERR_FILENO);
    bool ok = spawn_and_wait(words, &actions, status, error) && chars_append(output, "", 0, error);
    posix_spawn_file_actions_destroy(&actions);
    rewind(file);
    char block[4096];
    for (size_t length; ok && (length = fread(block, 1, sizeof block, file)) > 0;)
        ok = chars_append(output, block, (int64_t)length, error);
    fclose(file);
    return ok;
}

/* The input stays open: MPICH's launcher dies of SIGPIPE if it ends as the ranks do. */
bool child_capture(char *const *words, CharVector *output, int *status, Error *error) {
    int silence[2];
    if (pipe(silence) != 0)
        return FAIL_RUN(error, "cannot create a pipe: %s", strerror(errno));
    bool ok = capture(words, silence[0], output, status, error);
    close(silence[0]);
    close(silence[1]);
    return ok;
}

bool child_ask_batch(const char *tool, const CharVector *lines, CharVector *answer, Error *error) {
    int input = file_of_bytes(lines, error), status = 0;
    if (input < 0)
        return false;
    bool ok =
        (capture((char *[]){(char *)tool, "-batch", "-", NULL}, input, answer, &status, error) ||
         FAIL_IN(error, "emulate needs the iproute2 package")) &&
        (status == 0 || FAIL_RUN(error, "%s failed (%.*s); does the kernel have veth and sch_htb?",
                                 tool, (int)strcspn(answer->items, "\n"), answer->items));
    close(input);
    return ok;
}

bool child_run_batch(const char *tool, const CharVector *lines, Error *error) {
    CharVector answer = {0};
    bool ok = child_ask_batch(tool, lines, &answer, error);
    free(answer.items);
    return ok;
}

void batch_line(CharVector *lines, Error *error, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    chars_print(lines, error, "%s\n", line);
}
