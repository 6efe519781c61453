/* Writing a network for other tools. Parallel cables become one edge of their summed capacity. */
#pragma once

#include <stdio.h>

#include "topo/network.h"

/* Only DOT can say which nodes are switches. In the others, they follow the hosts. */
typedef enum { EXPORT_DOT, EXPORT_METIS, EXPORT_EDGE_LIST } ExportFormat;

bool network_export(const Network *network, ExportFormat format, FILE *stream, Error *error);
