/* libtopocast-preload.so stands between an unmodified program and MPI, through the PMPI interface.
 * The program's calls carry nothing of ours, so the layer's state is global. Rank 0's environment
 * sets it up, and all ranks therefore behave alike. */
#pragma once

#include "collectives/tuning.h"
#include "runtime/library/site.h"

typedef struct {
    bool records, reorders, tunes;
    Tuning tuning;
    Site site;
    int keyval;
} Layer;

extern Layer layer;

/* Set while the layer itself calls MPI, which its own functions then pass straight on. */
extern _Thread_local bool layer_is_busy;

/* What the layer knows of a communicator. It goes when that is freed. */
typedef struct {
    int ranks;        /* that it can send to */
    int *world_rank;  /* of each, or MPI_UNDEFINED */
    bool is_ordinary; /* an intracommunicator, all of whose ranks are in our MPI_COMM_WORLD */
    struct Broadcasts *broadcasts; /* or NULL */
} Known;

/* Not collective. NULL only for MPI_COMM_NULL, which is left to the library to refuse. */
Known *layer_know(MPI_Comm comm);

/* Where the ranks could no longer agree, running out of memory has to end the job. */
void *layer_require(void *memory);
void layer_warn(const char *what, const Error *error);

/* broadcast.c. Collective. */
void broadcasts_free(struct Broadcasts *broadcasts);

/* record.c. The last is collective. */
void record_begin(void);
void record_broadcast(int64_t bytes, int ranks);
void record_finish(void);
