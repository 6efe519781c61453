/* An ordinary user of MPI_Bcast.
 *
 *     broadcasts BYTES REPETITIONS   prints the median seconds from a barrier to the last rank's
 * finish broadcasts                     checks odd datatypes, roots and communicators, and prints
 * "ok" */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_REPETITIONS = 99, LONGEST = 40000 };

static void require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "wrong: %s\n", what);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_broadcasts(int rank, int bytes, int repetitions) {
    unsigned char *buffer = calloc((size_t)bytes, 1);
    double seconds[MOST_REPETITIONS];
    for (int r = 0; r < repetitions; r++) {
        for (int i = 0; rank == 0 && i < bytes; i++)
            buffer[i] = (unsigned char)(i % 251 + r);
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        MPI_Bcast(buffer, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
        MPI_Allreduce(&(double){MPI_Wtime() - start}, &seconds[r], 1, MPI_DOUBLE, MPI_MAX,
                      MPI_COMM_WORLD);
        for (int i = 0; i < bytes; i++)
            require(buffer[i] == (unsigned char)(i % 251 + r), "a byte");
    }
    qsort(seconds, (size_t)repetitions, sizeof *seconds, compare);
    if (rank == 0)
        printf("%g\n", seconds[repetitions / 2]);
    free(buffer);
}

/* The same ints, which each rank holds in its own way: plain, with gaps, or backwards. */
static void check_datatypes(MPI_Comm comm, int length, int root) {
    static int buffer[2 * LONGEST];
    int rank;
    MPI_Comm_rank(comm, &rank);
    int stride = (int[]){1, 2, -1}[(rank + length) % 3],
        *first = buffer + (stride < 0 ? length - 1 : 0);
    MPI_Datatype type;
    MPI_Type_vector(length, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    for (int i = 0; i < 2 * length; i++)
        buffer[i] = -1;
    for (int i = 0; rank == root && i < length; i++)
        first[i * stride] = i + root;
    MPI_Bcast(first, stride == 1 ? length : 1, stride == 1 ? MPI_INT : type, root, comm);
    for (int i = 0; i < length; i++)
        require(first[i * stride] == i + root && (stride != 2 || buffer[2 * i + 1] == -1),
                "an int");
    MPI_Type_free(&type);
}

static void check_oddities(int rank, int ranks) {
    int caught, ints[1000] = {0}, half_ranks;
    MPI_Request wildcard;
    MPI_Irecv(&caught, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &wildcard);
    for (int length = 1, turn = 0; length <= LONGEST; length += 1 + length / 2, turn++)
        check_datatypes(MPI_COMM_WORLD, length, turn % ranks);
    MPI_Test(&wildcard, &caught, MPI_STATUS_IGNORE);
    require(!caught, "a message of the broadcast was caught");
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);

    MPI_Comm half, both;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Comm_size(half, &half_ranks);
    check_datatypes(half, LONGEST, half_ranks - 1);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &both);
    ints[999] = rank == 0 ? 42 : 0;
    MPI_Bcast(ints, 1000, MPI_INT, rank % 2 ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL, both);
    require(ints[999] == (rank == 0 || rank % 2 ? 42 : 0), "across an intercommunicator");
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
    if (rank == 0)
        puts("ok");
}

int main(int count, char **words) {
    int rank, ranks;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (count == 3)
        time_broadcasts(rank, (int)strtol(words[1], NULL, 10),
                        (int)strtol(words[2], NULL, 10) % (MOST_REPETITIONS + 1));
    else
        check_oddities(rank, ranks);
    MPI_Finalize();
    return 0;
}
