/* A program that was built with another MPI than the profiler has other handles, and would crash in
 * it. One that is linked with its MPI starts again without the profiler, before it has done
 * anything. */
#pragma once

/* For one that loads its MPI later, as Python does, that is too late. This ends it, and says why.
 */
void rival_refuse(void);
