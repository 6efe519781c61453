#include "base/spelling.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "base/arithmetic.h"

enum { LONGEST = 64, SHORTEST_ABBREVIATION = 4 };

static bool are_alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest letters to add, drop, change or swap. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            cost[i][j] = i == 0 || j == 0
                             ? i + j
                             : min_int(min_int(cost[i - 1][j], cost[i][j - 1]) + 1,
                                       cost[i - 1][j - 1] + !are_alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && are_alike(a[i - 1], b[j - 2]) && are_alike(a[i - 2], b[j - 1]))
                cost[i][j] = min_int(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

/* A name may also be the word with letters left out or added, as bcast is for broadcast. */
void speller_offer(Speller *speller, const char *name) {
    int word_length = (int)strlen(speller->word), length = (int)strlen(name),
        shorter = min_int(word_length, length);
    if (strlen(speller->known.text) + (size_t)length + 2 <= NAME_LIMIT)
        label_list(&speller->known, name);
    if (shorter == 0 || max_int(word_length, length) > LONGEST)
        return;
    int distance = edit_distance(speller->word, word_length, name, length);
    bool is_abbreviation = distance == abs(word_length - length) &&
                           shorter >= SHORTEST_ABBREVIATION &&
                           (are_alike(name[0], speller->word[0]) || strstr(name, speller->word) ||
                            strstr(speller->word, name));
    if ((distance <= (word_length + 1) / 3 || is_abbreviation) &&
        (!speller->nearest.text[0] || distance < speller->distance)) {
        speller->nearest = label_format("%s", name);
        speller->distance = distance;
    }
}

void speller_offer_list(Speller *speller, const char *names) {
    for (; *(names += strspn(names, ", |")); names += strcspn(names, ", |"))
        speller_offer(speller, label_format("%.*s", (int)strcspn(names, ", |"), names).text);
}

Label speller_hint(const Speller *speller) {
    return speller->nearest.text[0] ? label_format("; did you mean %s?", speller->nearest.text)
                                    : (Label){""};
}

Label spelling_hint(const char *word, const char *names) {
    Speller speller = {.word = word};
    speller_offer_list(&speller, names);
    return speller_hint(&speller);
}

bool fail_missing_file(const char *path, Error *error) {
    const char *slash = strrchr(path, '/');
    Speller speller = {.word = slash ? slash + 1 : path};
    DIR *folder = opendir(label_format("%.*s.", (int)(speller.word - path), path).text);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            speller_offer(&speller, entry->d_name);
    if (folder)
        closedir(folder);
    return FAIL_INPUT(error, "%s: cannot open: %s%s", path, strerror(ENOENT),
                      speller_hint(&speller).text);
}

bool speller_fail(const Speller *speller, const char *file, Error *error) {
    if (strpbrk(speller->word, "./"))
        return fail_missing_file(speller->word, error);
    return FAIL_INPUT(error, "'%.60s' is neither %s nor one of %s%s", speller->word, file,
                      speller->known.text, speller_hint(speller).text);
}
