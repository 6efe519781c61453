/* The lists that topo can print in place of a network's metrics. Each adds rows. */
#pragma once

#include "bench/output/results.h"
#include "topo/formats/export.h"
#include "topo/network.h"

enum { CONFLICT_PATH_LIMIT = 1000 };

typedef struct {
    bool is_one_of_several; /* networks, which then share the table */
    bool skips_bisection;
    int cores_per_host; /* or 0 */
    int conflict_paths, path_lengths;
    uint64_t seed;
    ExportFormat format;
    bool counts_routes;
} ListingRequest;

typedef bool Listing(const ListingRequest *request, const Network *network, Results *results,
                     Error *error);

Listing list_hosts, list_links, list_paths, list_histogram, list_cut, list_conflicts,
    list_published;

/* The families and file formats. */
void list_sources(Results *results);
