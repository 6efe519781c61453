#include "collectives/pacing.h"

static bool overlap(const Transfer *a, const Transfer *b) {
    return a->offset < b->offset + b->length && b->offset < a->offset + a->length;
}

static int64_t paced_bytes(const Task *task, const Transfer *transfer) {
    return task->placement[transfer->from] == task->placement[transfer->to] ? 0 : transfer->length;
}

/* Whether the first of `count` sends is soon followed by another to the same rank. */
static bool is_followed_up(const Transfer *transfers, const int *send, int count) {
    enum { SOON = 16 };
    for (int i = 1; i < count && i <= SOON; i++)
        if (transfers[send[i]].to == transfers[send[0]].to)
            return true;
    return false;
}

void pacing_gates(const Schedule *schedule, const Task *task, ByRank sends, ByRank receives,
                  int rank, Gate *gates) {
    const Transfer *transfers = schedule->transfers.items;
    const int *send = sends.index + sends.first[rank],
              *receive = receives.index + receives.first[rank];
    int send_count = sends.first[rank + 1] - sends.first[rank];
    int receive_count = receives.first[rank + 1] - receives.first[rank];

    Gate gate = {0};
    int earlier_sends = 0, earlier_receives = 0;
    int64_t unconfirmed = 0, window = task->model.window * schedule->links;
    for (int i = 0; i < send_count; i++) {
        const Transfer *transfer = &transfers[send[i]];
        while (earlier_receives < receive_count &&
               transfers[receive[earlier_receives]].round < transfer->round)
            earlier_receives++;
        for (int needed = earlier_receives; needed > gate.received; needed--)
            if (overlap(&transfers[receive[needed - 1]], transfer))
                gate.received = needed;

        while (transfers[send[earlier_sends]].round < transfer->round)
            unconfirmed += paced_bytes(task, &transfers[send[earlier_sends++]]);
        int settled = gate.confirmed;
        if (unconfirmed > window)
            while (unconfirmed > window / 2)
                unconfirmed -= paced_bytes(task, &transfers[send[gate.confirmed++]]);
        for (int k = settled; k < gate.confirmed; k++)
            gates[k].wants_receipt = paced_bytes(task, &transfers[send[k]]) > 0 &&
                                     !is_followed_up(transfers, send + k, gate.confirmed - k);
        gates[i] = gate;
    }
}
