/* --dry-run: the time and memory that a run would take, by the cost model. It starts no MPI. */
#pragma once

#include "bench/cli/options.h"
#include "bench/measure/method.h"
#include "bench/output/results.h"
#include "collectives/collective.h"
#include "mapping/job.h"

typedef struct {
    Method method;
    Network network;
    Job job; /* the ranks fill the hosts in order */
    Model model;
    double seconds, planning; /* in all, and of that on rank 0 alone, while the others wait */
    int64_t bytes;            /* of a rank's buffers */
} DryRun;

/* `ranks` is 0 unless the work fixes it. Call dry_run_close also after a failure. */
bool dry_run_open(const Options *options, int ranks, const char *work, DryRun *run,
                  Results *results, Error *error);
void dry_run_close(DryRun *run, Results *results);

/* The seconds of a repetition that takes `once`, with its data filled and checked. */
double dry_run_repetition(const DryRun *run, double once, int64_t bytes);

/* Completes a row of such repetitions. */
void dry_run_row(DryRun *run, Value *row, double once, int64_t bytes);

bool dry_run_collective(Options *options, Results *results, Error *error);
bool dry_run_exchange(Options *options, Results *results, Error *error);
