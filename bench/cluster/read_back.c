#include "bench/cluster/read_back.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "bench/cluster/child.h"
#include "bench/cluster/emulated.h"
#include "bench/cluster/linux.h"
#include "topo/route.h"

typedef VECTOR(RouteStep) Steps;

/* Lists each node at which some pair's packets may have a choice. */
static bool list_choices(const Wiring *wiring, Steps *steps, Error *error) {
    const Network *network = wiring->job->network;
    Router router;
    bool ok = router_create(network, &router, error);
    for (int pair = 0; ok && pair < wiring->host_count * wiring->host_count; pair++) {
        int from = wiring->nodes[pair % wiring->host_count],
            to = wiring->nodes[pair / wiring->host_count];
        Flow flow = router_split(&router, from, to);
        for (int i = 1, listed = -1; ok && i < flow.links; i++) {
            int node = direction_tail(&network->graph, flow.direction[i]);
            if (node != listed && node == direction_tail(&network->graph, flow.direction[i - 1]))
                ok = VECTOR_PUSH(steps, error,
                                 (RouteStep){from, to, listed = node, flow.direction[i]});
        }
    }
    router_free(&router);
    return ok;
}

/* Each answer has the device after " dev d". */
static bool ask_node(const Wiring *wiring, int namespace, Steps *steps, Error *error) {
    CharVector questions = {0}, answers = {0};
    int node = wiring->nodes[namespace];
    *error = (Error){0};
    for (const RouteStep *s = steps->items; s < steps->items + steps->count; s++)
        if (s->node == node)
            batch_line(&questions, error, "route get %s from %s %s",
                       emulated_address(wiring->namespace_of[s->to]).text,
                       emulated_address(wiring->namespace_of[s->from]).text,
                       s->from == node ? "" : label_format("iif d%d", s->direction).text);
    bool ok =
        error->kind == ERROR_NONE &&
        (questions.count == 0 || (namespace_join(EMULATED_FIRST_NAMESPACE + namespace, error) &&
                                  child_ask_batch("ip", &questions, &answers, error)));
    const char *answer = answers.items ? answers.items : "";
    for (RouteStep *s = steps->items; ok && s < steps->items + steps->count; s++) {
        if (s->node != node)
            continue;
        answer = strstr(answer, " dev d");
        ok = answer || FAIL_RUN(error, "ip did not name a hashed route");
        s->direction = ok ? (int)strtol(answer += strlen(" dev d"), NULL, 10) : -1;
    }
    free(questions.items);
    free(answers.items);
    return ok;
}

bool routes_read_back(const Wiring *wiring, Network *network, Error *error) {
    Steps steps = {0};
    int home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
    bool ok = list_choices(wiring, &steps, error);
    for (int namespace = 0; ok && namespace < wiring->node_count; namespace ++)
        ok = ask_node(wiring, namespace, &steps, error);
    ok = ok && namespace_join(home, error);
    close(home);
    sort_items(steps.items, steps.count, sizeof(RouteStep), compare_steps);
    network->steps = pool_copy(&network->pool, steps.items, steps.count, sizeof(RouteStep));
    network->step_count = (int)steps.count;
    free(steps.items);
    return ok && pool_ready(&network->pool, error);
}
