#include "bench/commands/collectives.h"

#include <math.h>

#include "bench/cli/command.h"
#include "bench/commands/proofs.h"
#include "bench/networks.h"

/* The range of the root is the job's. */
const Flag ROOT_FLAG = {
    .name = "root",
    .argument = "RANK",
    .type = FLAG_TEXT,
    .help = "the root (default 0)",
};
static const Flag TYPE_FLAG = {
    .name = "type",
    .argument = "TYPE",
    .type = FLAG_TEXT,
    .fallback = DEFAULT_TYPE,
    .help = "of a reduction's elements (default uint64)",
};
static const Flag OP_FLAG = {
    .name = "op",
    .argument = "OP",
    .type = FLAG_TEXT,
    .fallback = DEFAULT_OP,
    .help = "how they are combined (default sum)",
};
static const Flag SEGMENT_FLAG = {
    .name = "segment",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .least = 1,
    .help = "the most in one piece of a pipeline (default: by the cost model)",
};
static const Flag RADIX_FLAG = {
    .name = "radix",
    .argument = "K",
    .type = FLAG_INTEGER,
    .least = 2,
    .most = RANK_LIMIT,
    .help = "of knomial and kary (default 4)",
};
static const Flag PORTS_FLAG = {
    .name = "ports",
    .argument = "one|all",
    .type = FLAG_CHOICE,
    .fallback = "one",
    .help = "sends and receives that a rank may make in a round",
};
const Flag LATENCY_FLAG = {
    .name = "latency",
    .argument = "TIME",
    .type = FLAG_DURATION,
    .help = "the cost model's time per message (default 2us)",
};
static const Flag WINDOW_FLAG = {
    .name = "window",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .least = 1,
    .help = "unconfirmed bytes that a rank may send past (default: from 128K)",
};

const Flag ELEMENT_FLAGS = FLAG_GROUP_OF(&TYPE_FLAG, &OP_FLAG);
const Flag ALGORITHM_FLAGS = FLAG_GROUP_OF(&SEGMENT_FLAG, &RADIX_FLAG);
const Flag MODEL_FLAGS = FLAG_GROUP_OF(&PORTS_FLAG, &LATENCY_FLAG, &WINDOW_FLAG);

static bool read_root(const Options *options, const Job *job, int *root, Error *error) {
    int launched = 0;
    return option_within(options, &ROOT_FLAG, 0, job->launched - 1, &launched, error) &&
           ((*root = job_rank_of(job, launched)) >= 0 ||
            FAIL_INPUT(
                error,
                "the root, rank %d, is on host '%s', which has failed; choose another with --root",
                launched, network_node_name(job->network, job->launched_on[launched]).text));
}

static bool read_elements(const Options *options, Collective *collective, Elements *elements,
                          Error *error) {
    const Flag *given = option_given_of(options, &ELEMENT_FLAGS);
    *elements = (Elements){0};
    if (!collective->operation->combines)
        return !given || FAIL_INPUT(error, "--%s: %s combines nothing", given->name,
                                    collective->operation->name);
    if (!elements_find(option_text(options, &TYPE_FLAG), option_text(options, &OP_FLAG), elements,
                       error))
        return false;
    collective->element = elements->type->bytes;
    collective->is_ordered = !elements_commute(*elements);
    return true;
}

bool read_collective(const Options *options, const Job *job, Collective *collective,
                     Elements *elements, Error *error) {
    const Operation *operation = collective->operation;
    collective->seed = (uint64_t)option_int64(options, &SEED_FLAG);
    collective->ports = (Ports)option_int(options, &PORTS_FLAG);
    collective->segment = option_int64(options, &SEGMENT_FLAG);
    if (option_is_given(options, &RADIX_FLAG))
        collective->radix = option_int(options, &RADIX_FLAG);
    if (option_is_given(options, &WINDOW_FLAG))
        collective->model.window = option_int64(options, &WINDOW_FLAG);
    if (option_is_given(options, &LATENCY_FLAG))
        collective->model.latency = option_real(options, &LATENCY_FLAG);
    bool ok = (operation->has_root
                   ? read_root(options, job, &collective->root, error)
                   : option_within(options, &ROOT_FLAG, 0, RANK_LIMIT, &collective->root, error)) &&
              read_elements(options, collective, elements, error);
    return ok && (operation->has_root || collective->root == 0 ||
                  FAIL_INPUT(error, "--root: %s has no root", operation->name));
}

bool set_size(Collective *collective, int64_t size, Error *error) {
    collective->count = size / collective->element;
    if (size % collective->element != 0)
        return FAIL_INPUT(error,
                          "%s must be a multiple of %d, the bytes in one element of this --type",
                          size_label(size).text, collective->element);
    return vector_length(collective) * collective->element <= SIZE_LIMIT ||
           FAIL_LIMIT(error, "%d blocks of %s are past the limit of 1T", collective->ranks,
                      size_label(size).text);
}

bool check_sizes(SizeList *sizes, bool are_given, Collective *collective, Error *error) {
    int64_t largest = 0;
    for (int64_t *size = sizes->size; size < sizes->size + sizes->count; size++) {
        if (!are_given)
            *size = max_int64(*size, collective->element);
        if (!set_size(collective, *size, error))
            return FAIL_IN(error, "--sizes");
        largest = max_int64(largest, *size);
    }
    return set_size(collective, largest, error);
}

Value *add_algorithm_row(Results *results, const Algorithm *asked, const Algorithm *running,
                         const Collective *collective) {
    Value *row = put_object(results->rows, NULL);
    put_text(row, "algo", asked->name);
    put_text(row, "chosen", asked != running ? running->name : NULL);
    put_size(row, "size", collective_size(collective));
    put_integer(row, "ranks", collective->ranks);
    return row;
}

void put_host_costs(Value *object, const HostCosts *costs) {
    for (const HostCost *cost = HOST_COSTS; cost->name; cost++) {
        double value = host_cost_get(costs, cost);
        put_figure(object, cost->key, value * host_cost_scale(cost),
                   value > 0 ? NULL : "it was not measured");
    }
}

void describe_collective(Results *results, const Job *job, const Collective *collective,
                         Elements elements) {
    if (elements.type) {
        put_text(results->context, "datatype", elements.type->mpi_name);
        put_text(results->context, "op", elements.op->name);
    }
    if (collective->operation->lengths_assume)
        results_note(results, "bound and limit_us assume that %s.",
                     collective->operation->lengths_assume);
    put_integer(results->context, "root", job->launched_as[collective->root]);
    put_text(results->context, "ports", collective->ports == PORTS_ONE ? "one" : "all");
    Value *model = put_object(results->context, "model");
    put_real(model, "link_rate", 8 * collective->model.bandwidth);
    put_real(model, "latency_us", 1e6 * collective->model.latency);
    put_integer(model, "window", collective->model.window);
    put_integer(model, "burst", collective->model.burst);
    put_host_costs(model, &collective->model.costs);
    put_integer(results->context, "radix", collective->radix);
    put_figure(results->context, "segment", (double)collective->segment,
               collective->segment ? NULL : "the cost model chooses it");
}

bool plan_draw(const Drawing *drawing, const char *label, const Plan *plan, const Job *job,
               const Collective *collective, Error *error) {
    if (plan->missing.text[0] || collective_size(collective) == 0)
        return true;
    Value *picture = drawing_add(
        drawing, label_format("%s at %s", label, size_label(collective_size(collective)).text).text,
        "routed", plan->analysis.loads.traffic, (double)collective_size(collective));
    if (collective->operation->has_root)
        drawing_add_root(drawing, picture, collective->placement[collective->root]);
    return drawing_add_schedule(drawing, picture, job, collective->placement, &plan->schedule,
                                error);
}

void put_plan(Value *row, const Plan *plan, const Collective *collective,
              const CollectiveBounds *bounds) {
    const Analysis *analysis = &plan->analysis;
    const char *missing = plan->missing.text[0] ? plan->missing.text : NULL;
    const char *empty =
        collective_size(collective) == 0 ? "a message of no bytes has no congestion" : NULL;
    const char *unrouted = missing ? missing : empty;
    double size = (double)collective_size(collective);
    put_figure(row, "rounds", analysis->rounds, missing);
    put_figure(row, "rounds_bound", analysis->rounds_bound, missing);
    put_figure(row, "transfers", (double)analysis->messages, missing);
    put_figure(row, "contention", analysis->contention, missing);
    if (unrouted) {
        put_missing(row, "routed", unrouted);
        put_missing(row, "busiest_link", unrouted);
        put_missing(row, "busiest_links", unrouted);
    } else {
        put_routed(row, collective->network, analysis->loads.traffic, size, &analysis->hashed);
    }
    put_figure(row, "bound", bounds->bound, empty);

    const char *unhalved = isinf(bounds->cuts.halving.weight) || collective->ranks < 2
                               ? "no cut between hosts halves the job's ranks"
                               : NULL;
    put_figure(row, "bisection_bytes", analysis->bisection_bytes, missing ? missing : unhalved);
    put_figure(row, "crossings", analysis->bisection_bytes / size, unrouted ? unrouted : unhalved);
    put_figure(row, "predicted_us", 1e6 * analysis->predicted, missing);
    put_figure(row, "limit_us", 1e6 * limit_seconds(collective, bounds),
               bounds->bound == 0               ? "all ranks are on one host"
               : collective->network->rate == 0 ? "the network states no rate; give --link-rate"
                                                : NULL);
    put_basis(row, collective->network);
    put_proof(row, collective->operation, &bounds->proof);
}
