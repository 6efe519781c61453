#include <math.h>

#include "base/units.h"
#include "bench/cluster/link_counters.h"
#include "bench/networks.h"
#include "bench/profile/profile.h"
#include "bench/report/drawing.h"

/* Outside these shares of the counted bytes, the links' loads are not to be relied on. */
#define LEAST_EXPLAINED 0.75
#define MOST_EXPLAINED 1.25

static void put_matrix_of(const Traffic *traffic, Value *context) {
    static const char *const headers[] = {"from", "to", "bytes"};
    const EdgeVector *arcs = &traffic->messages.bytes;
    int64_t *cell = put_matrix(context, "traffic", headers, COUNT_OF(headers), arcs->count);
    for (const Edge *arc = arcs->items; cell && arc < arcs->items + arcs->count; arc++) {
        *cell++ = arc->from;
        *cell++ = arc->to;
        *cell++ = llround(arc->weight);
    }
    put_real(context, "bytes_between_every_pair", traffic->everyone);
    put_real(context, "messages", traffic->messages.messages);
}

static double sent_by_hosts(const Network *network, const double *by_direction) {
    double sum = 0;
    for (int d = 0; d < network_directions(network); d++)
        sum += direction_tail(&network->graph, d) < network->hosts ? by_direction[d] : 0;
    return sum;
}

/* Negative unless every host has a count. */
static double counted_at_ports(const Profile *profile, double *by_host) {
    const Job *job = profile->job;
    double sum = 0;
    for (int rank = 0; rank < job->ranks; rank++) {
        const RecordHeader *header = &profile->records->of_rank[rank].header;
        if (header->is_counted && header->counted_sent >= 0)
            by_host[job->identity[rank]] =
                fmax(by_host[job->identity[rank]], 1 + header->counted_sent);
    }
    for (int host = 0; host < job->network->hosts; host++) {
        if (job->slots[host] > 0 && by_host[host] == 0)
            return -1;
        sum += by_host[host];
    }
    return sum;
}

static const char *why_unexplained(const Profile *profile, double counted) {
    for (int rank = 0; rank < profile->records->ranks; rank++)
        if (profile->records->of_rank[rank].header.was_paused)
            return "MPI_Pcontrol paused the record, but not the counters";
    return profile->platform->no_counters   ? profile->platform->no_counters
           : job_hosts(profile->job) == 1   ? "all ranks are on one host"
           : !profile->records->is_complete ? "the run was cut short"
           : counted <= 0                   ? "some host's ports have no counters to read"
                                            : NULL;
}

static void put_explained(const Profile *profile, double counted, Results *results) {
    const Traffic *traffic = &profile->traffic;
    double recorded =
        traffic->unit * sent_by_hosts(profile->job->network, traffic->launched.loads.traffic);
    const char *none = why_unexplained(profile, counted);
    put_real(results->context, "recorded_host_bytes", recorded);
    put_figure(results->context, "counted_host_bytes", counted, none);
    put_figure(results->context, "explained", recorded / counted, none);
    put_real(results->context, "unplaced_bytes", traffic->unplaced);
    if (none)
        results_title(results, "The record is not checked against counters: %s.", none);
    else
        results_title(results,
                      "The record explains %.0f%% of the %.4g MB that the hosts' links counted.",
                      100 * recorded / counted, counted / 1e6);
    if (!none && recorded < LEAST_EXPLAINED * counted)
        results_note(results,
                     "The rest was not seen: headers of small messages, files, the library's own "
                     "messages, or other processes. The true loads are higher than these.");
    if (!none && recorded > MOST_EXPLAINED * counted)
        results_note(results, "The library's collectives sent less than their model does, or used "
                              "ports that were not counted.");
    if (traffic->unplaced > 0)
        results_warn(results,
                     "%.4g MB are missing from the loads: they went through collectives of "
                     "intercommunicators, or to processes outside MPI_COMM_WORLD.",
                     traffic->unplaced / 1e6);
}

static void put_busiest(const Profile *profile, Results *results) {
    const Traffic *traffic = &profile->traffic;
    const Network *network = profile->job->network;
    int busiest;
    double bytes = traffic->unit * congestion(network, traffic->launched.loads.traffic, &busiest),
           bound = traffic->unit * traffic->bounds.fractional;
    Label name = busiest < 0 ? (Label){""} : network_direction_name(network, busiest);
    put_real(results->context, "routed_bytes", bytes);
    put_real(results->context, "bound_bytes", bound);
    put_text(results->context, "busiest_link", busiest < 0 ? NULL : name.text);
    if (busiest >= 0)
        results_title(
            results,
            "The busiest link is %s, with %.4g MB. No placement could put less than %.4g MB on it.",
            name.text, bytes / 1e6, bound / 1e6);
    else
        results_title(results, "None of the recorded messages leaves its host.");
}

static bool draw(const Profile *profile, const double *counted, Results *results, Error *error) {
    const Traffic *traffic = &profile->traffic;
    const Bounds *bounds = &traffic->bounds;
    Drawing drawing;
    DrawnCut cut = {bounds->cut_is_best ? bounds->side : NULL, bounds->is_many_way, bounds->cut};
    bool ok = drawing_open_cut(results, profile->job->network, &cut, &drawing, error);
    Value *picture = ok ? drawing_add(&drawing, "the record", "routed",
                                      traffic->launched.loads.traffic, 1e6 / traffic->unit)
                        : NULL;
    put_text(picture, "unit", "MB");
    ok = ok && drawing_add_pattern(&drawing, picture, profile->job, profile->job->identity,
                                   &traffic->pattern, error);
    if (ok && counted)
        put_text(drawing_add(&drawing, "the counters", "counted", counted, 1e6), "unit", "MB");
    drawing_close(&drawing);
    return ok;
}

bool profile_put_links(const Profile *profile, Results *results, Error *error) {
    const Network *network = profile->job->network;
    bool counts_links = profile->platform->counts_every_link;
    Pool pool = {0};
    LinkCounters counters = {0};
    double *counted =
        POOL_ARRAY(&pool, double, counts_links ? network_directions(network) : network->hosts);
    bool ok = pool_ready(&pool, error) &&
              (!counts_links || link_counters_open(network, &counters, error));
    if (ok) {
        link_counters_collect(&counters, counted);
        put_busiest(profile, results);
        put_explained(profile,
                      counts_links ? sent_by_hosts(network, counted)
                                   : counted_at_ports(profile, counted),
                      results);
        put_matrix_of(&profile->traffic, results->context);
        put_links(results->context, network, profile->traffic.launched.loads.traffic,
                  1 / profile->traffic.unit, counts_links ? counted : NULL, 1);
        if (profile->traffic.collectives.count > 0)
            results_note(results,
                         "All-to-all and neighbour collectives are laid on the links exactly. The "
                         "others are modelled by the algorithms that MPICH chooses by default.");
    }
    ok = ok && draw(profile, counts_links ? counted : NULL, results, error);
    link_counters_close(&counters);
    pool_free(&pool);
    return ok;
}
