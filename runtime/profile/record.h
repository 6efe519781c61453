/* One rank's record: a file that the profiler maps into the program, and that `topocast profile`
 * reads. It is always up to date, so it survives any death of the rank. It lasts only for the run,
 * and is no stored format. */
#pragma once

#include <signal.h>

#include "base/names.h"

#define PROFILER_LIBRARY "libtopocast-profile.so"
#define RECORD_VARIABLE "TOPOCAST_PROFILE_RECORD" /* the file's path */

/* By this a rank that aborts asks its watcher to collect the records. It then waits for its own to
 * be removed. */
#define COLLECT_SIGNAL SIGURG
enum { COLLECT_SECONDS = 120, RECORD_LAYOUT = 0x70726f01 };

typedef enum { RANK_UNSEEN, RANK_RUNNING, RANK_ABORTED, RANK_FINISHED } RankState;

/* The collectives whose traffic follows from their size and ranks, by a model. */
typedef enum {
    SCHEME_BCAST,
    SCHEME_REDUCE,
    SCHEME_ALLGATHER,
    SCHEME_REDUCE_SCATTER,
    SCHEME_ALLREDUCE,
    SCHEME_ALLTOALL,
    SCHEME_GATHER,
    SCHEME_SCATTER,
    SCHEME_SCAN,
    SCHEMES
} Scheme;

typedef enum {
    ENTRY_NONE,
    ENTRY_NAME,    /* key: a call */
    ENTRY_CALL,    /* key: a call; facts: region, ranks of the communicator, size class */
    ENTRY_PEERS,   /* facts: sender and receiver, in the world */
    ENTRY_SCHEME,  /* key: a group, on its first rank only; facts: scheme, root, size class */
    ENTRY_MEMBERS, /* key: a group; facts: the index of the first here, and its size */
} EntryKind;

enum { ENTRY_MEMBER_COUNT = 10 };

typedef struct {
    uint64_t key;
    int32_t facts[3], kind;
    union {
        struct {
            int64_t count, bytes, nanoseconds;
            /* Estimated from samples: the wait for ranks that computed longer, and the calls' time
             * had all ranks begun them together. */
            int64_t waiting, aligned;
        };
        char name[40];
        int32_t members[ENTRY_MEMBER_COUNT];
    };
} Entry;

typedef struct {
    /* From the watcher. */
    int32_t layout, watcher;
    bool samples, is_counted;
    Label machine;
    int64_t began;       /* in seconds since 1970 */
    double counted_sent; /* by the machine's ports, if `is_counted`; negative if they cannot be */

    /* From the profiler. */
    uint64_t run; /* the same on all ranks */
    int32_t rank, ranks, state;
    bool was_paused, is_full;
    int64_t nanoseconds; /* from MPI_Init to the end of the last call, without pauses */
    int64_t unplaced;    /* bytes whose way is not known */
} RecordHeader;

/* The file is made of pages, and the header takes the first entries of the first. */
enum { RECORD_PAGE = 64 << 10, HEADER_BYTES = 512 };
_Static_assert(sizeof(Entry) == 64 && sizeof(RecordHeader) <= HEADER_BYTES, "the layout");

/* Class k holds the sizes above 2^(k - 2) and up to 2^(k - 1). */
static inline int size_class(int64_t bytes) {
    return bytes <= 1 ? bytes == 1 : 65 - __builtin_clzll((uint64_t)bytes - 1);
}

static inline int64_t class_limit(int size_class) {
    return size_class > 0 ? (int64_t)1 << (size_class - 1) : 0;
}
