/* Reading files that are made of numbers, without writing in the text, so that a recogniser can
 * use the same code as its reader. */
#pragma once

#include "topo/formats/format.h"

typedef struct {
    const Text *text;
    int line;
    const char *cursor; /* in that line */
} Numbers;

/* How many numbers the line holds, between blanks, commas or semicolons; -1 if anything else. */
int numbers_in_line(const char *line);
bool is_comment_line(const char *line);

/* The first line of numbers, after any comments and a short title; or -1. */
int numbers_first_line(const Text *text);

Numbers numbers_at(const Text *text, int line);

/* Moves to the next line that is not a comment, nor blank unless `keep_blank`. False at the end. */
bool numbers_next_line(Numbers *numbers, bool keep_blank);
bool numbers_line_is_spent(const Numbers *numbers);

/* Moves on to the next line with anything in it, if this one is spent. False at the end. */
bool numbers_remain(Numbers *numbers);

/* These take the next number of this line. `what` names it in the error. */
bool numbers_real(Numbers *numbers, const char *what, double *value, Error *error);
bool numbers_int(Numbers *numbers, const char *what, int least, int most, int *value, Error *error);

/* A count that a header claims, which is refused at once if it is past the limits. */
bool numbers_count(Numbers *numbers, const char *what, int limit, int *value, Error *error);

/* A weight from a file is 0, which means no edge, or positive and of a sane size. */
bool check_weight(double weight, Error *error);

/* Checks that a graph listed as arcs from both ends has each arc's reverse.
 * `line_of` gives each vertex's line, and `base` the file's number for vertex 0. */
bool require_both_ends(const Text *text, const int *line_of, int base, Draft *draft, Error *error);
