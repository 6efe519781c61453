/* Switched fabrics: hosts hang off switches, and forward nothing. */
#include <math.h>

#include "topo/families/family.h"

static bool add_switch(Draft *draft, const char *role, int number, Error *error) {
    int end;
    return draft_switch(draft, label_format("%s%d", role, number).text, &end, error);
}

static bool link_switches(Draft *draft, int lower, int upper, double capacity, Error *error) {
    return draft_edge(draft, draft_switch_end(lower), draft_switch_end(upper), capacity, error);
}

/* Puts host i on switch first + i / per_switch. */
static bool attach_hosts(Draft *draft, int first, int per_switch, Error *error) {
    for (int host = 0; host < draft->hosts; host++)
        if (!draft_edge(draft, host, draft_switch_end(first + host / per_switch), 1, error))
            return false;
    return true;
}

bool build_leafspine(const Parameters *parameters, Draft *draft, Error *error) {
    int leaves = parameters->value[0], per_leaf = parameters->value[1],
        spines = parameters->value[2];
    double hosts = (double)leaves * per_leaf;
    bool ok = draft_size(draft, hosts, leaves + spines, hosts + (double)leaves * spines, error);
    for (int leaf = 0; ok && leaf < leaves; leaf++)
        ok = add_switch(draft, "leaf", leaf, error);
    for (int spine = 0; ok && spine < spines; spine++) {
        ok = add_switch(draft, "spine", spine, error);
        for (int leaf = 0; ok && leaf < leaves; leaf++)
            ok = link_switches(draft, leaf, leaves + spine, 1, error);
    }
    return ok && attach_hosts(draft, 0, per_leaf, error);
}

/* Switches are numbered as in a heap. A link's capacity is the number of hosts below it. */
bool build_fattree(const Parameters *parameters, Draft *draft, Error *error) {
    double hosts = exp2(parameters->value[0] - 1);
    bool ok = draft_size(draft, hosts, hosts - 1, 2 * hosts, error);
    for (int width = 2, below = draft->hosts / 2; width < draft->hosts; width *= 2, below /= 2)
        for (int node = width - 1; ok && node < 2 * width - 1; node++)
            ok = link_switches(draft, node, (node - 1) / 2, below, error);
    return ok && (draft->switches == 0 || attach_hosts(draft, draft->hosts / 2 - 1, 2, error));
}

bool build_clos(const Parameters *parameters, Draft *draft, Error *error) {
    int ports = parameters->value[0], half = ports / 2;
    if (ports % 2 != 0)
        return FAIL_INPUT(error, "K must be even, as in clos:4");
    double hosts = (double)ports * half * half;
    if (!draft_size(draft, hosts, 5.0 * half * half, 3 * hosts, error))
        return false;
    int tier = ports * half; /* edge switches come first, then aggregation, then core */
    bool ok = true;
    for (int i = 0; ok && i < 2 * tier + half * half; i++)
        ok = add_switch(draft,
                        i < tier       ? "edge"
                        : i < 2 * tier ? "aggregation"
                                       : "core",
                        i % tier, error);
    for (int i = 0; ok && i < tier * half; i++) {
        int pod = i / half / half, position = i / half % half, port = i % half;
        ok = link_switches(draft, i / half, tier + pod * half + port, 1, error) &&
             link_switches(draft, tier + i / half, 2 * tier + position * half + port, 1, error);
    }
    return ok && attach_hosts(draft, 0, half, error);
}
