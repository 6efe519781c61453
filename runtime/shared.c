#include "runtime/shared.h"

#include <stddef.h>

SharedMemory shared_open(MPI_Comm comm, int host, int64_t bytes) {
    SharedMemory shared;
    MPI_Comm machine, sharing;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, host, 0, &sharing);

    /* Apart from the others, each stretch lands in the memory nearest to its writer. */
    MPI_Info apart;
    MPI_Info_create(&apart);
    MPI_Info_set(apart, "alloc_shared_noncontig", "true");
    MPI_Win_allocate_shared(bytes, 1, apart, sharing, &(char *){NULL}, &shared.window);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, shared.window);
    MPI_Comm_group(comm, &shared.all);
    MPI_Comm_group(sharing, &shared.sharing);
    MPI_Info_free(&apart);
    MPI_Comm_free(&sharing);
    MPI_Comm_free(&machine);
    return shared;
}

void shared_close(SharedMemory *shared) {
    MPI_Win_unlock_all(shared->window);
    MPI_Win_free(&shared->window);
    MPI_Group_free(&shared->all);
    MPI_Group_free(&shared->sharing);
}

static int local_rank(const SharedMemory *shared, int rank) {
    int local;
    MPI_Group_translate_ranks(shared->all, 1, &rank, shared->sharing, &local);
    return local;
}

bool shared_with(const SharedMemory *shared, int rank) {
    return local_rank(shared, rank) != MPI_UNDEFINED;
}

char *shared_stretch(const SharedMemory *shared, int rank) {
    char *stretch;
    MPI_Win_shared_query(shared->window, local_rank(shared, rank), &(MPI_Aint){0}, &(int){0},
                         &stretch);
    return stretch;
}
