/* The files in a folder. */
#pragma once

#include "base/names.h"

typedef VECTOR(const char *) PathList;

bool is_folder(const char *path);

/* Adds the paths of the regular files in it and up to three levels below, in natural order. Names
 * that start with a dot are passed over. The paths live in the pool. */
bool folder_list(const char *folder, PathList *paths, Pool *pool, Error *error);
