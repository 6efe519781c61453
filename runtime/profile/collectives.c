/* Every collective, in its blocking, nonblocking and persistent forms.
 *
 * Where each rank gives its own counts, its messages are recorded one by one. Elsewhere the first
 * rank records a scheme, which `topocast profile` turns into messages. An argument is read only on
 * the ranks where MPI says that it matters. */
#include "base/arithmetic.h"
#include "runtime/profile/intercept.h"

/* The lengths of a buffer's blocks: one count or a list, of one type or a list. */
typedef struct {
    MPI_Count count;
    const void *counts;
    size_t width;
    MPI_Datatype type;
    const MPI_Datatype *types;
} Blocks;

#define EVEN(count_, type_) ((Blocks){.count = (count_), .type = (type_)})
#define LISTED(counts_, type_)                                                                     \
    ((Blocks){.counts = (counts_), .width = sizeof *(counts_), .type = (type_)})
#define TYPED(counts_, types_)                                                                     \
    ((Blocks){.counts = (counts_), .width = sizeof *(counts_), .types = (types_)})

static int64_t block_bytes(Blocks blocks, int index) {
    MPI_Count count = !blocks.counts                ? blocks.count
                      : blocks.width == sizeof(int) ? ((const int *)blocks.counts)[index]
                                                    : ((const MPI_Count *)blocks.counts)[index];
    return bytes_of(count, blocks.types ? blocks.types[index] : blocks.type);
}

/* Between the two groups of an intercommunicator, the root is MPI_ROOT. */
static bool is_root(const Group *group, int root) {
    return group->is_inter ? root == MPI_ROOT : root == group->rank;
}

static void follows(Call *call, MPI_Comm comm, Scheme scheme, int root, int64_t size) {
    const Group *group = group_of(comm);
    bool gives_all =
        group && (scheme == SCHEME_ALLTOALL || (scheme == SCHEME_SCATTER && is_root(group, root)));
    call_has_size(call, group, size, size * (gives_all ? group->ranks : scheme != SCHEME_SCATTER));
    call_follows(call, group, scheme, root, size);
}

/* Of a gather or scatter: the root's blocks describe it there, and the others' elsewhere. */
static int64_t rooted_size(MPI_Comm comm, int root, Blocks at_root, Blocks elsewhere) {
    const Group *group = group_of(comm);
    return !group || root == MPI_PROC_NULL
               ? 0
               : block_bytes(is_root(group, root) ? at_root : elsewhere, 0);
}

/* Its size is that of the mean block. */
static void sends_blocks(Call *call, const Group *group, const int *peers, int count,
                         Blocks blocks) {
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        int peer = peers ? peers[i] : i;
        int64_t bytes = peer == MPI_PROC_NULL ? 0 : block_bytes(blocks, i);
        if (bytes > 0)
            call_sends(call, group, peer, bytes);
        total += bytes;
    }
    call_has_size(call, group, divide_up(total, max_int(count, 1)), total);
}

static void sends_to_all(Call *call, MPI_Comm comm, Blocks blocks) {
    const Group *group = group_of(comm);
    sends_blocks(call, group, NULL, group ? group->ranks : 0, blocks);
}

static void sends_to_neighbours(Call *call, MPI_Comm comm, Blocks blocks) {
    const Group *group = group_with_neighbours(comm);
    if (group)
        sends_blocks(call, group, group->neighbours, group->neighbour_count, blocks);
}

static void gathers_unevenly(Call *call, MPI_Comm comm, int root, Blocks own) {
    const Group *group = group_of(comm);
    bool sends = group && root != MPI_PROC_NULL && !is_root(group, root);
    sends_blocks(call, group, &root, sends, own);
}

static void scatters_unevenly(Call *call, MPI_Comm comm, int root, Blocks blocks) {
    const Group *group = group_of(comm);
    sends_blocks(call, group, NULL, group && is_root(group, root) ? group->ranks : 0, blocks);
}

/* As a ring: each rank passes on every block but its successor's. */
static void allgathers_unevenly(Call *call, MPI_Comm comm, Blocks own, Blocks all) {
    const Group *group = group_of(comm);
    if (!group || group->is_inter) {
        sends_to_all(call, comm, own);
        return;
    }
    int next = (group->rank + 1) % group->ranks;
    int64_t total = 0;
    for (int rank = 0; rank < group->ranks; rank++)
        total += block_bytes(all, rank);
    call_has_size(call, group, divide_up(total, group->ranks), block_bytes(all, group->rank));
    call_sends(call, group, next, total - block_bytes(all, next));
}

/* Uneven blocks go straight to their owners. An intercommunicator's counts are of its own side. */
static void reduces_and_scatters(Call *call, MPI_Comm comm, Blocks blocks) {
    const Group *group = group_of(comm);
    int ranks;
    int64_t total = 0;
    bool are_even = true;
    PMPI_Comm_size(comm, &ranks);
    for (int rank = 0; blocks.counts && rank < ranks; rank++) {
        total += block_bytes(blocks, rank);
        are_even = are_even && total == (rank + 1) * block_bytes(blocks, 0);
    }
    if (are_even || !group || !group->is_ordinary) {
        follows(call, comm, SCHEME_REDUCE_SCATTER, 0,
                blocks.counts ? total : ranks * block_bytes(blocks, 0));
    } else {
        sends_to_all(call, comm, blocks);
        call->size = total;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and parameters cannot be bracketed */
#ifdef HAS_PERSISTENT_COLLECTIVES
#define PERSISTENT(name, c, parameters, arguments, after)                                          \
    PROFILE(name##_init, c, (UNPACK parameters, MPI_Info info, MPI_Request * request),             \
            (UNPACK arguments, info, request), call.persistent = request, after)
#else
#define PERSISTENT(name, c, parameters, arguments, after)
#endif

#define LATER_FORMS(name, immediate, c, parameters, arguments, after)                              \
    PROFILE(immediate, c, (UNPACK parameters, MPI_Request * request), (UNPACK arguments, request), \
            , after)                                                                               \
    PERSISTENT(name, c, parameters, arguments, after)

#define FORMS(name, immediate, c, parameters, arguments, before, after)                            \
    PROFILE(name, c, parameters, arguments, before, after)                                         \
    LATER_FORMS(name, immediate, c, parameters, arguments, after)

/* For the calls whose size one rank cannot know before they start. */
#define ALIGNS call_align(&call, comm, SCHEMES, 0)

#define WITH_SCHEME(name, immediate, c, parameters, arguments, scheme, root, length)               \
    PROFILE(name, c, parameters, arguments, call_align(&call, comm, scheme, call.size = length),   \
            follows(&call, comm, scheme, root, call.size))                                         \
    LATER_FORMS(name, immediate, c, parameters, arguments,                                         \
                follows(&call, comm, scheme, root, length))

#define REDUCTION(name, immediate, c, Count, scheme)                                               \
    WITH_SCHEME(                                                                                   \
        name, immediate, c,                                                                        \
        (const void *data, void *room, Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),  \
        (data, room, count, type, op, comm), scheme, 0, bytes_of(count, type))

/* What a rank sends and receives, as parameters and as arguments. */
#define OUT(Count) const void *data, Count count, MPI_Datatype type
#define OUT_ data, count, type
#define IN(Count) void *room, Count room_count, MPI_Datatype room_type
#define IN_ room, room_count, room_type
#define OUT_V(Count, Offset)                                                                       \
    const void *data, const Count counts[], const Offset starts[], MPI_Datatype type
#define OUT_V_ data, counts, starts, type
#define IN_V(Count, Offset)                                                                        \
    void *room, const Count room_counts[], const Offset room_starts[], MPI_Datatype room_type
#define IN_V_ room, room_counts, room_starts, room_type
#define BOTH_W(Count, Offset)                                                                      \
    const void *data, const Count counts[], const Offset starts[], const MPI_Datatype types[],     \
        void *room, const Count room_counts[], const Offset room_starts[],                         \
        const MPI_Datatype room_types[]
#define BOTH_W_ data, counts, starts, types, room, room_counts, room_starts, room_types

#define OWN_BLOCK (data == MPI_IN_PLACE ? bytes_of(room_count, room_type) : bytes_of(count, type))
#define ROOTS_VECTOR (root == MPI_PROC_NULL ? 0 : bytes_of(count, type))

#define COLLECTIVES(c, Count, Offset)                                                              \
    WITH_SCHEME(Bcast, Ibcast, c,                                                                  \
                (void *data, Count count, MPI_Datatype type, int root, MPI_Comm comm),             \
                (OUT_, root, comm), SCHEME_BCAST, root, ROOTS_VECTOR)                              \
    WITH_SCHEME(Reduce, Ireduce, c,                                                                \
                (const void *data, void *room, Count count, MPI_Datatype type, MPI_Op op,          \
                 int root, MPI_Comm comm),                                                         \
                (data, room, count, type, op, root, comm), SCHEME_REDUCE, root, ROOTS_VECTOR)      \
    REDUCTION(Allreduce, Iallreduce, c, Count, SCHEME_ALLREDUCE)                                   \
    REDUCTION(Scan, Iscan, c, Count, SCHEME_SCAN)                                                  \
    REDUCTION(Exscan, Iexscan, c, Count, SCHEME_SCAN)                                              \
    WITH_SCHEME(Allgather, Iallgather, c, (OUT(Count), IN(Count), MPI_Comm comm),                  \
                (OUT_, IN_, comm), SCHEME_ALLGATHER, 0, OWN_BLOCK)                                 \
    WITH_SCHEME(Alltoall, Ialltoall, c, (OUT(Count), IN(Count), MPI_Comm comm), (OUT_, IN_, comm), \
                SCHEME_ALLTOALL, 0, OWN_BLOCK)                                                     \
    FORMS(                                                                                         \
        Reduce_scatter_block, Ireduce_scatter_block, c,                                            \
        (const void *data, void *room, Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),  \
        (data, room, count, type, op, comm),                                                       \
        call_align(&call, comm, SCHEME_REDUCE_SCATTER, bytes_of(count, type)),                     \
        reduces_and_scatters(&call, comm, EVEN(count, type)))                                      \
    FORMS(Reduce_scatter, Ireduce_scatter, c,                                                      \
          (const void *data, void *room, const Count counts[], MPI_Datatype type, MPI_Op op,       \
           MPI_Comm comm),                                                                         \
          (data, room, counts, type, op, comm), ALIGNS,                                            \
          reduces_and_scatters(&call, comm, LISTED(counts, type)))                                 \
    FORMS(Gather, Igather, c, (OUT(Count), IN(Count), int root, MPI_Comm comm),                    \
          (OUT_, IN_, root, comm), ALIGNS,                                                         \
          follows(&call, comm, SCHEME_GATHER, root,                                                \
                  rooted_size(comm, root, EVEN(room_count, room_type), EVEN(count, type))))        \
    FORMS(Scatter, Iscatter, c, (OUT(Count), IN(Count), int root, MPI_Comm comm),                  \
          (OUT_, IN_, root, comm), ALIGNS,                                                         \
          follows(&call, comm, SCHEME_SCATTER, root,                                               \
                  rooted_size(comm, root, EVEN(count, type), EVEN(room_count, room_type))))        \
    FORMS(Gatherv, Igatherv, c, (OUT(Count), IN_V(Count, Offset), int root, MPI_Comm comm),        \
          (OUT_, IN_V_, root, comm), ALIGNS,                                                       \
          gathers_unevenly(&call, comm, root, EVEN(count, type)))                                  \
    FORMS(Scatterv, Iscatterv, c, (OUT_V(Count, Offset), IN(Count), int root, MPI_Comm comm),      \
          (OUT_V_, IN_, root, comm), ALIGNS,                                                       \
          scatters_unevenly(&call, comm, root, LISTED(counts, type)))                              \
    FORMS(Allgatherv, Iallgatherv, c, (OUT(Count), IN_V(Count, Offset), MPI_Comm comm),            \
          (OUT_, IN_V_, comm), ALIGNS,                                                             \
          allgathers_unevenly(&call, comm, EVEN(count, type), LISTED(room_counts, room_type)))     \
    FORMS(Alltoallv, Ialltoallv, c, (OUT_V(Count, Offset), IN_V(Count, Offset), MPI_Comm comm),    \
          (OUT_V_, IN_V_, comm), ALIGNS,                                                           \
          sends_to_all(&call, comm,                                                                \
                       data == MPI_IN_PLACE ? LISTED(room_counts, room_type)                       \
                                            : LISTED(counts, type)))                               \
    FORMS(Alltoallw, Ialltoallw, c, (BOTH_W(Count, Offset), MPI_Comm comm), (BOTH_W_, comm),       \
          ALIGNS,                                                                                  \
          sends_to_all(&call, comm,                                                                \
                       data == MPI_IN_PLACE ? TYPED(room_counts, room_types)                       \
                                            : TYPED(counts, types)))

#define WITH_NEIGHBOURS(name, c, parameters, arguments, blocks)                                    \
    FORMS(Neighbor_##name, Ineighbor_##name, c, (UNPACK parameters, MPI_Comm comm),                \
          (UNPACK arguments, comm), , sends_to_neighbours(&call, comm, blocks))

#define NEIGHBOUR_COLLECTIVES(c, Count, Offset)                                                    \
    WITH_NEIGHBOURS(allgather, c, (OUT(Count), IN(Count)), (OUT_, IN_), EVEN(count, type))         \
    WITH_NEIGHBOURS(allgatherv, c, (OUT(Count), IN_V(Count, Offset)), (OUT_, IN_V_),               \
                    EVEN(count, type))                                                             \
    WITH_NEIGHBOURS(alltoall, c, (OUT(Count), IN(Count)), (OUT_, IN_), EVEN(count, type))          \
    WITH_NEIGHBOURS(alltoallv, c, (OUT_V(Count, Offset), IN_V(Count, Offset)), (OUT_V_, IN_V_),    \
                    LISTED(counts, type))                                                          \
    WITH_NEIGHBOURS(alltoallw, c, (BOTH_W(Count, MPI_Aint)), (BOTH_W_), TYPED(counts, types))
/* NOLINTEND(bugprone-macro-parentheses) */

IN_BOTH_WIDTHS(COLLECTIVES)
IN_BOTH_WIDTHS(NEIGHBOUR_COLLECTIVES)
FORMS(Barrier, Ibarrier, , (MPI_Comm comm), (comm), ALIGNS,
      call_has_size(&call, group_of(comm), 0, 0))

/* These send too, but how much is the library's own affair. */
TIMED(Comm_dup, (MPI_Comm comm, MPI_Comm *made), (comm, made))
TIMED(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm *made), (comm, colour, key, made))
TIMED(Comm_split_type, (MPI_Comm comm, int kind, int key, MPI_Info info, MPI_Comm *made),
      (comm, kind, key, info, made))
TIMED(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made), (comm, group, made))
TIMED(Cart_create,
      (MPI_Comm comm, int count, const int sides[], const int wraps[], int reorder, MPI_Comm *made),
      (comm, count, sides, wraps, reorder, made))
TIMED(Cart_sub, (MPI_Comm comm, const int kept[], MPI_Comm *made), (comm, kept, made))
TIMED(Dist_graph_create_adjacent,
      (MPI_Comm comm, int in, const int sources[], const int *in_weights, int out,
       const int targets[], const int *out_weights, MPI_Info info, int reorder, MPI_Comm *made),
      (comm, in, sources, in_weights, out, targets, out_weights, info, reorder, made))
