#include "runtime/profile/groups.h"

#include <stdatomic.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "runtime/profile/ledger.h"

static int comm_key, window_key;
static Group world;

/* Reading an attribute is slow beside a short call, so the last answer stands until any
 * communicator is freed. */
static atomic_uint frees;
static struct {
    MPI_Comm comm;
    Group *group;
    unsigned frees;
} last;

static int forget(Group *group) {
    frees++;
    free(group->world_rank);
    free(group->neighbours);
    free(group);
    return MPI_SUCCESS;
}

static int forget_comm(MPI_Comm comm, int key, void *group, void *extra) {
    (void)comm, (void)key, (void)extra;
    return forget(group);
}

static int forget_window(MPI_Win window, int key, void *group, void *extra) {
    (void)window, (void)key, (void)extra;
    return forget(group);
}

/* Only the first rank lists the members, and only once for any one set of them. */
static void identify(Group *group) {
    for (int rank = 0; rank < group->ranks; rank++)
        group->id = random_mix(group->id + 1 + (uint64_t)group_world_rank(group, rank));
    if (group->rank > 0 || !group->is_ordinary)
        return;
    for (int first = 0; first < group->ranks; first += ENTRY_MEMBER_COUNT) {
        Entry *entry = ledger_find(ENTRY_MEMBERS, group->id, first, group->ranks, 0);
        for (int i = 0; i < min_int(ENTRY_MEMBER_COUNT, group->ranks - first); i++)
            entry->members[i] = group_world_rank(group, first + i);
    }
}

void groups_begin(void) {
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_comm, &comm_key, NULL);
    PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, forget_window, &window_key, NULL);
    world =
        (Group){.rank = ledger.header->rank, .ranks = ledger.header->ranks, .is_ordinary = true};
    identify(&world);
}

/* Frees `peers`. */
static Group *create(MPI_Group peers, bool is_inter) {
    int ranks;
    PMPI_Group_size(peers, &ranks);
    Group *group = malloc(sizeof *group);
    int *own = malloc((size_t)ranks * sizeof(int)), *in_world = malloc((size_t)ranks * sizeof(int));
    if (group && own && in_world) {
        *group = (Group){
            .ranks = ranks, .world_rank = in_world, .is_ordinary = !is_inter, .is_inter = is_inter};
        MPI_Group all;
        for (int rank = 0; rank < ranks; rank++)
            own[rank] = rank;
        PMPI_Comm_group(MPI_COMM_WORLD, &all);
        PMPI_Group_translate_ranks(peers, ranks, own, all, in_world);
        PMPI_Group_free(&all);
        PMPI_Group_rank(peers, &group->rank);
        for (int rank = 0; rank < ranks; rank++)
            group->is_ordinary = group->is_ordinary && in_world[rank] != MPI_UNDEFINED;
        identify(group);
    } else {
        free(group);
        free(in_world);
        group = NULL;
        ledger.header->is_full = true;
    }
    free(own);
    PMPI_Group_free(&peers);
    return group;
}

Group *group_of(MPI_Comm comm) {
    if (comm == MPI_COMM_WORLD)
        return &world;
    if (last.group && last.comm == comm && last.frees == frees)
        return last.group;
    Group *group = NULL;
    int found, is_inter;
    unsigned before = frees;
    if (comm == MPI_COMM_NULL || PMPI_Comm_get_attr(comm, comm_key, &group, &found) != MPI_SUCCESS)
        return NULL;
    if (!found) {
        MPI_Group peers;
        PMPI_Comm_test_inter(comm, &is_inter);
        (is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &peers);
        if ((group = create(peers, is_inter)))
            PMPI_Comm_set_attr(comm, comm_key, group);
    }
    last.comm = comm;
    last.frees = before;
    return last.group = group;
}

Group *group_of_window(MPI_Win window) {
    Group *group = NULL;
    int found;
    if (PMPI_Win_get_attr(window, window_key, &group, &found) != MPI_SUCCESS || found)
        return group;
    MPI_Group peers;
    PMPI_Win_get_group(window, &peers);
    if ((group = create(peers, false)))
        PMPI_Win_set_attr(window, window_key, group);
    return group;
}

static void list_neighbours(MPI_Comm comm, Group *group) {
    int kind, in = 0, out = 0, weighted = false;
    PMPI_Topo_test(comm, &kind);
    if (kind == MPI_CART)
        PMPI_Cartdim_get(comm, &out);
    else if (kind == MPI_GRAPH)
        PMPI_Graph_neighbors_count(comm, group->rank, &out);
    else
        PMPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted);
    int *list = group->neighbours = calloc(2 * ((size_t)in + (size_t)out) + 1, sizeof(int));
    if (!list)
        return;
    for (int d = 0; kind == MPI_CART && d < out; d++)
        PMPI_Cart_shift(comm, d, 1, &list[2 * d], &list[2 * d + 1]);
    if (kind == MPI_GRAPH)
        PMPI_Graph_neighbors(comm, group->rank, out, list);
    if (kind == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors(comm, in, list + 2 * out, list + 2 * out + in, out, list,
                                  list + out);
    group->neighbour_count = kind == MPI_CART ? 2 * out : out;
}

Group *group_with_neighbours(MPI_Comm comm) {
    Group *group = group_of(comm);
    if (group && !group->neighbours)
        list_neighbours(comm, group);
    return group;
}
