#include "bench/report/logs.h"

#include <string.h>

#include "base/units.h"

enum { SIZE, MEAN, LEAST, MOST, REPETITIONS, FIELDS, WORD_LIMIT = 16 };

/* The table that the lines now belong to. */
typedef struct {
    bool is_broadcast;
    int ranks;          /* or 0 */
    int column[FIELDS]; /* or -1; all are 0 before its header */
    int width;
} Table;

static bool has_text(const Text *text, const char *words) {
    return strstr(text->whole, words);
}

bool log_recognise(const Text *text) {
    return text->whole[strspn(text->whole, BLANKS "\n")] != '{' &&
           (has_text(text, "# OSU MPI") || has_text(text, "# Benchmarking "));
}

/* OSU's names hold blanks, so a column is known by the word that starts its name. */
static void read_header(char *line, Table *table) {
    static const struct {
        const char *word;
        int field;
    } names[] = {{"Size", SIZE},
                 {"#bytes", SIZE},
                 {"Avg", MEAN},
                 {"t_avg", MEAN},
                 {"Min", LEAST},
                 {"t_min", LEAST},
                 {"Max", MOST},
                 {"t_max", MOST},
                 {"Iterations", REPETITIONS},
                 {"#repetitions", REPETITIONS}};
    memset(table->column, -1, sizeof table->column);
    table->width = 0;
    for (const char *word; (word = next_word(&line, BLANKS));) {
        for (int i = 0; i < COUNT_OF(names); i++)
            if (starts_with(word, names[i].word))
                table->column[names[i].field] = table->width;
        table->width +=
            strcmp(word, "#") != 0 && !starts_with(word, "Lat") && !starts_with(word, "Tail");
    }
}

/* Whatever else a launcher prints between the rows does not start with two numbers. */
static bool read_row(char *line, const Table *table, Value *rows, Error *error) {
    static const char *const keys[] = {[MEAN] = "rank_mean_us",
                                       [LEAST] = "rank_min_us",
                                       [MOST] = "rank_max_us",
                                       [REPETITIONS] = "repetitions"};
    char *words[WORD_LIMIT];
    int count = split_words(line, BLANKS, words, WORD_LIMIT);
    int64_t size;
    double number;
    if (count == 0 || !read_integer(words[0], &size) || size < 0 ||
        (count > 1 && !read_real(words[1], &number)))
        return true;
    Value *row = put_object(rows, NULL);
    put_text(row, "algo", "mpi");
    put_size(row, "size", size);
    if (table->ranks > 0)
        put_integer(row, "ranks", table->ranks);
    else
        put_missing(row, "ranks", "osu_bcast does not print it");
    for (int field = MEAN; field < FIELDS; field++) {
        int column = table->column[field];
        if (column >= 0 && (column >= count || column >= WORD_LIMIT ||
                            !read_real(words[column], &number) || number < 0))
            return FAIL_INPUT(error, "this row lacks a number in column %d; is the file cut short?",
                              column + 1);
        if (column >= 0)
            put_real(row, keys[field], number);
    }
    return true;
}

bool log_parse(Text *text, Pool *pool, Stored *stored, Error *error) {
    const char *program = has_text(text, "# OSU MPI") ? "osu_bcast" : "IMB";
    *stored = (Stored){pool_format(pool, "%s", text->path), "bcast", value_root(pool, VALUE_OBJECT),
                       value_root(pool, VALUE_LIST)};
    put_text(stored->context, "source", program);
    Table table = {0};
    for (int line = 0; line < text->count; line++) {
        char *words = trim(text->lines[line]);
        if (starts_with(words, "# OSU MPI"))
            table = (Table){.is_broadcast = strstr(words, " Broadcast Latency") &&
                                            !strstr(words, "Non-blocking")};
        else if (starts_with(words, "# Benchmarking "))
            table = (Table){.is_broadcast = strcmp(skip_blanks(words + strlen("# Benchmarking ")),
                                                   "Bcast") == 0};
        else if (starts_with(words, "# #processes ="))
            parse_int(trim(strchr(words, '=') + 1), 1, INT32_MAX, &table.ranks, error);
        else if (starts_with(words, "# Size") || starts_with(words, "#bytes"))
            read_header(words, &table);
        else if (table.is_broadcast && table.column[MEAN] > 0 &&
                 !read_row(words, &table, stored->rows, error))
            return FAIL_IN_LINE(error, text, line);
    }
    return (!pool->failed || FAIL_RUN(error, "out of memory")) &&
           (stored->rows->first || FAIL_INPUT(error,
                                              "%s: this log has no rows of a broadcast; only those "
                                              "of osu_bcast and IMB's Bcast are read",
                                              text->path));
}
