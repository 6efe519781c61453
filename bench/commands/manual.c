#include "bench/commands/manual.h"

#include "base/version.h"
#include "bench/commands/table.h"

static const char *const VARIABLES[][2] = {
    {"MPIEXEC", "the launcher for emulate and doctor"},
    {"TOPOCAST_SITE", "the site's settings for job and for the scripts in share/topocast/jobs"},
    {"TOPOCAST_SYSFS", "a recorded copy of /sys, to read counters and memory limits from"},
    {"TOPOCAST_RECORD", "for libtopocast-preload.so: the file to record the traffic in"},
    {"TOPOCAST_NETWORK", "for libtopocast-preload.so: the network to reorder ranks for"},
    {"TOPOCAST_TUNING", "for libtopocast-preload.so: the tuning file that collectives follow"},
    {"TOPOCAST_ALWAYS_PLAN",
     "for libtopocast-preload.so: follow that file whatever its plans cost"},
    {"TOPOCAST_VERBOSE", "for libtopocast-preload.so: say how many calls followed it"},
};

/* One line of text. A plain hyphen would be set as a dash, which cannot be pasted. */
static void write_line(FILE *stream, const char *text) {
    fputs("\\&", stream);
    for (; *text; text++)
        fprintf(stream, *text == '-' ? "\\%c" : "%c", *text);
    fputc('\n', stream);
}

static void write_entry(FILE *stream, const char *term, const char *meaning) {
    fputs(".TP\n.B\n", stream);
    write_line(stream, term);
    write_line(stream, meaning);
}

void manual_write(FILE *stream) {
    fputs(".TH TOPOCAST 1 \"\" \"topocast " TOPOCAST_VERSION "\"\n.SH NAME\n"
          "topocast \\- measure MPI collectives, placements and programs, with their congestion "
          "and its bounds\n"
          ".SH SYNOPSIS\n.B topocast\nCOMMAND [FLAGS]\n.SH DESCRIPTION\n"
          "Measuring commands run under mpiexec, srun, emulate or simulate.\n"
          "Sizes are bytes, with K, M and G as powers of 1024.\n"
          "\\fBtopocast\\fP COMMAND \\fB\\-\\-help\\fP also lists its algorithms, mappers or "
          "trees.\n.SH COMMANDS\n",
          stream);
    Command each;
    for (int i = 0; command_at(i, &each); i++) {
        fputs(".SS\n", stream);
        write_line(stream, label_format("%s %s", each.name, each.usage).text);
        write_line(stream, label_format("%s.", each.summary).text);
        const Flag *flag;
        for (int f = 0; (flag = flag_at(each.flags, f)); f++)
            if (flag->help)
                write_entry(stream, flag_label(flag).text, flag->help);
        fputs(".PP\n", stream);
        write_line(stream, label_format("Example: %s", each.example).text);
    }
    fputs(".SH ENVIRONMENT\n", stream);
    for (int i = 0; i < COUNT_OF(VARIABLES); i++)
        write_entry(stream, VARIABLES[i][0], VARIABLES[i][1]);
    fputs(".SH EXIT STATUS\n0 when done, 1 when a run failed or data was wrong, 2 for bad usage or "
          "input.\n"
          ".SH SEE ALSO\nThe manual in share/doc/topocast.\n",
          stream);
}
