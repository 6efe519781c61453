/* reorder=1, for real. Arguments that the placing refuses go to the library, which knows how the
 * program wants its errors handled. */
#include "runtime/library/placing.h"
#include "runtime/preload/layer.h"

static bool enter(MPI_Comm comm, int reorder) {
    if (!reorder || !layer.reorders || layer_is_busy)
        return false;
    const Known *known = layer_know(comm);
    layer_is_busy = known && known->is_ordinary;
    return layer_is_busy;
}

EXPORTED int MPI_Cart_create(MPI_Comm comm_old, int ndims, const int dims[], const int periods[],
                             int reorder, MPI_Comm *comm_cart) {
    if (enter(comm_old, reorder)) {
        bool ok =
            place_cartesian(&layer.site, comm_old, ndims, dims, periods, comm_cart, &(Error){0});
        layer_is_busy = false;
        if (ok)
            return MPI_SUCCESS;
    }
    return PMPI_Cart_create(comm_old, ndims, dims, periods, reorder, comm_cart);
}

EXPORTED int MPI_Dist_graph_create_adjacent(MPI_Comm comm_old, int indegree, const int sources[],
                                            const int sourceweights[], int outdegree,
                                            const int destinations[], const int destweights[],
                                            MPI_Info info, int reorder, MPI_Comm *comm_dist_graph) {
    if (enter(comm_old, reorder)) {
        bool ok = place_graph(&layer.site, comm_old, (Adjacency){indegree, sources, sourceweights},
                              (Adjacency){outdegree, destinations, destweights}, info,
                              comm_dist_graph, &(Error){0});
        layer_is_busy = false;
        if (ok)
            return MPI_SUCCESS;
    }
    return PMPI_Dist_graph_create_adjacent(comm_old, indegree, sources, sourceweights, outdegree,
                                           destinations, destweights, info, reorder,
                                           comm_dist_graph);
}
