/* One student's version of the course: the numbers in the questions, and the tasks' constraints.
 *
 * Copies are marked long after they are handed out, so a name must always give the same variant. */
#pragma once

#include "base/names.h"

enum { PLACED_RANKS = 16, PINS = 2, RING_RANKS = 8, LINE_RANKS = 12 };

#define PLACEMENT_TASK "--pattern mesh:4x4 --network leafspine:4x4x1"
#define SCHEDULE_TASK "--network ring:8 --size 1M --link-rate 100mbit --latency 1us"

typedef struct {
    int number;                  /* of six digits; all else follows from it */
    int placement[PLACED_RANKS]; /* one that is optimal, */
    int pinned[PINS];            /* and the ranks that must stay where it has them */
    int root, quiet;             /* of the schedule, in which that rank may not send */
    int line_root;               /* of the programs */
} LabVariant;

/* Letter case, blanks and punctuation in the name do not count. `key` is the instructor's secret.
 */
bool variant_draw(const char *name, const char *key, LabVariant *variant, Error *error);

/* Its answer is the figure `key` of the first row that `command` gives. */
typedef struct {
    const char *id, *text, *key, *command;
} Question;

/* Ends with an entry that has no id. An id starts with the number of its lab. */
extern const Question QUESTIONS[];

/* Puts the variant's numbers in place of each {NAME}. */
Label variant_fill(const LabVariant *variant, const char *text);

/* A C file that the student writes. Its name is also the shape that its messages must have. */
typedef struct {
    const char *name, *skeleton, *network, *task;
} Assignment;

/* Ends with an entry that has no name. */
extern const Assignment ASSIGNMENTS[];
