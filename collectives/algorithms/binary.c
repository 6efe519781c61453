/* Pipelined binary tree: about 2 (n + log2 P) rounds for n segments with one port, and half as
 * many with all ports. A rank sends the message twice, so large messages take two link times.
 *
 * Ranks are counted from the root. Each subtree is a run of consecutive ranks led by its first,
 * which keeps most edges short. For 7 ranks: 0 feeds 1 and 4, 1 feeds 2 and 3, 4 feeds 5 and 6.
 */
#include "base/arithmetic.h"
#include "collectives/algorithms/algorithm.h"
#include "collectives/pipeline.h"

/* `first` leads `count` ranks, and can pass on the first segment in `round`. */
static void feed(const Task *task, const Pipeline *pipeline, Schedule *schedule, int first,
                 int count, int round) {
    for (int child = 0; child < 2; child++) {
        int start = (int)part_start(count - 1, 2, child),
            end = (int)part_start(count - 1, 2, child + 1);
        if (start == end)
            continue;
        int turn = round + child % pipeline->period;
        pipeline_edge(pipeline, schedule, turn, task_rank(task, first),
                      task_rank(task, first + 1 + start));
        feed(task, pipeline, schedule, first + 1 + start, end - start, turn + 1);
    }
}

void build_binary(const Task *task, Schedule *schedule) {
    int period = task->ports == PORTS_ONE && task->ranks > 2 ? 2 : 1;
    Pipeline pipeline = pipeline_create(task, period, period * (log2_up(task->ranks + 1) - 1));
    feed(task, &pipeline, schedule, 0, task->ranks, 0);
}
