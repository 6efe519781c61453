/* Reading the kernel's /sys, or the recorded copy of one that TOPOCAST_SYSFS names. */
#pragma once

#include <stdint.h>

#include "base/error.h"

const char *sysfs_root(void);

/* False unless the file at this path holds one number. */
bool sysfs_number(uint64_t *number, const char *path_format, ...) PRINTF_LIKE(2, 3);
