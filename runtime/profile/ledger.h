/* This rank's record, as a table. Once it is open, use it only under the lock. */
#pragma once

#include <pthread.h>

#include "runtime/profile/record.h"

typedef struct {
    RecordHeader *header; /* NULL unless the program is being profiled */
    bool has_threads;
    pthread_mutex_t lock;
} Ledger;

extern Ledger ledger;

bool ledger_open(const char *path, Error *error);

/* Makes it visible to other machines. */
void ledger_flush(void);

/* The entry with these keys, which is new if its count is 0. If there is no room, it is one that
 * nobody reads, and the header says so. */
Entry *ledger_find(EntryKind kind, uint64_t key, int first, int second, int third);

static inline void ledger_lock(void) {
    if (ledger.has_threads)
        pthread_mutex_lock(&ledger.lock);
}

static inline void ledger_unlock(void) {
    if (ledger.has_threads)
        pthread_mutex_unlock(&ledger.lock);
}
