/* Finding each rank's host in the network. */
#pragma once

#include "bench/measure/session.h"
#include "bench/networks.h"

/* Collective. Fills the session's platform, network, job and nearest pair, and leaves in its
 * communicator only the ranks on sound hosts. The others get false, with an error of no kind. */
bool locate_ranks(NetworkRequest request, const char *host_map, Session *session, Error *error);

/* The part of that which needs no MPI: from the session's ranks, machines and platform to its
 * network and job. */
bool locate_job(NetworkRequest request, const char *host_map, Session *session, Error *error);
