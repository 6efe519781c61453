/* Opens and closes the session of a measuring command, as its flags say. */
#pragma once

#include "bench/cli/options.h"
#include "bench/measure/session.h"
#include "bench/output/results.h"

/* Every measuring command takes SESSION_FLAGS, and one that loops over sizes RUN_FLAGS. */
extern const Flag HOST_MAP_FLAG, DRY_RUN_FLAG, RUN_RANKS_FLAG, DRY_RUN_FLAGS, SESSION_FLAGS,
    RUN_FLAGS;

/* Collective. Rank 0 alone reads the user's files, and writes the results. A rank that sits out
 * gets false, with an error of no kind. The session must not move, and needs session_close in any
 * case. */
bool session_open(const Options *options, Session *session, Results *results, Error *error);
void session_close(Session *session);
