#include "base/quoting.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@%"

bool quote_word(const char *word, CharVector *line, Error *error) {
    if (*word && word[strspn(word, PLAIN)] == '\0')
        return chars_print(line, error, "%s", word);
    bool ok = chars_print(line, error, "'");
    for (const char *c = word; ok && *c; c++)
        ok = *c == '\'' ? chars_print(line, error, "'\\''") : chars_append(line, c, 1, error);
    return ok && chars_print(line, error, "'");
}

bool quote_words(char *const *words, CharVector *line, Error *error) {
    for (; *words; words++)
        if (!chars_print(line, error, " ") || !quote_word(*words, line, error))
            return false;
    return true;
}
