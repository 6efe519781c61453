/* A student's C file, compiled and loaded into each rank, as a timed operation. */
#pragma once

#include "bench/measure/timed_operation.h"

/* The skeletons in docs/lab declare these. A file has the first, or the other two. */
typedef struct {
    void (*broadcast)(char *buffer, int count, int root, MPI_Comm comm);
    MPI_Comm (*make_grid)(MPI_Comm comm, int rows, int columns);
    void (*halo_exchange)(const char *edges, char *halo, int count, MPI_Comm grid);
    int variant; /* or 0 */
} StudentCode;

/* All three are collective. Rank 0 compiles. The code stays loaded until the process ends. */
bool student_code_load(const char *path, MPI_Comm comm, StudentCode *code, Error *error);
bool timed_student_broadcast(TimedOperation *timed, const StudentCode *code, int size, int root,
                             MPI_Comm comm, Error *error);
bool timed_student_halo(TimedOperation *timed, const StudentCode *code, int size,
                        const int sides[2], MPI_Comm comm, Error *error);
