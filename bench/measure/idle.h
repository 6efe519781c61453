/* What a rank does while MPI waits.
 *
 * MPI libraries spin, which is right with a core to each rank and ruinous without: a barrier of 16
 * ranks on 2 cores takes 100 ms. The cure has to reach inside blocking calls, or it would favour
 * our algorithms over MPI_Bcast. The choice holds for the whole process. */
#pragma once

typedef enum {
    IDLE_SPIN,
    IDLE_YIELD, /* give the core to another rank */
    IDLE_SLEEP, /* sleep until a packet comes; only where all traffic is TCP, as in the emulator */
} IdleMode;

void idle_choose(IdleMode chosen);

/* Call after some communication. If this MPI's waiting turned out to be out of reach, a timer
 * makes it yield instead. */
void idle_enforce(void);
