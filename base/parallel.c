#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/arithmetic.h"

enum { THREAD_LIMIT = 64 };

typedef struct {
    int count;
    Task *task;
    void *context;
    atomic_int next;
    pthread_mutex_t lock; /* of the two below */
    int first_failed;
    Error *error;
} Work;

static void *take_tasks(void *shared) {
    Work *work = shared;
    for (int index; (index = atomic_fetch_add(&work->next, 1)) < work->count;) {
        Error error = {0};
        if (work->task(work->context, index, &error))
            continue;
        pthread_mutex_lock(&work->lock);
        if (index < work->first_failed) {
            work->first_failed = index;
            *work->error = error;
        }
        pthread_mutex_unlock(&work->lock);
    }
    return NULL;
}

int parallel_cores(void) {
    return max_int(1, min_int((int)sysconf(_SC_NPROCESSORS_ONLN), THREAD_LIMIT));
}

/* A thread that cannot start only leaves more tasks for the others. */
bool parallel_run(int count, Task *task, void *context, Error *error) {
    Work work = {count, task, context, 0, PTHREAD_MUTEX_INITIALIZER, count, error};
    pthread_t helpers[THREAD_LIMIT];
    int running = 0, wanted = min_int(parallel_cores(), count) - 1;
    while (running < wanted && pthread_create(&helpers[running], NULL, take_tasks, &work) == 0)
        running++;
    take_tasks(&work);
    while (running > 0)
        pthread_join(helpers[--running], NULL);
    return work.first_failed == count;
}
