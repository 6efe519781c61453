/* The adapter for GMP: Patterson's disorders, as exact counts. An entropy is a count's bits. */
#pragma once

#include "topo/entropy/levels.h"

typedef struct {
    const char *digits; /* in the caller's pool */
    double bits;        /* -INFINITY for 0 */
} Count;

bool count_product(const IntVector *factors, Pool *pool, Count *count, Error *error);
bool count_trees(const Levels *levels, Pool *pool, Count *count, Error *error);

/* The paths of this many links from the root to a host that visit no node twice. Longer ones than
 * the shortest are listed one by one, and an ERROR_LIMIT says that there are too many. */
bool count_paths(const Levels *levels, int to, int length, Pool *pool, Count *count, Error *error);

/* So many hosts are at this distance, and have this many shortest paths to the root. */
typedef struct {
    int distance, hosts;
    Count paths;
} SpectrumLine;

/* By distance, then paths. The lines live in the pool. */
bool count_spectrum(const Levels *levels, Pool *pool, SpectrumLine **lines, int *count,
                    Error *error);
