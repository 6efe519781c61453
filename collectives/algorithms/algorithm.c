#include "collectives/algorithms/algorithm.h"

#include <ctype.h>
#include <string.h>

#include "base/arithmetic.h"

#define OURS(word, function, text)                                                                 \
    { .name = (word), .summary = (text), .build = (function) }
#define TEXTBOOK(word, function, text)                                                             \
    { .name = (word), .summary = (text), .build = (function), .in_libraries = true }
#define LIBRARY                                                                                    \
    {                                                                                              \
        .name = "mpi", .summary = "the MPI library's own, as the baseline",                        \
        .kind = ALGORITHM_LIBRARY                                                                  \
    }
#define FORCED(word, text, ...)                                                                    \
    {                                                                                              \
        .name = (word), .summary = (text), .kind = ALGORITHM_LIBRARY,                              \
        .forced = &(const LibraryAlgorithm) {                                                      \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define AUTO                                                                                       \
    {                                                                                              \
        .name = "auto", .summary = "the cost model's choice, or mpi if none is clearly better",    \
        .kind = ALGORITHM_AUTO                                                                     \
    }

static const Algorithm BROADCASTS[] = {
    TEXTBOOK("binomial", build_binomial, "the informed ranks double in each round"),
    OURS("flat", build_flat, "the root sends to every rank"),
    OURS("knomial", build_knomial, "the informed ranks multiply by --radix"),
    OURS("binary", build_binary, "a pipeline down a binary tree"),
    OURS("kary", build_kary, "a pipeline down a tree of --radix children"),
    OURS("ring", build_ring, "a pipeline from each rank to the next"),
    OURS("two-way-ring", build_two_way_ring, "half of the message each way round"),
    TEXTBOOK("scatter-ring", build_scatter_ring, "scatter, then allgather round a ring"),
    TEXTBOOK("scatter-doubling", build_scatter_doubling,
             "scatter, then allgather by recursive doubling"),
    OURS("two-tree", build_two_tree, "two binary trees, each rank a leaf in one"),
    OURS("circulant", build_circulant, "n blocks in the fewest rounds possible"),
    OURS("bine", build_bine, "a binomial tree with shorter steps, in both directions"),
    OURS("divide", build_divide, "halves the network, so that a round's transfers keep apart"),
    OURS("greedy", build_greedy, "over neighbour links only, on a direct network"),
    OURS("hierarchical", build_hierarchical, "switches, hosts, NUMA nodes, then shared memory"),
    OURS("multitree", build_multitree,
         "pipelines over trees that keep all of the root's links busy"),
    OURS("entropy", build_entropy, "down Patterson's shortest-path tree, on a direct network"),
    OURS("low-entropy", build_low_entropy, "down a shortest-path tree of low entropy"),
    OURS("random-tree", build_random_tree, "down a random shortest-path tree"),
    AUTO,
    LIBRARY,
    FORCED("mpi:binomial", "MPICH's or Open MPI's own, like the next two", "binomial", 6, 0),
    FORCED("mpi:scatter-ring", "its scatter and ring allgather", "scatter_ring_allgather", 9, 0),
    FORCED("mpi:scatter-doubling", "its scatter and recursive doubling",
           "scatter_recursive_doubling_allgather", 8, 0),
    FORCED("mpi:smp", "MPICH's, between hosts and then inside them", "smp", 0, 0),
    FORCED("mpi:tree", "MPICH's tree", "tree", 0, 0),
    FORCED("mpi:pipelined-tree", "MPICH's pipelined tree", "pipelined_tree", 0, 0),
    FORCED("mpi:flat", "Open MPI's basic_linear", NULL, 1, 0),
    FORCED("mpi:ring", "Open MPI's pipeline, in segments of 64K", NULL, 3, 64 << 10),
    FORCED("mpi:split-binary", "Open MPI's split_binary_tree, likewise", NULL, 4, 64 << 10),
    FORCED("mpi:binary", "Open MPI's binary_tree, likewise", NULL, 5, 64 << 10),
    FORCED("mpi:knomial", "Open MPI's knomial", NULL, 7, 0),
    {0},
};

static const Algorithm ALLGATHERS[] = {
    TEXTBOOK("ring", build_allgather_ring, "P - 1 rounds, each rank to the next"),
    TEXTBOOK("doubling", build_allgather_doubling,
             "recursive doubling: log2 P rounds of exchanges"),
    AUTO,
    LIBRARY,
    {0},
};

const Algorithm *algorithms_of(Operation operation) {
    return operation == OPERATION_ALLGATHER ? ALLGATHERS : BROADCASTS;
}

static bool is_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (*a == '\0')
            return true;
    }
}

const Algorithm *algorithm_find(Operation operation, const char *name) {
    for (const Algorithm *algorithm = algorithms_of(operation); algorithm->name; algorithm++)
        if (is_same_name(name, algorithm->name) ||
            (algorithm->forced && algorithm->forced->mpich &&
             is_same_name(name, label_format("mpi:%s", algorithm->forced->mpich).text)))
            return algorithm;
    return NULL;
}

static void build(const Algorithm *algorithm, const Task *task, Schedule *schedule) {
    if (algorithm->stored)
        stored_build(algorithm->stored, task, schedule);
    else
        algorithm->build(task, schedule);
}

/* Every byte of a broadcast travels down some tree, so backwards it is summed up that tree. The
 * broadcast is built in units of one element, so that none is ever split. */
static void build_reduction(const Algorithm *algorithm, Task task, Schedule *schedule) {
    task.operation = OPERATION_BCAST;
    task.size /= ELEMENT_BYTES;
    task.segment = divide_up(task.segment, ELEMENT_BYTES);
    task.model.bandwidth /= ELEMENT_BYTES;
    task.model.burst /= ELEMENT_BYTES;
    task.model.window = divide_up(task.model.window, ELEMENT_BYTES);
    build(algorithm, &task, schedule);
    schedule_reverse(schedule);
    schedule->shares_memory = false;
    for (int64_t i = 0; i < schedule->transfers.count; i++) {
        schedule->transfers.items[i].offset *= ELEMENT_BYTES;
        schedule->transfers.items[i].length *= ELEMENT_BYTES;
    }
}

bool algorithm_fill(const Algorithm *algorithm, const Task *task, Schedule *schedule,
                    Error *error) {
    if (task->operation == OPERATION_REDUCE)
        build_reduction(algorithm, *task, schedule);
    else
        build(algorithm, task, schedule);
    return schedule_finish(schedule, error);
}

bool algorithm_schedule(const Algorithm *algorithm, const Task *task, int only, Schedule *schedule,
                        Error *error) {
    *schedule = schedule_begin(task->ranks, only);
    return algorithm_fill(algorithm, task, schedule, error);
}
