/* For sends.c: the tally of point-to-point traffic. Any thread may call these. */
#pragma once

#include <mpi.h>

/* Each takes the status of the library's own call, counts only a success, and returns the status.
 */
int record_send(int status, int count, MPI_Datatype type, int destination, MPI_Comm comm);
int record_persistent(int status, int count, MPI_Datatype type, int destination, MPI_Comm comm,
                      const MPI_Request *request);
int record_starts(int status, int count, const MPI_Request *requests);
void record_forget(MPI_Request request);
