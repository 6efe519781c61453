/* The messages of the collectives that the profiler records only by their size: those of the
 * algorithms that MPICH chooses by default. docs/profile.md lists them. */
#pragma once

#include "collectives/contract.h"
#include "runtime/profile/record.h"

/* So many calls of one size on one group. */
typedef struct {
    Scheme scheme;
    int ranks, root, size_class;
    const int *members; /* their ranks in the world */
    double size, calls; /* the size is their mean */
} SchemeCalls;

/* What the preload layer serves it as, or NULL. */
const Operation *scheme_operation(Scheme scheme);

/* The same for the name of a call. */
const Operation *operation_of_call(const char *name);

/* Messages between ranks of the world. After a failure, it takes no more. */
typedef struct {
    EdgeVector bytes;
    double messages;
    Error error;
} Messages;

void messages_add(Messages *messages, int from, int to, double bytes, double count);
void scheme_expand(const SchemeCalls *calls, Messages *messages);
