#include "mapping/best_bound.h"

#include <math.h>

double bounds_offer(Bounds *bounds, const char *name, double traffic, double capacity, bool whole,
                    Label argument) {
    double ratio = capacity > 0 ? traffic / capacity : 0,
           bound = whole && ratio > 0 ? ceil(ratio - 1e-9) : ratio;
    bounds->fractional = fmax(bounds->fractional, ratio);
    if (bound > bounds->best || !bounds->best_name) {
        bounds->best = bound;
        bounds->best_name = name;
        bounds->argument = label_format(
            "%s: %.6g / %.6g = %.6g%s.", argument.text, traffic, capacity, ratio,
            bound > ratio ? label_format(", which rounds up to %.6g", bound).text : "");
    }
    return bound;
}
