/* The ranks' records of one run, in a folder beside the output. */
#pragma once

#include "base/memory.h"
#include "runtime/profile/record.h"

typedef struct {
    const char *path; /* NULL for a rank whose record is missing */
    RecordHeader header;
    const Entry *entries;
    int64_t count;
} Record;

typedef struct {
    int ranks, found;
    Record *of_rank;
    const Record *first; /* of those that were found */
    bool is_complete;    /* every rank reached MPI_Finalize */
    Pool pool;
} Records;

bool record_read_header(const char *path, RecordHeader *header);

/* With `run` 0, it takes the latest in the folder. Call records_free also after a failure. */
bool records_read(const char *folder, uint64_t run, Records *records, Error *error);

/* Removes their files, and the folder if that empties it. */
void records_remove(const char *folder, const Records *records);
void records_free(Records *records);

/* NOLINTBEGIN(bugprone-macro-parentheses): a name that is declared cannot be bracketed */
#define EACH_ENTRY(entry, record, wanted)                                                          \
    for (const Entry *entry = (record)->entries; entry < (record)->entries + (record)->count;      \
         entry++)                                                                                  \
        if ((entry)->kind == (wanted))
/* NOLINTEND(bugprone-macro-parentheses) */
