/* Files that describe a network or a pattern, recognised by their content. */
#pragma once

#include "base/text.h"
#include "topo/draft.h"

/* A quick look, which leaves the text as it is. */
typedef bool FormatRecogniser(const Text *text);

/* May write in the text's lines. An error names the file and, where there is one, the line. */
typedef bool FormatReader(Text *text, Draft *draft, Error *error);

typedef struct {
    const char *name, *summary;
    FormatRecogniser *recognise;
    FormatReader *read;
} Format;

/* In the order tried. Ends with an entry that has no name. */
extern const Format FORMATS[];

/* Reads the text in the first format that recognises it. */
FormatReader format_read;

FormatRecogniser recognise_slurm;
FormatReader read_slurm;
