#include "collectives/pipeline.h"

#include "base/arithmetic.h"
#include "collectives/cost.h"

Pipeline pipeline_create(const Task *task, int period, int fill) {
    double depth = max_int(0, fill - period) / (double)period;
    return (Pipeline){.length = task->size,
                      .segments = model_segments(task, task->size, depth),
                      .period = period};
}

void pipeline_edge(const Pipeline *pipeline, Schedule *schedule, int round, int from, int to) {
    for (int i = 0; i < pipeline->segments && schedule_wants(schedule, from, to); i++) {
        int64_t start = part_start(pipeline->length, pipeline->segments, i);
        int64_t end = part_start(pipeline->length, pipeline->segments, i + 1);
        int64_t when = min_int64(round + (int64_t)i * pipeline->period, TRANSFER_LIMIT);
        schedule_add(schedule, (int)when, from, to, pipeline->offset + start, end - start);
    }
}
