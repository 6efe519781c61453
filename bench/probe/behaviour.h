/* Whether a fabric with several paths behaves as if its routes were fixed, hashed or spread.
 *
 * The hosts of one switch send to the same receivers in several pairings. Fixed routes depend on
 * the receiver alone, so the same receivers are slow each time. Hashed ones depend on the sender
 * too. And spread flows never collide, so none is slower than another. */
#pragma once

#include "bench/output/results.h"
#include "bench/probe/pairs.h"

/* Collective. Adds `routing_seen` and `routing_evidence` to rank 0's context. */
bool put_behaviour(const Probe *probe, Results *results, Error *error);
