/* The adapter for SimGrid. Only its C++ interface can route on demand; a platform file would have
 * to list a route for every pair of hosts. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int directions;
    const double *bandwidth; /* bytes per second, by direction */
    double latency;          /* seconds, once for each message between hosts */
    int hosts, ranks;
    const int *placement;
    void *context;
    /* Returns the number of directions between two hosts. They last until the next call. */
    int (*route)(void *context, int from, int to, const int **directions);
    void (*run_rank)(void *context, int rank);
} SimgridPlatform;

/* Runs all ranks to their end, and returns how many got there. */
int simgrid_run_ranks(const SimgridPlatform *platform);
void simgrid_sleep(double seconds);

#ifdef __cplusplus
}
#endif
