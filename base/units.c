#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

bool read_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0;
}

/* Reads a finite decimal number, and returns what follows it, or NULL. */
static const char *read_leading_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    size_t length = (size_t)(end - text);
    bool decimal = length > 0 && strspn(text, " +-.0123456789eE") >= length;
    return decimal && isfinite(*value) ? skip_blanks(end) : NULL;
}

bool read_real(const char *text, double *value) {
    const char *rest = read_leading_real(text, value);
    return rest && *rest == '\0';
}

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value, Error *error) {
    return (read_integer(text, value) && *value >= least && *value <= most) ||
           FAIL_INPUT(error, "'%.60s' is not a whole number from %" PRId64 " to %" PRId64, text,
                      least, most);
}

bool parse_int(const char *text, int least, int most, int *value, Error *error) {
    int64_t wide;
    if (!parse_integer(text, least, most, &wide, error))
        return false;
    *value = (int)wide;
    return true;
}

/* Moves past one of K, M, G and T, and returns its power of `base`. */
static double read_prefix(const char **unit, double base) {
    static const char prefixes[] = "kmgt";
    const char *prefix = **unit ? strchr(prefixes, tolower((unsigned char)**unit)) : NULL;
    if (!prefix)
        return 1;
    ++*unit;
    return pow(base, (double)(prefix - prefixes + 1));
}

bool parse_size(const char *text, int64_t *size, Error *error) {
    double bytes;
    const char *unit = read_leading_real(text, &bytes);
    if (unit)
        bytes *= read_prefix(&unit, 1024);
    if (!unit || (*unit && strcasecmp(unit, "b") != 0 && strcasecmp(unit, "ib") != 0) ||
        bytes < 0 || bytes != floor(bytes))
        return FAIL_INPUT(error, "'%.60s' is not a size; write whole bytes, as in 8, 4K or 1M",
                          text);
    if (bytes > (double)SIZE_LIMIT)
        return FAIL_LIMIT(error, "'%.60s' is past the limit of 1T for one message", text);
    *size = (int64_t)bytes;
    return true;
}

static bool add_size_range(char *range, SizeList *list, Error *error) {
    char *colon = strchr(range, ':');
    if (colon)
        *colon = '\0';
    const char *end = colon ? colon + 1 : range;
    int64_t first, last;
    if (!parse_size(range, &first, error) || !parse_size(end, &last, error))
        return false;
    if (first > last)
        return FAIL_INPUT(error, "the range %s:%s descends; write %s:%s", range, end, end, range);
    for (int64_t size = first; size <= last; size = size ? 2 * size : 1) {
        if (list->count == SIZE_LIST_LIMIT)
            return FAIL_LIMIT(error, "more than the limit of %d sizes", SIZE_LIST_LIMIT);
        list->size[list->count++] = size;
    }
    return true;
}

bool parse_size_list(const char *text, SizeList *list, Error *error) {
    Pool pool = {0};
    char *cursor = pool_format(&pool, "%s", text);
    bool ok = pool_ready(&pool, error);
    list->count = 0;
    for (char *range; ok && (range = next_word(&cursor, ","));)
        ok = add_size_range(trim(range), list, error);
    pool_free(&pool);
    return ok && (list->count > 0 || FAIL_INPUT(error, "no size given; write 8,4K,1M or 8:1M"));
}

bool parse_rate(const char *text, double *bits_per_second, Error *error) {
    static const char *const bit_units[] = {"bit", "bit/s", "bits", "bps", "b/s", "b", ""};
    const char *unit = read_leading_real(text, bits_per_second);
    if (unit && *unit && !strchr(unit, 'B')) { /* a capital B would mean bytes */
        *bits_per_second *= read_prefix(&unit, 1000);
        for (int i = 0; i < COUNT_OF(bit_units); i++)
            if (strcasecmp(unit, bit_units[i]) == 0 && *bits_per_second >= 1e3 &&
                *bits_per_second <= 1e15)
                return true;
    }
    return FAIL_INPUT(error,
                      "'%.60s' is not a rate from 1kbit to 1000tbit; write bits per second, "
                      "as in 100mbit or 25gbit",
                      text);
}

bool parse_duration(const char *text, double *seconds, Error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}};
    const char *unit = read_leading_real(text, seconds);
    for (int i = 0; unit && *seconds > 0 && *seconds < 1e9 && i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) == 0) {
            *seconds *= units[i].seconds;
            return true;
        }
    }
    return FAIL_INPUT(error, "'%.60s' is not a duration; write 2us, 50ms, 10s or 5min", text);
}

Label size_label(int64_t size) {
    static const char *const suffixes[] = {"", "K", "M", "G", "T"};
    int power = 0;
    for (; size > 0 && size % 1024 == 0 && power + 1 < COUNT_OF(suffixes); power++)
        size /= 1024;
    return label_format("%" PRId64 "%s", size, suffixes[power]);
}

Label rate_label(double bits_per_second) {
    return bits_per_second >= 1e9 ? label_format("%.4g Gbit/s", bits_per_second / 1e9)
                                  : label_format("%.4g Mbit/s", bits_per_second / 1e6);
}

Label count_label(int64_t count, const char *noun) {
    const char *plural = noun[strlen(noun) - 1] == 'h' ? "es" : "s";
    return label_format("%" PRId64 " %s%s", count, noun, count == 1 ? "" : plural);
}

Label duration_label(double seconds) {
    if (seconds < 100)
        return label_format("%.2g s", fmin(seconds, 99));
    return seconds < 6000 ? label_format("%.0f min", seconds / 60)
                          : label_format("%.1f h", seconds / 3600);
}

bool check_format(const char *what, int64_t format, int newest, Error *error) {
    return format <= newest ||
           FAIL_INPUT(error,
                      "%s is in format %lld, and this topocast reads up to %d; use a newer one",
                      what, (long long)format, newest);
}
