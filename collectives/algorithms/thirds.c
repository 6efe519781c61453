/* Divide and conquer on a line whose ranks can send both ways at once. A rank keeps the middle
 * third of its reach, and sends to the middle of each other third, so no two transfers of a step
 * share a link. From one end of P ranks that takes ceil(log3(2P - 1)) steps, which is the fewest.
 * With one port, a step is two rounds. */
#include "base/arithmetic.h"
#include "collectives/algorithms/algorithm.h"

/* `holder` informs the ranks from `first` to `last`, all within (3 * third - 1) / 2 of it. */
static void trisect(const Collective *collective, Schedule *schedule, int holder, int first,
                    int last, int third, int round) {
    if (first == last)
        return;
    int low = max_int(first, holder - third / 2), high = min_int(last, holder + third / 2);
    const int outer[2][2] = {{first, low - 1}, {high + 1, last}};
    for (int side = 0; side < 2; side++) {
        if (outer[side][0] > outer[side][1])
            continue;
        int middle = (outer[side][0] + outer[side][1]) / 2;
        schedule_add(schedule, round, holder, middle, 0, collective->count);
        trisect(collective, schedule, middle, outer[side][0], outer[side][1], third / 3, round + 1);
        round += collective->ports == PORTS_ONE;
    }
    trisect(collective, schedule, holder, low, high, third / 3,
            round + (collective->ports == PORTS_ALL));
}

void build_thirds(const Collective *collective, Schedule *schedule) {
    int third = 1, root = collective->root, last = collective->ranks - 1;
    while ((3 * third - 1) / 2 < max_int(root, last - root))
        third *= 3;
    trisect(collective, schedule, root, 0, last, third, 0);
}
