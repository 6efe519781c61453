/* A shared-memory window among the ranks of one host. Each rank has a stretch of it that only it
 * writes; messages of no bytes say when a piece is there. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* Larger messages go without, since /dev/shm is often small and running out of it is fatal. */
enum { SHARED_LIMIT = 16 << 20 };

typedef struct {
    MPI_Win window;
    MPI_Group all, sharing;
} SharedMemory;

/* Collective. Ranks share if they give the same `host` and really do share memory. `bytes` is what
 * this rank will write. */
SharedMemory shared_open(MPI_Comm comm, int host, int64_t bytes);
void shared_close(SharedMemory *shared);

bool shared_with(const SharedMemory *shared, int rank);

/* The stretch of a rank of the communicator that the caller shares with. */
char *shared_stretch(const SharedMemory *shared, int rank);
