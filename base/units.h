/* Numbers, sizes, rates and durations, from and to text. The whole text must be the value. */
#pragma once

#include "base/names.h"

#define SIZE_LIMIT ((int64_t)1 << 40) /* bytes in one message */

/* Always decimal, also with leading zeros. These two only say whether the text is a number. */
bool read_integer(const char *text, int64_t *value);
bool read_real(const char *text, double *value);

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value, Error *error);
bool parse_int(const char *text, int least, int most, int *value, Error *error);

/* Bytes, with K, M, G and T as powers of 1024: 8, 4K, 1MiB, 1.5G. */
bool parse_size(const char *text, int64_t *size, Error *error);

enum { SIZE_LIST_LIMIT = 256 };
typedef struct {
    int count;
    int64_t size[SIZE_LIST_LIMIT];
} SizeList;

/* Sizes and doubling ranges between commas: 0,8:64,1M. */
bool parse_size_list(const char *text, SizeList *list, Error *error);

/* Bits per second, with k, m, g and t as powers of 1000: 100mbit, 25Gb/s, 200gbps. */
bool parse_rate(const char *text, double *bits_per_second, Error *error);

/* 2us, 1.5ms, 10s or 5min. */
bool parse_duration(const char *text, double *seconds, Error *error);

/* Refuses a file of a later format than the newest that we know. `what` names it. */
bool check_format(const char *what, int64_t format, int newest, Error *error);

/* The shortest exact spelling that parse_size reads back: 4K, 1M, 1000. */
Label size_label(int64_t size);
Label rate_label(double bits_per_second);

/* Roughly: "12 s", "5 min", "1.7 h". */
Label duration_label(double seconds);

/* "1 host", "2 hosts", "3 switches". */
Label count_label(int64_t count, const char *noun);
