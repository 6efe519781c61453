/* Makes known calls for the profiler to count: traffic CASE, on 4 ranks. It exits with 1 if a
 * result is wrong. tests/profile/test_counts.py has the expected figures. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RANKS = 4, ROOM = 1 << 18 };
#define WORLD MPI_COMM_WORLD

static int rank, ranks, next, previous, out[ROOM], in[ROOM];

static void rest(long milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

/* To the next rank: 40 + 400 + 3 x 80 + 12 bytes. */
static void messages(void) {
    MPI_Request requests[2];
    MPI_Datatype triple;
    MPI_Sendrecv(out, 10, MPI_INT, next, 0, in, 10, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 100, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Ssend(out, 100, MPI_INT, next, 0, WORLD);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Send(out, 1000, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv_init(in, 20, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Send_init(out, 20, MPI_INT, next, 0, WORLD, &requests[1]);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, (MPI_Status[2]){{0}});
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Type_vector(3, 1, 2, MPI_INT, &triple);
    MPI_Type_commit(&triple);
#if MPI_VERSION >= 4
    MPI_Sendrecv_replace_c(in, 1, triple, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
#else
    MPI_Sendrecv_replace(in, 1, triple, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
#endif
    MPI_Type_free(&triple);
    if (in[1] != previous)
        exit(1);
}

/* From a to b: 2 x 8, and then 4 (a + 1)(b + 1) bytes. */
static void all_to_all(void) {
    int counts[RANKS], starts[RANKS];
    MPI_Request request;
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, WORLD);
    MPI_Ialltoall(out, 2, MPI_INT, in, 2, MPI_INT, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int peer = 0; peer < RANKS; peer++) {
        counts[peer] = (rank + 1) * (peer + 1);
        starts[peer] = 16 * peer;
    }
    MPI_Alltoallv(out, counts, starts, MPI_INT, in, counts, starts, MPI_INT, WORLD);
}

/* On an open line of the ranks in the order 0 2 1 3: 20 bytes to each neighbour. */
static void neighbours(void) {
    MPI_Comm turned, line;
    MPI_Comm_split(WORLD, 0, rank % 2, &turned);
    MPI_Cart_create(turned, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
    MPI_Neighbor_alltoall(out, 5, MPI_INT, in, 5, MPI_INT, line);
    MPI_Comm_free(&line);
    MPI_Comm_free(&turned);
}

/* 24 bytes are put to the next rank, and 28 fetched from it. */
static void windows(void) {
    MPI_Win window;
    int *shared;
    MPI_Win_allocate(256, sizeof(int), MPI_INFO_NULL, WORLD, &shared, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 6, MPI_INT, next, 0, 6, MPI_INT, window);
    MPI_Get(in, 7, MPI_INT, next, 8, 7, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

/* Arguments that matter only at the root are null elsewhere. 200 communicators come and go. */
static void rooted(void) {
    MPI_Datatype at_root = rank == 1 ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Gatherv(out, 2, MPI_INT, in, rank == 1 ? (int[]){2, 2, 2, 2} : NULL, (int[]){0, 2, 4, 6},
                at_root, 1, WORLD);
    MPI_Scatter(out, 3, at_root, in, 3, MPI_INT, 1, WORLD);
    for (int i = 0; i < 200; i++) {
        MPI_Comm pair;
        MPI_Comm_split(WORLD, rank / 2, 0, &pair);
        MPI_Bcast(in, 1, MPI_INT, 1, pair);
        MPI_Comm_free(&pair);
    }
}

static void two_groups(void) {
    MPI_Comm half, both;
    MPI_Comm_split(WORLD, rank / 2, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 0, &both);
    MPI_Allreduce(out, in, 25, MPI_INT, MPI_SUM, both);
    MPI_Sendrecv(out, 1, MPI_INT, rank % 2, 0, in, 1, MPI_INT, rank % 2, 0, both,
                 MPI_STATUS_IGNORE);
}

static void regions(void) {
    for (int level = 0; level < 4; level++) {
        MPI_Pcontrol(level);
        for (int i = 0; i <= level; i++)
            MPI_Barrier(WORLD);
    }
}

static void *swap_often(void *tag) {
    for (int i = 0, room; i < 100; i++)
        MPI_Sendrecv(&i, 1, MPI_INT, next, *(int *)tag, &room, 1, MPI_INT, previous, *(int *)tag,
                     WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

static void threads(void) {
    pthread_t other;
    pthread_create(&other, NULL, swap_often, &(int){1});
    swap_often(&(int){2});
    pthread_join(other, NULL);
}

static void late(void) {
    for (int i = 0; i < 4; i++) {
        rest(rank == 2 ? 250 : 0);
        MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    }
}

/* On any even number of ranks. */
static void far_pairs(void) {
    int far = (rank + ranks / 2) % ranks;
    for (int i = 0; i < 2; i++)
        MPI_Sendrecv(out, ROOM, MPI_INT, far, 0, in, ROOM, MPI_INT, far, 0, WORLD,
                     MPI_STATUS_IGNORE);
    if (in[0] != far)
        exit(1);
}

static void broadcasts(void) {
    for (int i = 0; i < 2; i++)
        MPI_Bcast(out, ROOM, MPI_INT, 0, WORLD);
    if (out[ROOM - 1] != 0)
        exit(1);
}

/* Each of these ends after all ranks have made one broadcast. */
static void stop_on(int stopping) {
    MPI_Bcast(in, 1, MPI_INT, 0, WORLD);
    MPI_Barrier(WORLD);
    rest(rank == stopping ? 0 : 100000);
}

static void aborts(void) {
    stop_on(3);
    MPI_Abort(WORLD, 7);
}

static void crashes(void) {
    stop_on(1);
    raise(SIGKILL);
}

static void hangs(void) {
    stop_on(0);
    puts("hanging");
    fflush(stdout);
    rest(100000);
}

/* Prints the nanoseconds of a call. */
static void overhead(void) {
    enum { CALLS = 200000 };
    double least[2] = {1, 1};
    for (int pass = 0; pass < 20; pass++) {
        double start = MPI_Wtime();
        for (int i = 0; i < CALLS; i++)
            if (pass % 2)
                MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
            else
                MPI_Sendrecv(out, 1, MPI_INT, rank, 0, in, 1, MPI_INT, rank, 0, WORLD,
                             MPI_STATUS_IGNORE);
        double each = (MPI_Wtime() - start) / CALLS;
        least[pass % 2] = each < least[pass % 2] ? each : least[pass % 2];
    }
    if (rank == 0)
        printf("%g %g\n", 1e9 * least[0], 1e9 * least[1]);
}

int main(int argc, char **argv) {
#define CASE(name)                                                                                 \
    { #name, name }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(messages), CASE(all_to_all), CASE(neighbours), CASE(windows),
                 CASE(rooted),   CASE(two_groups), CASE(regions),    CASE(threads),
                 CASE(late),     CASE(far_pairs),  CASE(broadcasts), CASE(aborts),
                 CASE(crashes),  CASE(hangs),      CASE(overhead)};
    MPI_Init_thread(&argc, &argv,
                    strcmp(argv[1], "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                    &(int){0});
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    next = (rank + 1) % ranks;
    previous = (rank + ranks - 1) % ranks;
    for (int i = 0; i < ROOM; i++)
        out[i] = rank;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    if (rank == 0)
        puts("done");
    MPI_Finalize();
    return argc > 2 && rank == 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
