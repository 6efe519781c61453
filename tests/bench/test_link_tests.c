#include <math.h>

#include "bench/probe/collisions.h"
#include "bench/probe/link_tests.h"
#include "tests/support/unit.h"

enum { MOST_HOSTS = 64, MOST_DIRECTIONS = 512 };

/* Each flow gets an equal share of its tightest link. */
static void answer(LinkTests *t, const int *to, int slow, double *rate) {
    int flows[MOST_DIRECTIONS] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int host = 0; host < t->hosts; host++) {
            int hops = to[host] < 0 ? 0 : router_path(&t->router, host, to[host]);
            rate[host] = hops > 0 ? INFINITY : 0;
            for (const int *d = t->router.path; d < t->router.path + hops; d++) {
                flows[*d] += pass == 0;
                rate[host] = fmin(rate[host], direction_weight(&t->network->graph, *d) *
                                                  (*d == slow ? 0.5 : 1) / flows[*d]);
            }
        }
    }
}

static void test_links(const Network *network, const int *host, int slow, LinkTests *t) {
    Error error = {0};
    int to[MOST_HOSTS];
    double rate[MOST_HOSTS];
    SUCCEEDS(link_tests_create(network, host, network->hosts, 0.8, 1, t, &error));
    for (bool any = true; any;) {
        SUCCEEDS(link_tests_plan(t, to, &any, &error));
        answer(t, to, slow, rate);
        if (any)
            link_tests_record(t, rate);
    }
}

TEST(every_direction_at_half_rate_is_named_and_no_sound_one_alone) {
    static const char *const specs[] = {"leafspine:4x4x2", "leafspine:3x4x1", "leafspine:4x4x4",
                                        "fattree:4", "torus:3x3"};
    int host[MOST_HOSTS];
    for (int i = 0; i < MOST_HOSTS; i++)
        host[i] = i;
    for (int i = 0; i < COUNT_OF(specs); i++) {
        Network network = network_of(specs[i]);
        for (int slow = -1; slow < network_directions(&network); slow++) {
            LinkTests t;
            test_links(&network, host, slow, &t);
            bool is_used = slow >= 0 && t.links[slow].offered > 0;
            REQUIRE(t.groups == is_used && (!is_used || t.links[slow].group == 0),
                    "%s with direction %d slow: %d findings", specs[i], slow, t.groups);
            link_tests_free(&t);
        }
        network_free(&network);
    }
}

static const char *judge(int collides_in_pairings) {
    Collisions seen = {.flows = 4};
    Label evidence;
    for (int set = 0; set < COLLISION_SETS; set++)
        for (int pairing = 0; pairing < COLLISION_PAIRINGS; pairing++)
            for (int flow = 0; flow < seen.flows; flow++)
                seen.slowness[set][pairing][flow] =
                    1 + (flow < 2 && pairing < collides_in_pairings);
    return collisions_judge(&seen, &evidence);
}

TEST(collisions_that_follow_the_receivers_are_fixed_and_others_hashed) {
    assert_string_equal(judge(COLLISION_PAIRINGS), "fixed");
    assert_string_equal(judge(1), "hashed");
    assert_string_equal(judge(0), "spread");
}
