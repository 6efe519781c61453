/* Succeeds only as one of two ranks. A launcher of the wrong MPI starts two jobs of one. */
#include <mpi.h>
#include <stddef.h>

int main(void) {
    int ranks;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Finalize();
    return ranks != 2;
}
