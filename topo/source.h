/* A family or a file, by its spelling, as a draft. */
#pragma once

#include "topo/families/family.h"

/* `others` are more families to take, or NULL. After a failure there is nothing to free. */
bool draft_load(const char *source, const Family *others, Draft *draft, Error *error);
