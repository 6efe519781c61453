/* Source files that the build puts into the program, so that it needs none of them later. */
#pragma once

typedef struct {
    const char *path; /* from the top of the source tree */
    const char *text;
} EmbeddedFile;

/* Made by scripts/embed.sh. Ends with an entry that has no path. */
extern const EmbeddedFile EMBEDDED_FILES[];

/* The text of the file at this path, or NULL. */
const char *embedded_text(const char *path);
