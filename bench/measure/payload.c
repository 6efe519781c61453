#include "bench/measure/payload.h"

#include <string.h>

#include "base/random.h"

enum { WORD = sizeof(uint64_t) };

static uint64_t word_at(uint64_t key, uint64_t factor, int64_t offset) {
    return factor * random_mix(key + (uint64_t)offset);
}

static void write_words(char *bytes, int64_t length, uint64_t key, uint64_t factor, uint64_t flip) {
    int64_t offset = 0;
    for (; offset + WORD <= length; offset += WORD)
        memcpy(bytes + offset, &(uint64_t){word_at(key, factor, offset) ^ flip}, WORD);
    memcpy(bytes + offset, &(uint64_t){word_at(key, factor, offset) ^ flip},
           (size_t)(length - offset));
}

void payload_fill(char *bytes, int64_t length, uint64_t key, uint64_t factor) {
    write_words(bytes, length, key, factor, 0);
}

void payload_poison(char *bytes, int64_t length, uint64_t key, uint64_t factor) {
    write_words(bytes, length, key, factor, UINT64_MAX);
}

int64_t payload_check(const char *bytes, int64_t length, uint64_t key, uint64_t factor) {
    int64_t offset = 0;
    while (offset + WORD <= length &&
           memcmp(bytes + offset, &(uint64_t){word_at(key, factor, offset)}, WORD) == 0)
        offset += WORD;
    uint64_t word = word_at(key, factor, offset);
    for (int i = 0; i < WORD && offset + i < length; i++)
        if (bytes[offset + i] != ((const char *)&word)[i])
            return offset + i;
    return -1;
}
