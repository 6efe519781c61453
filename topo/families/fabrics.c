/* Switched fabrics: hosts hang off switches, and forward nothing. */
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
