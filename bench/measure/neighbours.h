/* A neighbour exchange as a timed operation. */
#pragma once

#include "bench/measure/timed_operation.h"
#include "runtime/topology.h"

/* The buffer that a rank of the pattern needs. */
int64_t exchange_bytes(const Pattern *pattern, int64_t size, int rank);

/* Point-to-point on `channel`, or through the neighbourhood collective if that is NULL. */
bool timed_exchange(TimedOperation *timed, const Pattern *pattern, int64_t size,
                    const Topology *topology, Channel *channel, Error *error);

/* The same with synchronous sends, for messages under 2 GiB. */
bool timed_synchronous_exchange(TimedOperation *timed, const Pattern *pattern, int64_t size,
                                MPI_Comm comm, Error *error);
