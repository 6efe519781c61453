/* plan: the computed figures of collectives, with no MPI. */
#include <math.h>

#include "base/spelling.h"
#include "bench/commands/background.h"
#include "bench/commands/collectives.h"
#include "bench/commands/scoring.h"
#include "bench/commands/selection.h"
#include "bench/commands/table.h"
#include "bench/networks.h"
#include "collectives/choice.h"
#include "collectives/cost.h"
#include "topo/families/petersen.h"

static const char *const COLUMNS[] = {"algo",        "rounds",     "rounds_bound", "theorem_rounds",
                                      "speedup",     "contention", "routed",       "routed_low",
                                      "routed_high", "bound",      "crossings",    "predicted_us",
                                      "limit_us",    NULL};

static const Flag SIZE_FLAG = {
    .name = "size",
    .argument = "SIZE",
    .type = FLAG_SIZE,
    .fallback = "1M",
    .help = "bytes in the message (default 1M)",
};
static const Flag OPERATION_FLAG = {
    .name = "operation",
    .argument = "NAME",
    .type = FLAG_TEXT,
    .fallback = "bcast",
    .help = "the collective to plan, by its command (default bcast)",
};
static const Flag SCHEDULE_FLAG = {
    .name = "schedule",
    .type = FLAG_SWITCH,
    .help = "also list every transfer, round by round",
};

/* In bytes. What a rank moves between its own buffers is left out. */
static void put_schedule(Value *row, const Job *job, const Plan *plan, int element) {
    static const char *const headers[] = {"round", "from", "to", "offset", "length"};
    int64_t *cell =
        put_matrix(row, "schedule", headers, COUNT_OF(headers), plan->analysis.messages);
    for (int64_t i = 0; cell && i < plan->schedule.transfers.count; i++) {
        const Transfer *transfer = &plan->schedule.transfers.items[i];
        if (!is_message(transfer))
            continue;
        *cell++ = transfer->round;
        *cell++ = job->launched_as[transfer->from];
        *cell++ = job->launched_as[transfer->to];
        *cell++ = transfer->source * element;
        *cell++ = transfer->length * element;
    }
}

/* In the textbook's model, a round lasts as long as its longest transfer, and so does adding that
 * up. One processor would need P - 1 additions of the whole vector. */
static double speedup_of(const Plan *plan, const Collective *collective) {
    const Transfer *t = plan->schedule.transfers.items, *end = t + plan->schedule.transfers.count;
    double time = 0;
    while (t < end) {
        double longest = 0;
        for (int round = t->round; t < end && t->round == round; t++)
            longest = is_message(t) ? fmax(longest, (double)t->length) : longest;
        time += longest;
    }
    return time > 0 ? (collective->ranks - 1.0) * (double)collective->count / time : NAN;
}

static void put_textbook_figures(Value *row, const Plan *plan, const Collective *collective) {
    int side = petersen_torus_side(collective->network);
    if (collective->operation == &REDUCE && collective->ports == PORTS_ONE)
        put_optional(row, "speedup", speedup_of(plan, collective));
    if (collective->operation == &BCAST && side > 0 &&
        collective->ranks == collective->network->hosts)
        put_real(row, "theorem_rounds",
                 petersen_torus_theorem(side, collective->ports == PORTS_ONE));
}

typedef struct {
    bool lists_links, lists_schedule;
    Pool *pool; /* for schedules that are read from files */
    const Job *job;
    Collective collective;
    CollectiveBounds bounds;
    Drawing drawing;
} Planning;

static bool add_row(const Planning *planning, Selected *selected, Results *results, Error *error) {
    const Collective *collective = &planning->collective;
    const Algorithm *running = &selected->algorithm;
    int chosen;
    if (selected->is_file && !selected_read(selected, collective, planning->pool, error))
        return false;
    if (running->kind == ALGORITHM_AUTO) {
        if (!choose_algorithm(collective, &chosen, error))
            return false;
        running = &collective->operation->algorithms[chosen];
    }
    Plan plan;
    bool ok = plan_create(running, collective, &planning->bounds, &plan, error) &&
              plan_draw(&planning->drawing, selected->algorithm.name, &plan, planning->job,
                        collective, error);
    if (ok) {
        Value *row = add_algorithm_row(results, &selected->algorithm, running, collective);
        put_plan(row, &plan, collective, &planning->bounds);
        put_textbook_figures(row, &plan, collective);
        if (planning->lists_links)
            put_links(row, collective->network, plan.analysis.loads.traffic,
                      (double)collective_size(collective), NULL, 0);
        if (planning->lists_schedule && plan.missing.text[0])
            put_missing(row, "schedule", plan.missing.text);
        else if (planning->lists_schedule)
            put_schedule(row, planning->job, &plan, collective->element);
    }
    plan_free(&plan);
    return ok || selected_excuse(selected, results, error);
}

static bool score_schedule(void *context, const char *path, Value *row, Error *error) {
    const Planning *planning = context;
    Selected selected = {.algorithm.name = path};
    Plan plan = {0};
    bool ok =
        selected_read(&selected, &planning->collective, planning->pool, error) &&
        plan_create(&selected.algorithm, &planning->collective, &planning->bounds, &plan, error);
    if (ok)
        put_plan(row, &plan, &planning->collective, &planning->bounds);
    plan_free(&plan);
    return ok;
}

static bool plan_all(const Options *options, Planning *planning, Selection *selection,
                     Results *results, Error *error) {
    const char *folder = option_text(options, &SCORE_FLAG);
    if (!collective_bounds_find(planning->job, &planning->collective, &planning->bounds, error))
        return false;
    if (folder)
        return (!option_is_given(options, &ALGO_FLAG) ||
                FAIL_INPUT(error, "--score takes the place of --algo")) &&
               score_folder(folder,
                            (const char *[]){"rounds", "rounds_bound", "contention", "routed",
                                             "bound", "crossings", "predicted_us", "limit_us",
                                             NULL},
                            score_schedule, planning, results, error);
    const Cut *halving = &planning->bounds.cuts.halving;
    bool ok =
        drawing_open(results, planning->job->network,
                     isfinite(halving->weight) ? halving->inside : NULL, &planning->drawing, error);
    for (int i = 0; ok && i < selection->count; i++)
        ok = add_row(planning, &selection->items[i], results, error);
    return ok;
}

static bool plan_job(Options *options, const Job *job, Results *results, Error *error) {
    Selection selection;
    const char *name = option_text(options, &OPERATION_FLAG);
    const Operation *operation = operation_find(name);
    if (!operation)
        return FAIL_INPUT(error, "--operation: '%.60s' is not one of %s%s", name,
                          operation_names().text, spelling_hint(name, operation_names().text).text);
    Collective collective = collective_begin(operation, job->network, job->ranks, job->identity);
    Elements elements;
    int64_t size = option_int64(options, &SIZE_FLAG);
    if (!select_algorithms(options, operation, false, &selection, error) ||
        !read_collective(options, job, &collective, &elements, error) ||
        !(set_size(&collective, size, error) || FAIL_IN(error, "--size")))
        return false;

    results->columns = COLUMNS;
    describe_job(results,
                 label_format("%s of %s, computed", operation->title, size_label(size).text).text,
                 job);
    describe_collective(results, job, &collective, elements);
    results_note(
        results,
        "predicted_us takes %s and %.4g us a message; set them with --link-rate and --latency.",
        rate_label(8 * collective.model.bandwidth).text, 1e6 * collective.model.latency);
    Planning planning = {.lists_links = option_is_given(options, &LINKS_FLAG),
                         .lists_schedule = option_is_given(options, &SCHEDULE_FLAG),
                         .pool = &options->pool,
                         .job = job,
                         .collective = collective};
    bool ok = plan_all(options, &planning, &selection, results, error);
    drawing_close(&planning.drawing);
    collective_bounds_free(&planning.bounds);
    return ok;
}

static bool run_plan(Options *options, Results *results, Error *error) {
    Network network = {0};
    Job job = {0};
    bool ok = option_require(options, &NETWORK_FLAG, "ring:16", error) &&
              open_network(read_network_request(options), option_text(options, &NETWORK_FLAG),
                           &network, error) &&
              background_load(options, &network, NULL, error) &&
              open_job(read_network_request(options), &network, 0, false, &job, error) &&
              plan_job(options, &job, results, error);
    job_free(&job);
    network_free(&network);
    return ok;
}

static void help_broadcasts(FILE *stream) {
    help_operation(stream, &BCAST);
}

const Command PLAN_COMMAND = {
    .name = "plan",
    .usage = "--network NETWORK [FLAGS]",
    .summary = "Check and route collectives without running them",
    .example = "topocast plan --algo binomial,divide --network mesh:4x4 --root 5 --schedule",
    .flags = {&ALGO_FLAG, &NETWORK_FLAG, &SIZE_FLAG, &ROOT_FLAG, &RANKS_FLAG, &RANKS_PER_HOST_FLAG,
              &NETWORK_FLAGS, &INSIDE_FLAG, &BACKGROUND_FLAGS, &OPERATION_FLAG, &ELEMENT_FLAGS,
              &ALGORITHM_FLAGS, &SEED_FLAG, &MODEL_FLAGS, &SCHEDULE_FLAG, &LINKS_FLAG, &SVG_FLAG,
              &SCORE_FLAG, &OUTPUT_FLAGS},
    .run = run_plan,
    .more_help = help_broadcasts,
};
