/* Finding each rank's host in the network. */
#pragma once

#include "bench/measure/session.h"

/* Collective. Fills the session's source, network, job and nearest pair. */
bool locate_ranks(const Options *options, Session *session, Error *error);
