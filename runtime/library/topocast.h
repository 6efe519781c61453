/* libtopocast: broadcasts and communicators that know the network.
 *
 *     mpicc program.c $(pkg-config --cflags --libs topocast)
 *
 * Call these between MPI_Init and MPI_Finalize. A collective function must be called by every rank
 * of its communicator, with the same arguments unless it says otherwise, and returns the same
 * status on all of them. Nothing prints or exits. Every message goes over a private copy of the
 * communicator, so none can match a receive of yours. One thread at a time may use a handle.
 *
 * What is declared here keeps working in every later release. */
#ifndef TOPOCAST_H
#define TOPOCAST_H

#include <mpi.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif

/* What a function that can fail returns. After a failure its result is NULL or MPI_COMM_NULL. */
enum {
    TOPOCAST_SUCCESS = 0,
    TOPOCAST_ERROR_RUN = 1,  /* no memory, or a system call failed */
    TOPOCAST_ERROR_INPUT = 2 /* a bad argument or file, or one past a stated limit */
};

/* One line on this thread's last failure: what was wrong, and the cure. */
const char *topocast_error_message(void);
const char *topocast_version(void);

/* A network, and the calling process's host in it. */
typedef struct topocast_network topocast_network;

/* Collective. `source` is read on rank 0 only: a file such as topology.conf, a family such as
 * "torus:4x4", or NULL to assume that all machines share a switch. Processes find their hosts by
 * name, or else fill a family's hosts in order. The network then serves any communicator made of
 * these processes. */
int topocast_network_load(MPI_Comm comm, const char *source, topocast_network **network);

/* The name of this process's host. It lasts as long as the network. */
const char *topocast_network_host(const topocast_network *network);

/* Not collective. What was made with the network outlives it. NULL is ignored. */
void topocast_network_free(topocast_network *network);

/* A broadcast of a fixed size from a fixed root, prepared once to be run often. */
typedef struct topocast_bcast topocast_bcast;

/* Collective. `algorithm` is a name from 'topocast bcast --help', or NULL for "auto". */
int topocast_bcast_create(const topocast_network *network, MPI_Comm comm, size_t bytes, int root,
                          const char *algorithm, topocast_bcast **plan);

/* Collective, with a buffer of each rank's own. Like MPI_Bcast, it returns when that buffer may be
 * used. */
int topocast_bcast_run(topocast_bcast *plan, void *buffer);

/* The algorithm that runs, which for "auto" is its choice. */
const char *topocast_bcast_algorithm(const topocast_bcast *plan);

/* Collective. NULL is ignored. */
void topocast_bcast_free(topocast_bcast *plan);

/* Collective. MPI_Cart_create, with the ranks reordered for the least congestion. Ask the new
 * communicator for your rank, and free it with MPI_Comm_free. The search may take seconds. */
int topocast_cart_create(const topocast_network *network, MPI_Comm comm, int ndims,
                         const int dims[], const int periods[], MPI_Comm *cart);

/* Collective. MPI_Dist_graph_create_adjacent, reordered likewise, with weights as relative traffic.
 * Rank r of `comm` describes vertex r, and whichever process gets rank r in `graph` has that
 * vertex's neighbours; ask MPI_Dist_graph_neighbors for yours. */
int topocast_dist_graph_create_adjacent(const topocast_network *network, MPI_Comm comm,
                                        int indegree, const int *sources, const int *sourceweights,
                                        int outdegree, const int *destinations,
                                        const int *destweights, MPI_Info info, MPI_Comm *graph);

#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
