#include "collectives/check.h"
#include "collectives/pacing.h"
#include "tests/support/unit.h"

/* `transfers` ends at one of no length. Three ranks share 10 bytes from root 0. */
static bool passes(const Transfer *transfers, Ports ports, Error *error) {
    Schedule schedule = schedule_begin(3, ALL_RANKS);
    for (const Transfer *t = transfers; t->length; t++)
        schedule_add(&schedule, t->round, t->from, t->to, t->offset, t->length);
    bool ok = schedule_finish(&schedule, error) &&
              schedule_check(&schedule, &(Task){.ranks = 3, .size = 10, .ports = ports}, error);
    schedule_free(&schedule);
    return ok;
}

TEST(the_checker_rejects_each_kind_of_broken_schedule) {
    const struct {
        Transfer transfers[6];
        const char *complaint;
    } cases[] = {
        {{{0, 0, 1, 0, 10}}, "rank 2 never receives bytes 0 to 9"},
        {{{0, 0, 1, 0, 10}, {1, 0, 2, 0, 9}}, "rank 2 never receives bytes 9 to 9"},
        {{{0, 0, 1, 0, 10}, {1, 0, 2, 0, 4}, {2, 0, 2, 5, 5}},
         "rank 2 never receives bytes 4 to 4"},
        {{{0, 0, 1, 0, 10}, {1, 0, 2, 0, 6}, {2, 1, 2, 5, 5}},
         "rank 2 receives byte 5, which it gets twice"},
        {{{0, 0, 1, 0, 10}, {1, 0, 2, 0, 10}, {2, 1, 0, 3, 1}}, "rank 0 receives byte 3"},
        {{{0, 0, 1, 0, 10}, {0, 1, 2, 0, 10}},
         "rank 1 sends bytes 0 to 9 in round 0, but does not hold"},
        {{{0, 0, 1, 0, 9}, {1, 1, 2, 0, 10}, {2, 0, 1, 9, 1}}, "until after round 2"},
        {{{0, 1, 2, 0, 10}, {1, 2, 1, 0, 10}}, "does not hold"},
        {{{0, 0, 1, 0, 10}, {0, 0, 2, 0, 10}}, "rank 0 sends twice in round 0"},
        {{{0, 0, 1, 0, 10}, {1, 0, 2, 0, 5}, {1, 1, 2, 5, 5}}, "rank 2 receives twice in round 1"},
        {{{0, 0, 3, 0, 10}}, "not two of the ranks"},
        {{{0, 1, 1, 0, 10}}, "not two of the ranks"},
        {{{0, 0, 1, 1, 10}}, "outside the message"},
    };
    Error error;
    for (int i = 0; i < COUNT_OF(cases); i++)
        FAILS_WITH(passes(cases[i].transfers, PORTS_ONE, &error), cases[i].complaint);
    SUCCEEDS(passes((Transfer[]){{0, 0, 1, 0, 10}, {0, 0, 2, 0, 10}, {0}}, PORTS_ALL, &error));
    SUCCEEDS(passes((Transfer[]){{2, 1, 2, 0, 10}, {1, 0, 1, 0, 4}, {0, 0, 1, 4, 6}, {0}},
                    PORTS_ONE, &error));
}

TEST(a_send_waits_for_its_own_data_and_for_the_window) {
    Error error;
    Schedule part = schedule_begin(3, 1);
    for (int i = 0; i < 7; i++) {
        schedule_add(&part, i, 0, 1, 10 * i, 10);
        schedule_add(&part, i + 3, 1, 2, 10 * i, 10);
    }
    SUCCEEDS(schedule_finish(&part, &error));
    Pool pool = {0};
    Gate gates[7];
    Task task = {.placement = (int[]){0, 1, 2}, .model.window = 40};
    pacing_gates(&part, &task, schedule_sends(&part, &pool), schedule_receives(&part, &pool), 1,
                 gates);
    for (int i = 0; i < 7; i++) {
        assert_int_equal(gates[i].received, i + 1);
        assert_int_equal(gates[i].confirmed, i < 5 ? 0 : 3);
        assert_int_equal(gates[i].wants_receipt, i == 2);
    }
    pool_free(&pool);
    schedule_free(&part);
}

TEST(the_checker_rejects_a_reduction_that_sends_too_soon_and_an_allgather_with_a_gap) {
    Error error;
    Task task = {.operation = OPERATION_REDUCE, .ranks = 3, .size = 8};
    for (int late = 0; late <= 1; late++) {
        Schedule schedule = schedule_begin(3, ALL_RANKS);
        schedule_add(&schedule, late, 2, 1, 0, 8);
        schedule_add(&schedule, !late, 1, 0, 0, 8);
        SUCCEEDS(schedule_finish(&schedule, &error));
        assert_int_equal(schedule_check(&schedule, &task, &error), !late);
        FAILS_WITH(schedule_check(&schedule,
                                  &(Task){.operation = OPERATION_ALLGATHER, .ranks = 3, .size = 8},
                                  &error),
                   "rank 0");
        schedule_free(&schedule);
    }
}
