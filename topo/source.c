#include "topo/source.h"

#include <string.h>
#include <unistd.h>

#include "base/spelling.h"
#include "topo/families/family.h"
#include "topo/formats/format.h"

static bool is_file(const char *path) {
    return strcmp(path, "-") == 0 || access(path, F_OK) == 0;
}

/* With no format, the content decides. */
static bool draft_file(const char *path, const Format *format, Draft *draft, Error *error) {
    Text text;
    bool ok = text_read(path, &text, error) && format_read_as(format, &text, draft, error);
    text_free(&text);
    return ok;
}

static bool draft_source(const char *source, const Family *others, Draft *draft, Error *error) {
    const char *colon = strchr(source, ':');
    const Format *format = format_find(source);
    const Family *family = family_find_in(FAMILIES, source);
    if (family && (colon || !is_file(source)))
        return family_build(family, source, draft, error);
    if (is_file(source))
        return draft_file(source, NULL, draft, error);
    if (format && format->read == read_hwloc && !(colon && is_file(colon + 1))) {
        draft->format = format->name;
        return draft_hwloc_machine(colon ? colon + 1 : NULL, draft, error);
    }
    if (format && colon)
        return draft_file(colon + 1, format, draft, error);
    if (strpbrk(source, "/."))
        return draft_file(source, NULL, draft, error);
    Label name = label_format("%.*s", (int)strcspn(source, ":"), source);
    Speller speller = {.word = name.text};
    for (family = FAMILIES; family->name; family++)
        speller_offer(&speller, family->name);
    for (family = others; family && family->name; family++)
        speller_offer(&speller, family->name);
    if (speller.nearest.text[0])
        speller.nearest = label_format("%s%s", speller.nearest.text, colon ? colon : "");
    else
        speller_offer(&speller, "slurm");
    return FAIL_INPUT(
        error, "'%s' is neither a file nor a family; 'topocast topo --list' shows the families%s",
        source, speller_hint(&speller).text);
}

bool draft_load(const char *source, const Family *others, Draft *draft, Error *error) {
    *draft = (Draft){0};
    const Family *other = others && strchr(source, ':') ? family_find_in(others, source) : NULL;
    if (other ? family_build(other, source, draft, error)
              : draft_source(source, others, draft, error))
        return true;
    draft_free(draft);
    return false;
}
