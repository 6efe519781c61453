/* Every rank starts all of its sends without waiting, and leaves it to the network to share the
 * links. With one port they are the rounds of `shift`, unpaced. */
#include "collectives/alltoall/alltoall.h"

static int first_round(const Collective *collective, int from, int to) {
    (void)collective, (void)from, (void)to;
    return 0;
}

void alltoall_at_once(const Collective *collective, Schedule *schedule) {
    schedule->links = UNPACED;
    send_directly(collective, schedule,
                  collective->ports == PORTS_ALL ? first_round : round_of_shift);
}
