/* The context of a measurement: all that a reader needs to judge it, or to repeat it. */
#pragma once

#include "bench/measure/session.h"
#include "bench/output/results.h"

/* Collective. Gives rank 0's results their title, context and warnings. */
bool context_describe(const Session *session, const char *work, Results *results, Error *error);

/* Collective, after measuring: how far each machine's clock was from rank 0's. */
bool context_add_clocks(const Session *session, Results *results, Error *error);

/* Not collective. Only the date, the hosts, the library and its settings. */
bool context_put_provenance(const Session *session, Results *results, Error *error);
