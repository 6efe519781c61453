#include "runtime/profile/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Ledger ledger = {.lock = PTHREAD_MUTEX_INITIALIZER};

enum { PAGE_ENTRIES = RECORD_PAGE / sizeof(Entry), FIRST_SLOTS = 256 };

static struct {
    int file;
    off_t length;
    Entry *page;
    size_t used;   /* of that page's entries */
    Entry **slots; /* open addressing, at most half full */
    size_t slot_count, entry_count;
    Entry spare;
} table;

/* The page is written first, because a full disk would later end the program with SIGBUS. */
static bool add_page(size_t kept_bytes) {
    static char zeros[RECORD_PAGE];
    size_t missing = RECORD_PAGE - kept_bytes;
    if (pwrite(table.file, zeros, missing, table.length + (off_t)kept_bytes) != (ssize_t)missing)
        return false;
    void *page =
        mmap(NULL, RECORD_PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, table.file, table.length);
    if (page == MAP_FAILED)
        return false;
    table.page = page;
    table.length += RECORD_PAGE;
    table.used = kept_bytes / sizeof(Entry);
    return true;
}

bool ledger_open(const char *path, Error *error) {
    table.file = open(path, O_RDWR | O_CLOEXEC);
    table.slots = calloc(table.slot_count = FIRST_SLOTS, sizeof(Entry *));
    if (table.file < 0 || !table.slots || !add_page(HEADER_BYTES))
        return FAIL_RUN(error, "cannot map %s: %s", path, strerror(errno));
    ledger.header = (RecordHeader *)table.page;
    return true;
}

void ledger_flush(void) {
    fsync(table.file);
}

static inline Entry **slot_of(int kind, uint64_t key, int first, int second, int third) {
    uint64_t mixed =
        (key + (uint64_t)first * 0x10001 + ((uint64_t)second << 21) + ((uint64_t)third << 42)) *
        0x9e3779b97f4a7c15U;
    for (size_t at = (size_t)(mixed >> 40 ^ mixed >> 20);; at++) {
        Entry **slot = &table.slots[at & (table.slot_count - 1)], *e = *slot;
        if (!e || (e->key == key && e->facts[0] == first && e->facts[1] == second &&
                   e->facts[2] == third && e->kind == kind))
            return slot;
    }
}

static void enter(Entry *e) {
    *slot_of(e->kind, e->key, e->facts[0], e->facts[1], e->facts[2]) = e;
}

static bool double_slots(void) {
    Entry **old = table.slots, **wider = calloc(2 * table.slot_count, sizeof(Entry *));
    if (!wider)
        return false;
    table.slots = wider;
    table.slot_count *= 2;
    for (size_t i = 0; i < table.slot_count / 2; i++)
        if (old[i])
            enter(old[i]);
    free(old);
    return true;
}

Entry *ledger_find(EntryKind kind, uint64_t key, int first, int second, int third) {
    Entry *entry = *slot_of(kind, key, first, second, third);
    if (entry)
        return entry;
    if (ledger.header->is_full || (2 * table.entry_count >= table.slot_count && !double_slots()) ||
        (table.used == PAGE_ENTRIES && !add_page(0))) {
        ledger.header->is_full = true;
        return &table.spare;
    }
    entry = &table.page[table.used++];
    *entry = (Entry){key, {first, second, third}, kind, .count = 0};
    table.entry_count++;
    enter(entry);
    return entry;
}
