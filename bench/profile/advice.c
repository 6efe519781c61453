#include <math.h>
#include <mpi.h>
#include <string.h>

#include "base/quoting.h"
#include "base/saving.h"
#include "base/units.h"
#include "bench/cluster/launch.h"
#include "bench/profile/profile.h"
#include "collectives/choice.h"
#include "collectives/cost.h"
#include "collectives/operations/operation.h"
#include "mapping/placement_file.h"
#include "runtime/flavour.h"

/* A change is advised only if it saves this share of the run, and of the time that it changes. */
#define WORTHWHILE 0.02
#define CLEAR_GAIN 0.15
#define UNEVEN 0.05     /* the share of the run from which imbalance is worth a word */
#define SHORTFALL 1.2   /* our schedules' measured time over the model's, at worst */
#define MOST_PHASES 3.0 /* that are taken to load different links */
enum { HOT_COLLECTIVES = 12, ADVICE_LIMIT = 4 };

/* Open MPI 5 and MPICH 4.1 take placements in new ways. */
#if (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5) ||                                    \
    (defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40100000)
enum { HAS_NEW_LAUNCHER = true };
#else
enum { HAS_NEW_LAUNCHER = false };
#endif

typedef struct {
    const char *kind;
    double seconds;
    const char *text, *file, *command;
} Advice;

typedef struct {
    const Profile *profile;
    Advice items[ADVICE_LIMIT];
    int count;
    Pool *pool;
} Adviser;

static const char *quoted(Pool *pool, const char *word) {
    CharVector text = {0};
    const char *kept =
        quote_word(word, &text, &(Error){0}) ? pool_format(pool, "%s", text.items) : NULL;
    free(text.items);
    return kept ? kept : "";
}

static bool is_under_srun(void) {
    return getenv("SLURM_STEP_ID") && !started_by_mpiexec();
}

static const char *emulation(const Adviser *a) {
    const Job *job = a->profile->job;
    int per_host = 0;
    for (int host = 0; host < job->network->hosts; host++)
        per_host = max_int(per_host, job->slots[host]);
    return pool_format(
        a->pool, "topocast emulate --network %s --rate %.0fkbit --ranks %d --ranks-per-host %d",
        quoted(a->pool, job->network->name.text), job->network->rate / 1e3, job->ranks, per_host);
}

/* The format that this job's launcher takes, and the line that uses a file of it. */
static PlacementFormat launch_placed(const Adviser *a, const char *file, const char **command) {
    const Profile *p = a->profile;
    const char *name = quoted(a->pool, file), *launcher = launcher_program();
    int ranks = p->job->ranks;
    if (p->platform->load_job) {
        *command = pool_format(a->pool, "%s --placement %s --%s", emulation(a), name, p->program);
        return PLACEMENT_OWN;
    }
    if (is_under_srun()) {
        *command = pool_format(a->pool, "SLURM_HOSTFILE=%s srun --distribution=arbitrary -n %d%s",
                               name, ranks, p->program);
        return PLACEMENT_SLURM;
    }
    if (flavour_in_use() == &MPI_FLAVOURS[FLAVOUR_OPEN_MPI]) {
        *command =
            pool_format(a->pool,
                        HAS_NEW_LAUNCHER ? "%s --hostfile %s --map-by rankfile:file=%s -n %d%s"
                                         : "%s --rankfile %s%.0s -n %d%s",
                        launcher, name, name, ranks, p->program);
        return PLACEMENT_RANKFILE;
    }
    *command = pool_format(a->pool, HAS_NEW_LAUNCHER ? "%s $(cat %s) -n %d%s" : "%s -f %s -n %d%s",
                           launcher, name, ranks, p->program);
    return HAS_NEW_LAUNCHER ? PLACEMENT_RANKMAP : PLACEMENT_MACHINEFILE;
}

static bool save_placement(const Advice *advice, PlacementFormat format, const Job *job,
                           const int *placement, Error *error) {
    Saving saving;
    return saving_begin(advice->file, &saving, error) &&
           saving_conclude(&saving, placement_write(saving.stream, format, job, placement, error),
                           error);
}

/* The time on the network that latency does not account for, as far as the links' rate can. */
static double transfer_seconds(const Profile *profile) {
    const Traffic *traffic = &profile->traffic;
    Model model = profile->platform->model(profile->job->network);
    double latency = model.latency * traffic->messages.messages / profile->job->ranks,
           network = profile->times.in_mpi - profile->times.waiting,
           busiest = traffic->launched.mapping.congestion * traffic->unit / model.bandwidth;
    return fmin(network, fmax(busiest, fmin(network - latency, MOST_PHASES * busiest)));
}

/* If all messages went at once, that time would follow the busiest link. If they went one by one,
 * it would follow the sum over the links. The record has no order, so this is between the two. */
static double seconds_saved(const Profile *profile, const Mapping *after) {
    const Mapping *before = &profile->traffic.launched.mapping;
    double sum = before->hop_traffic > 0 ? after->hop_traffic / before->hop_traffic : 1;
    return transfer_seconds(profile) * (1 - sqrt(after->congestion / before->congestion * sum));
}

static bool advise_placement(Adviser *a, Results *results, Error *error) {
    const Profile *profile = a->profile;
    const Traffic *traffic = &profile->traffic;
    double before = traffic->launched.mapping.congestion, least = WORTHWHILE * profile->times.wall;
    if (before == 0 || transfer_seconds(profile) < least ||
        traffic->bounds.fractional > (1 - CLEAR_GAIN) * before)
        return true;
    RoutedMapping best;
    bool ok = mapping_solve("best", &traffic->problem, &best, error);
    double after = best.mapping.congestion;
    Advice advice = {"placement", ok ? seconds_saved(profile, &best.mapping) : 0, NULL, NULL, NULL};
    if (ok && advice.seconds >= least && after <= (1 - CLEAR_GAIN) * before) {
        Error refusal;
        advice.file = pool_format(a->pool, "%s.placement", profile->stem);
        advice.text = pool_format(
            a->pool,
            "Place the ranks anew: the busiest link would carry %.4g MB in place of %.4g MB.",
            after * traffic->unit / 1e6, before * traffic->unit / 1e6);
        ok = advice.file || FAIL_RUN(error, "out of memory");
        if (ok && !save_placement(&advice, launch_placed(a, advice.file, &advice.command),
                                  profile->job, best.mapping.placement, &refusal)) {
            results_note(results, "The placement is not saved for this launcher: %s.",
                         refusal.message);
            advice.file = advice.command = NULL;
        }
        a->items[a->count++] = advice;
    }
    routed_mapping_free(&best);
    return ok;
}

/* The group that made the most of a row's calls, or NULL. All that made any go in `groups`. */
static const SchemeCalls *main_group(const Traffic *traffic, const CallTimes *row, Value *groups) {
    const SchemeCalls *most = NULL;
    const int *listed = NULL;
    for (const SchemeCalls *c = traffic->collectives.items;
         c < traffic->collectives.items + traffic->collectives.count; c++) {
        if (!scheme_operation(c->scheme) ||
            scheme_operation(c->scheme) != operation_of_call(row->name) || c->ranks != row->ranks ||
            c->size_class != row->size_class)
            continue;
        if (!most || c->calls > most->calls)
            most = c;
        Value *group = c->members != listed ? put_list(groups, NULL) : NULL;
        for (int i = 0; group && i < c->ranks; i++)
            put_integer(group, NULL, c->members[i]);
        listed = c->members;
    }
    return most;
}

/* The share of a row's time on the network that our best algorithm would save. Only a model of this
 * very machine is held against the measured time, and only where no other group shares the links.
 * Otherwise it is held against its own figure for the library. */
static bool judge_collective(const Profile *profile, const CallTimes *row, const SchemeCalls *calls,
                             Rule *rule, double *gain, Error *error) {
    Pool pool = {0};
    Ranking ranking = {0};
    Collective collective = collective_of_calls(calls, profile->job, &pool);
    collective.model = profile->platform->model(profile->job->network);
    int chosen;
    bool ok = pool_ready(&pool, error);
    if (ok && model_is_long(&collective.model, vector_length(&collective) * collective.element))
        ok = choose_algorithm(&collective, &chosen, error) &&
             (collective.operation->algorithms[chosen].kind != ALGORITHM_SCHEDULE ||
              rank_algorithms(&collective, &ranking, error));
    bool is_direct = collective.model.is_measured && calls->ranks == profile->job->ranks;
    double now = is_direct ? row->each / SHORTFALL : ranking.library;
    *gain = ok && ranking.count > 0 && isfinite(now) && now > 0
                ? 1 - ranking.fastest[0].seconds / now
                : 0;
    *rule = (Rule){row->ranks,
                   row->ranks,
                   class_limit(row->size_class) / 2 + 1,
                   class_limit(row->size_class),
                   operation_number(collective.operation),
                   ranking.fastest[0].algorithm};
    pool_free(&pool);
    return ok;
}

static bool save_tuning(Adviser *a, Tuning *tuning, Advice advice, Error *error) {
    const Profile *p = a->profile;
    const Network *network = p->job->network;
    tuning->model = p->platform->model(network);
    if (network->family.text[0] ||
        (network->format.text[0] && strcmp(network->name.text, "slurm") != 0))
        tuning->network = network->name;
    advice.file = pool_format(a->pool, "%s.tuning", p->stem);
    Saving saving;
    if (!pool_ready(a->pool, error) || !saving_begin(advice.file, &saving, error))
        return false;
    tuning_write(saving.stream, tuning);
    const char *launcher = p->platform->load_job ? pool_format(a->pool, "%s --", emulation(a))
                           : is_under_srun()     ? "srun topocast"
                                                 : pool_format(a->pool, "%s -n %d topocast",
                                                               launcher_program(), p->job->ranks);
    advice.command =
        pool_format(a->pool, "%s profile%s --tuning %s -o %s --%s", launcher, p->network,
                    quoted(a->pool, advice.file),
                    quoted(a->pool, label_format("%s-tuned.json", p->stem).text), p->program);
    a->items[a->count++] = advice;
    return saving_finish(&saving, error);
}

/* It also lists the hot collectives, for `tune`. */
static bool advise_algorithms(Adviser *a, Results *results, Error *error) {
    const Profile *profile = a->profile;
    const Times *times = &profile->times;
    Tuning *tuning = POOL_ARRAY(a->pool, Tuning, 1);
    Value *hot = put_list(results->context, "collectives");
    Advice advice = {"algorithm", 0, NULL, NULL, NULL};
    Label changes = {""};
    if (!pool_ready(a->pool, error))
        return false;
    for (int64_t i = 0, listed = 0; i < times->rows.count && listed < HOT_COLLECTIVES; i++) {
        const CallTimes *row = &times->rows.items[i];
        const SchemeCalls *calls = main_group(&profile->traffic, row, NULL);
        if (!calls)
            continue;
        listed++;
        Value *entry = put_object(hot, NULL);
        put_text(entry, "operation", scheme_operation(calls->scheme)->name);
        put_integer(entry, "ranks", calls->ranks);
        put_integer(entry, "root", calls->root);
        put_size(entry, "size", llround(calls->size));
        main_group(&profile->traffic, row, put_list(entry, "groups"));
        double seconds = (row->seconds - row->waiting) / profile->job->ranks, gain;
        Rule rule;
        if (profile->was_tuned || seconds < WORTHWHILE * times->wall)
            continue;
        if (!judge_collective(profile, row, calls, &rule, &gain, error))
            return false;
        if (gain < CLEAR_GAIN)
            continue;
        tuning->rules[tuning->count++] = rule;
        advice.seconds += gain * seconds;
        label_list(&changes, label_format("%s by %s at %s", row->name, rule_algorithm(&rule)->name,
                                          size_label(rule.most_size).text)
                                 .text);
    }
    advice.text = pool_format(a->pool, "Run %s.", changes.text);
    return advice.seconds < WORTHWHILE * times->wall || save_tuning(a, tuning, advice, error);
}

static void advise_balance(Adviser *a) {
    const Times *times = &a->profile->times;
    if (times->waiting < UNEVEN * times->wall)
        return;
    bool is_steady = times->imbalance > times->waiting / 2,
         is_main = times->waiting > times->in_mpi / 2;
    a->items[a->count++] = (Advice){
        "imbalance", times->waiting,
        pool_format(a->pool, "%s: %s",
                    is_main ? "This is load imbalance, not the network"
                            : "Part of the time in MPI is load imbalance",
                    is_steady ? label_format("rank %d computes %.3g s longer than the mean.",
                                             times->latest, times->imbalance)
                                    .text
                              : "the ranks reach their collectives at different times, and not "
                                "always the same one last."),
        NULL, NULL};
}

static void advise_nothing(Adviser *a) {
    const Profile *profile = a->profile;
    const Times *times = &profile->times;
    double routed = profile->traffic.launched.mapping.congestion,
           bound = profile->traffic.bounds.fractional;
    const char *text =
        times->in_mpi - times->waiting < UNEVEN * times->wall
            ? pool_format(a->pool, "Nothing to gain here: the network takes %.1f%% of the run.",
                          100 * (times->in_mpi - times->waiting) / times->wall)
        : routed == 0 ? "Nothing to gain here: no recorded message leaves its host."
        : routed * (1 - CLEAR_GAIN) < bound
            ? pool_format(a->pool,
                          "Nothing to gain here: the busiest link is within %.0f%% of the bound.",
                          100 * (routed / bound - 1))
        : transfer_seconds(profile) < (times->in_mpi - times->waiting) / 4
            ? "Nothing to gain from the links' loads: the time goes to the latency of many small "
              "messages."
            : "No clearly better placement or algorithm was found.";
    a->items[a->count++] = (Advice){"nothing", 0, text, NULL, NULL};
}

static int compare_most_saved_first(const void *a, const void *b) {
    return COMPARE(((const Advice *)b)->seconds, ((const Advice *)a)->seconds);
}

bool profile_put_advice(const Profile *profile, Results *results, Error *error) {
    Pool pool = {0};
    Adviser a = {profile, .pool = &pool};
    bool ok = advise_placement(&a, results, error) && advise_algorithms(&a, results, error);
    if (ok && a.count == 2)
        results_note(results, "The two savings overlap, so they do not add up.");
    if (ok && a.count > 0 && profile->job->network->rate == 0)
        results_note(results, "The savings take the links to run at %s; give --link-rate.",
                     rate_label(NOMINAL_RATE).text);
    if (ok && a.count == 0 && profile->times.wall > 0)
        advise_nothing(&a);
    if (ok)
        advise_balance(&a);
    sort_items(a.items, a.count, sizeof *a.items, compare_most_saved_first);
    ok = ok && pool_ready(&pool, error);
    Value *list = put_list(results->context, "advice");
    for (const Advice *advice = a.items; ok && advice < a.items + a.count; advice++) {
        Value *entry = put_object(list, NULL);
        put_text(entry, "kind", advice->kind);
        put_real(entry, "seconds_saved", advice->seconds);
        put_text(entry, "text", advice->text);
        put_text(entry, "file", advice->file);
        put_text(entry, "command", advice->command);
    }
    pool_free(&pool);
    return ok;
}
