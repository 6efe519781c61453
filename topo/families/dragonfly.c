/* A*H + 1 complete groups of A routers, every two groups joined by exactly one link. Terminals are
 * left out, so the routers are the hosts. Port q of a group sits on its router q / H, and leads to
 * port A*H - 1 - q of the group q + 1 further on. */
#include "topo/families/dragonfly.h"

#include "base/arithmetic.h"
#include "topo/families/family.h"

bool build_dragonfly(const Parameters *parameters, Draft *draft, Error *error) {
    int size = parameters->value[0], per_router = parameters->value[1];
    double routers = ((double)size * per_router + 1) * size;
    bool ok = draft_size(draft, routers, 0, routers * (size - 1 + per_router) / 2, error);
    for (int router = 0; ok && router < draft->hosts; router++) {
        int ports = size * per_router, group = router / size,
            first_port = router % size * per_router;
        for (int other = group * size; ok && other < router; other++)
            ok = draft_edge(draft, other, router, 1, error);
        for (int port = first_port; ok && port < first_port + per_router && group + port < ports;
             port++)
            ok = draft_edge(draft, router,
                            (group + port + 1) * size + (ports - 1 - port) / per_router, 1, error);
    }
    return ok;
}

int dragonfly_gateway(int routers, int size, int group, int other) {
    int groups = routers / size;
    return group * size + wrap(other - group - 1, groups) / ((groups - 1) / size);
}

int dragonfly_step(int routers, int size, int router, int destination) {
    int here = router / size, there = destination / size;
    if (here == there)
        return destination;
    int gateway = dragonfly_gateway(routers, size, here, there);
    return router != gateway ? gateway : dragonfly_gateway(routers, size, there, here);
}
