#include "collectives/exchange.h"

#include "base/units.h"

bool exchange_schedule(const Pattern *pattern, int64_t size, int rank, Schedule *schedule,
                       Error *error) {
    *schedule = schedule_begin(pattern->ranks, rank);
    int64_t offset = 0;
    for (int64_t i = 0; i < pattern->arcs.count; i++) {
        const Edge *arc = &pattern->arcs.items[i];
        if (!schedule_wants(schedule, arc->from, arc->to))
            continue;
        schedule_add(schedule, 0, arc->from, arc->to, offset, arc_bytes(arc, size));
        offset += arc_bytes(arc, size);
        if (offset > SIZE_LIMIT)
            error_set(&schedule->error, ERROR_LIMIT,
                      "rank %d would exchange more than the limit of 1T", rank);
    }
    return schedule_finish(schedule, error);
}
