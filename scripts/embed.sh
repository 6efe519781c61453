#!/bin/sh
# embed.sh FILE...: prints a C file that holds these files, as the table of bench/embedded.h.
set -eu
echo '#include "bench/embedded.h"'
echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
for file in "$@"; do
    echo "{\"$file\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
