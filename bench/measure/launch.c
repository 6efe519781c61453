#include "bench/measure/launch.h"

#include <hwloc.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "bench/cluster/emulated.h"
#include "bench/measure/idle.h"

enum { MASK_WORDS = 128 };

/* The launcher's own variables come first. Slurm's count only in a step that srun started: a batch
 * script has them too, though it is one process. */
static int launcher_value(const char *mpich, const char *open_mpi, const char *slurm,
                          int fallback) {
    const char *text = getenv(mpich);
    if (!text)
        text = getenv(open_mpi);
    if (!text && getenv("SLURM_STEP_NUM_TASKS") && !isatty(STDIN_FILENO))
        text = getenv(slurm);
    int64_t value;
    return text && read_integer(text, &value) ? (int)value : fallback;
}

int launcher_rank(void) {
    return launcher_value("PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID", 0);
}

int launcher_size(void) {
    return launcher_value("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", 1);
}

bool launch_begin(void) {
    /* Until the ranks have been counted, assume that they are crowded. */
    idle_choose(emulated_is_active() ? IDLE_SLEEP : IDLE_YIELD);
    MPI_Init(NULL, NULL);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &(int){0});
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return (ranks > 1 ? rank : launcher_rank()) == 0;
}

/* The barrier keeps every rank alive until rank 0 has printed: a launcher may end the whole job
 * when the first rank exits with an error. */
void launch_end(void) {
    fflush(NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_T_finalize();
    MPI_Finalize();
}

static void read_binding(unsigned long *mask, int *numa) {
    hwloc_topology_t topology;
    hwloc_bitmap_t bound = hwloc_bitmap_alloc();
    if (bound && hwloc_topology_init(&topology) == 0) {
        if (hwloc_topology_load(topology) == 0 &&
            hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_PROCESS) == 0) {
            for (int word = 0; word < MASK_WORDS; word++)
                mask[word] = hwloc_bitmap_to_ith_ulong(bound, word);
            for (hwloc_obj_t node = NULL; *numa < 0 && (node = hwloc_get_next_obj_by_type(
                                                            topology, HWLOC_OBJ_NUMANODE, node));)
                if (hwloc_bitmap_isincluded(bound, node->cpuset))
                    *numa = (int)node->os_index;
        }
        hwloc_topology_destroy(topology);
    }
    hwloc_bitmap_free(bound);
}

Launch launch_survey(MPI_Comm comm) {
    Launch launch = {.numa = -1};
    if (emulated_is_active())
        MPI_Comm_dup(comm, &launch.machine);
    else
        MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &launch.machine);

    unsigned long own[MASK_WORDS] = {0}, all[MASK_WORDS];
    read_binding(own, &launch.numa);
    MPI_Allreduce(own, all, MASK_WORDS, MPI_UNSIGNED_LONG, MPI_BOR, launch.machine);
    for (int word = 0; word < MASK_WORDS; word++)
        launch.cores += __builtin_popcountl(all[word]);
    if (launch.cores == 0)
        launch.cores = (int)sysconf(_SC_NPROCESSORS_ONLN); /* no binding here */

    int ranks, anywhere;
    MPI_Comm_size(launch.machine, &ranks);
    MPI_Allreduce(&(int){ranks > launch.cores}, &anywhere, 1, MPI_INT, MPI_LOR, comm);
    launch.oversubscribed = anywhere;
    if (!emulated_is_active() && ranks <= launch.cores)
        idle_choose(IDLE_SPIN);
    else
        idle_enforce();
    return launch;
}

void launch_free(Launch *launch) {
    MPI_Comm_free(&launch->machine);
}

int64_t launch_free_memory(void) {
    int64_t bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), kibibytes;
    Text text;
    if (text_read("/proc/meminfo", &text, &(Error){0})) {
        for (int line = 0; line < text.count; line++) {
            char *words[2];
            if (split_words(text.lines[line], BLANKS, words, 2) >= 2 &&
                strcmp(words[0], "MemAvailable:") == 0 && read_integer(words[1], &kibibytes))
                bytes = 1024 * kibibytes;
        }
    }
    text_free(&text);
    return bytes;
}
