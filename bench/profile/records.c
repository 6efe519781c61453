#include "bench/profile/records.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folder.h"
#include "mapping/job.h"

bool record_read_header(const char *path, RecordHeader *header) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = file >= 0 && read(file, header, sizeof *header) == sizeof *header;
    if (file >= 0)
        close(file);
    header->machine.text[NAME_LIMIT] = '\0';
    return ok && header->layout == RECORD_LAYOUT && header->state != RANK_UNSEEN &&
           header->ranks <= RANK_LIMIT && header->rank >= 0 && header->rank < header->ranks;
}

/* A rank that still runs may be in the middle of an entry. */
static bool is_sound(const Entry *entry, int ranks) {
    const int32_t *fact = entry->facts;
    if (entry->kind == ENTRY_PEERS)
        return fact[0] >= 0 && fact[0] < ranks && fact[1] >= 0 && fact[1] < ranks;
    if (entry->kind == ENTRY_MEMBERS)
        return fact[0] >= 0 && fact[0] < fact[1] && fact[1] <= ranks;
    if (entry->kind == ENTRY_SCHEME && (fact[0] < 0 || fact[0] >= SCHEMES || fact[1] < 0))
        return false;
    return entry->kind == ENTRY_NAME || (entry->count > 0 && fact[2] >= 0 && fact[2] < 63);
}

static bool read_entries(Record *record, Pool *pool, Error *error) {
    int file = open(record->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    size_t bytes = file >= 0 && fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    Entry *entries = malloc(bytes + 1);
    ssize_t length = entries && file >= 0 ? pread(file, entries, bytes, HEADER_BYTES) : -1;
    for (ssize_t i = 0; i < length / (ssize_t)sizeof *entries; i++)
        if (is_sound(&entries[i], record->header.ranks))
            entries[record->count++] = entries[i];
    record->entries = pool_copy(pool, entries, record->count, sizeof *entries);
    free(entries);
    if (file >= 0)
        close(file);
    return (length >= 0 && !pool->failed) || FAIL_RUN(error, "cannot read %s", record->path);
}

static uint64_t latest_run(const PathList *paths) {
    RecordHeader header, latest = {0};
    for (int64_t i = 0; i < paths->count; i++)
        if (record_read_header(paths->items[i], &header) && header.began >= latest.began)
            latest = header;
    return latest.run;
}

static bool add_record(const char *path, const RecordHeader *header, Records *records,
                       Error *error) {
    if (!records->of_rank) {
        records->ranks = header->ranks;
        records->of_rank = POOL_ARRAY(&records->pool, Record, header->ranks);
        if (!records->of_rank)
            return FAIL_RUN(error, "out of memory");
    }
    if (header->ranks != records->ranks || records->of_rank[header->rank].path)
        return FAIL_INPUT(error, "%s is damaged, or a copy of another record", path);
    Record *record = &records->of_rank[header->rank];
    *record = (Record){path, *header, NULL, 0};
    records->found++;
    if (!records->first || record < records->first)
        records->first = record;
    records->is_complete = records->is_complete && header->state == RANK_FINISHED;
    return read_entries(record, &records->pool, error);
}

bool records_read(const char *folder, uint64_t run, Records *records, Error *error) {
    *records = (Records){.is_complete = true};
    PathList paths = {0};
    bool ok = folder_list(folder, &paths, &records->pool, error);
    run = run ? run : latest_run(&paths);
    for (int64_t i = 0; ok && i < paths.count; i++) {
        RecordHeader header;
        ok = !record_read_header(paths.items[i], &header) || header.run != run ||
             add_record(paths.items[i], &header, records, error);
    }
    free(paths.items);
    records->is_complete = records->is_complete && records->found == records->ranks;
    return ok && (records->found > 0 || FAIL_INPUT(error, "%s holds no rank's record", folder));
}

void records_remove(const char *folder, const Records *records) {
    for (int rank = 0; rank < records->ranks; rank++)
        if (records->of_rank[rank].path)
            unlink(records->of_rank[rank].path);
    rmdir(folder);
}

void records_free(Records *records) {
    pool_free(&records->pool);
}
