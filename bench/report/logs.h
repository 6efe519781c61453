/* The logs of osu_bcast and of IMB's Bcast, as if they were our own results. */
#pragma once

#include "bench/output/reading.h"

bool log_recognise(const Text *text);

/* Their average is a mean over ranks, so it becomes `rank_mean_us`. They have no median. */
bool log_parse(Text *text, Pool *pool, Stored *stored, Error *error);
