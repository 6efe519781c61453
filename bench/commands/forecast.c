#include "bench/commands/forecast.h"

#include <math.h>

#include "base/parallel.h"
#include "collectives/cost.h"
#include "collectives/sketch.h"

#define SECONDS_A_TRANSFER 3e-6
enum { SMALL_JOB = 64 /* ranks */ };

typedef struct {
    Forecast *forecasts;
    const Collective *collective;
} Work;

/* A rank in the middle has about the mean number of transfers, and shares each with another. */
static bool anchor(Forecast *forecast, Collective collective, int at, Error *error) {
    collective.count = (int64_t)forecast->size[at] / collective.element;
    Schedule part;
    Sketch sketch;
    if (!algorithm_schedule(forecast->algorithm, &collective,
                            after_root(&collective, collective.ranks / 2 + 1), &part, error))
        return false;
    forecast->transfers[at] = (double)part.transfers.count * collective.ranks / 2;
    double in_turn =
        (double)part.transfers.count / 2 * collective.model.latency +
        (double)(vector_length(&collective) * collective.element) / collective.model.bandwidth;
    schedule_free(&part);
    if (!sketch_create(&collective, &sketch, error))
        return false;
    bool ok = forecast->algorithm->stored ||
              sketch_predict(&sketch, forecast->algorithm, &forecast->seconds[at], error);
    forecast->seconds[at] =
        isfinite(forecast->seconds[at]) ? fmax(in_turn, forecast->seconds[at]) : in_turn;
    sketch_free(&sketch);
    return ok;
}

static bool make_one(void *context, int index, Error *error) {
    const Work *work = context;
    Forecast *forecast = &work->forecasts[index];
    for (int at = 0; at < forecast->count; at++) {
        if (anchor(forecast, *work->collective, at, error))
            continue;
        /* One that is too large at this size is still planned at the smaller ones. */
        forecast->refusal = *error;
        forecast->count = error->kind == ERROR_LIMIT && at > 0 ? at : -1;
        return error->kind != ERROR_RUN;
    }
    return true;
}

bool forecasts_make(Forecast *forecasts, int count, const Collective *collective,
                    const SizeList *sizes, Error *error) {
    if (collective->ranks <= SMALL_JOB)
        return true;
    double sorted[SIZE_LIST_LIMIT];
    for (int i = 0; i < sizes->count; i++)
        sorted[i] = (double)sizes->size[i];
    sort_reals(sorted, sizes->count);
    for (Forecast *f = forecasts; f < forecasts + count; f++) {
        f->count = min_int(ANCHORS, sizes->count);
        f->size[0] = sorted[0];
        f->size[1] = sorted[2 * sizes->count / 3 - (sizes->count == ANCHORS)];
        f->size[2] = sorted[sizes->count - 1];
    }
    return parallel_run(count, make_one, &(Work){forecasts, collective}, error);
}

static double between(const Forecast *f, const double *values, double size) {
    int at = 0;
    while (at + 2 < f->count && size > f->size[at + 1])
        at++;
    return f->count == 1 || f->size[at + 1] == f->size[at]
               ? values[at]
               : fmax(0, values[at] + (values[at + 1] - values[at]) * (size - f->size[at]) /
                                          (f->size[at + 1] - f->size[at]));
}

bool forecast_at(const Forecast *forecast, const Collective *collective, double *seconds,
                 double *planning, Error *error) {
    double size = (double)collective_size(collective);
    if (forecast->count < 0) {
        *error = forecast->refusal;
        return false;
    }
    if (forecast->count > 0) {
        double transfers = between(forecast, forecast->transfers, size);
        *seconds = between(forecast, forecast->seconds, size);
        *planning = transfers > TRANSFER_LIMIT
                        ? 1
                        : SECONDS_A_TRANSFER * transfers; /* one too large is only sketched */
        return true;
    }
    Schedule schedule;
    bool ok = algorithm_schedule(forecast->algorithm, collective, ALL_RANKS, &schedule, error) &&
              cost_predict(&schedule, collective, seconds, error);
    *planning = SECONDS_A_TRANSFER * (double)schedule.transfers.count;
    schedule_free(&schedule);
    return ok;
}
