/* What a profile's parts are made from. */
#pragma once

#include "bench/cluster/platform.h"
#include "bench/profile/times.h"
#include "bench/profile/traffic.h"

typedef struct {
    const Records *records;
    const Platform *platform;
    const Job *job;
    Times times;
    Traffic traffic;
    const char *stem;    /* of the files that the advice saves */
    const char *network; /* the flags that name it, for a command line; each follows a blank */
    const char *program; /* likewise */
    bool was_tuned;
} Profile;

/* links.c: the matrix, the links' loads beside their bound, and the share of the counted bytes that
 * they explain. */
bool profile_put_links(const Profile *profile, Results *results, Error *error);

/* advice.c: what to change, by the seconds that it would save, and the files for that. */
bool profile_put_advice(const Profile *profile, Results *results, Error *error);
