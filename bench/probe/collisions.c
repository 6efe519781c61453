#include "bench/probe/collisions.h"

#include <math.h>

#define DIFFERENT 1.4 /* two flows on one link take twice as long as one */
enum { FEWEST_FLOWS = 3 /* of which it would be luck if no two ever collided */ };

static bool differ(double a, double b) {
    return fmax(a, b) > DIFFERENT * fmin(a, b);
}

const char *collisions_judge(const Collisions *seen, Label *evidence) {
    int changing = 0, uneven = 0;
    for (int set = 0; set < COLLISION_SETS; set++) {
        bool changes = false, is_uneven = false;
        for (int pairing = 0; pairing < COLLISION_PAIRINGS; pairing++) {
            for (int flow = 0; flow < seen->flows; flow++) {
                changes |= differ(seen->slowness[set][pairing][flow], seen->slowness[set][0][flow]);
                is_uneven |= differ(seen->slowness[set][pairing][flow], seen->slowness[0][0][0]);
            }
        }
        changing += changes;
        uneven += is_uneven;
    }
    *evidence = label_format("flows ran at different rates for %d of %d sets of receivers, and for "
                             "%d that changed with the senders",
                             uneven, COLLISION_SETS, changing);
    return changing >= 2                                ? "hashed"
           : changing == 0 && uneven > 0                ? "fixed"
           : uneven == 0 && seen->flows >= FEWEST_FLOWS ? "spread"
                                                        : NULL;
}
