/* What each algorithm promises in rounds, contention and time. */
#include <math.h>

#include "base/arithmetic.h"
#include "tests/support/planning.h"

TEST(divide_takes_log_rounds_without_contention_on_lines_and_meshes) {
    const char *const specs[] = {"linear:2", "linear:13",  "linear:64",  "mesh:5x5",
                                 "mesh:7x3", "mesh:3x4x5", "hypercube:5"};
    Random random = {8};
    for (int trial = 0; trial < 3 * COUNT_OF(specs); trial++) {
        Network network = network_of(specs[trial / 3]);
        for (int host = 2; trial % 3 == 1 && host < network.hosts; host++)
            network.allocated[host] = random_below(&random, 2);
        Setting setting;
        setting_create(&setting, network, 0, trial % 3 == 2 ? 3 : 1);
        for (Task *task = &setting.task; task->root < task->ranks; task->root++) {
            Figures figures = figures_of("divide", &setting);
            REQUIRE(figures.contention == 1 && figures.rounds == log2_up(task->ranks),
                    "trial %d, root %d", trial, task->root);
        }
        setting_free(&setting);
    }
}

TEST(the_cost_model_matches_the_textbook_where_nothing_is_shared) {
    Setting setting;
    setting_create(&setting, network_of("complete:16"), 0, 1);
    Task *task = &setting.task;
    task->model = (Model){.bandwidth = 1e6, .latency = 1e-9, .window = 1000};
    task->size = 1000000;
    assert_true(fabs(figures_of("binomial", &setting).predicted - 4) < 1e-3);
    task->segment = 10000;
    Figures ring = figures_of("ring", &setting);
    assert_int_equal(ring.rounds, 100 + 16 - 2);
    assert_true(fabs(ring.predicted - 1.14) < 1e-3);
    setting_free(&setting);
}
