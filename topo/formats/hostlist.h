/* Slurm's hostlists, as in "login,r[1-2]n[08-11]-ib", and hostfiles. */
#pragma once

#include "base/names.h"
#include "base/text.h"

/* Is given each name in turn, and returns false to stop with an error. */
typedef bool NameVisitor(void *context, const char *name, Error *error);

/* Visits the names in order, repeats included. A number is as wide as its range's low bound, and
 * the leftmost bracket varies slowest. A malformed or oversized list is refused before any visit.
 */
bool hostlist_expand(const char *list, NameVisitor *visit, void *context, Error *error);

/* Adds the names of a hostlist to a set. */
bool hostlist_collect(const char *list, Names *names, Error *error);

/* Adds the hosts of a hostfile: lines of "HOST", "HOST:N", "HOST slots=N" or "rank N=HOST ...". */
bool hostfile_collect(Text *text, Names *names, Error *error);

/* Adds the hosts of the hostfile at `source` or, if there is no such file, of that hostlist. */
bool hostlist_load(const char *source, Names *names, Error *error);

/* Appends the names as a hostlist, in natural order: "login,node[01-03,07]". */
bool hostlist_compress(const Names *names, CharVector *list, Error *error);
