/* The manual page, from the same tables as the help. */
#pragma once

#include <stdio.h>

void manual_write(FILE *stream);
