/* The repair of a broadcast tree, as a local protocol in synchronous steps. docs/faults.md gives
 * the model.
 *
 * A node knows which of its own links work, and each neighbour's depth and parent as of the last
 * step. It keeps its parent while no neighbour is nearer to the root, and otherwise takes a nearest
 * one. A depth of as many as there are nodes means that the root cannot be reached. */
#pragma once

#include "topo/entropy/trees.h"

typedef struct {
    const Network *network; /* after the failures */
    const double *favour;
    int root, *parent, *depth; /* by node; the depth is what the node believes */
    Pool pool;
} Repair;

/* Steps are counted from the failure, to the first after which the state lasts. */
typedef struct {
    int cut_off;         /* reachable hosts whose branch was broken */
    int blink_steps;     /* until every reachable node hangs from the root again */
    int64_t blink_depth; /* the reachable hosts' summed depth in that tree */
    int settle_steps;    /* until it is a shortest-path tree */
    int reparented;      /* reachable hosts that end with another parent */
} Recovery;

/* Starts from a tree of the network before the failures. Call repair_free also after a failure. */
bool repair_begin(const Levels *before, const Tree *tree, const Network *after, Repair *repair,
                  Error *error);

/* Runs until nothing changes. `target` is of the network after the failures, from the root that the
 * nodes are to have; only the observer uses more of it than that root. */
bool repair_run(Repair *repair, const Levels *target, Recovery *recovery, Error *error);
void repair_free(Repair *repair);
