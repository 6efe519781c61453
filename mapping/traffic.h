/* Families that are patterns only, written like those of networks. */
#pragma once

#include "topo/families/family.h"

/* Ends with an entry that has no name. */
extern const Family TRAFFIC_FAMILIES[];
