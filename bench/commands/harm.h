/* The ranking of faults' scenarios by what they do to the network. */
#pragma once

#include "bench/commands/scenarios.h"
#include "bench/output/results.h"
#include "collectives/repair/damage.h"

typedef struct {
    int scenario, unreachable;
    Spread spread;     /* its average is NaN if that was out of reach */
    double congestion; /* or NaN */
} Harm;

/* Measures what all of the scenarios can afford. */
bool harm_measure(const Scenarios *scenarios, int scenario, const Wreck *wreck, Harm *harm,
                  Error *error);

/* Sorts the harms, and lists the sound network and the `top` worst as the context's `damage`. */
bool harm_rank(const Scenarios *scenarios, int root, Harm *harms, int top, Results *results,
               Error *error);
