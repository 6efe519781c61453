#include "bench/commands/directives.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,:@+%/=[]"
#define MARK "\n#SBATCH --"

static const Flag ANY_OPTION_FLAG = {
    .name = "sbatch",
    .argument = "'NAME=VALUE ...'",
    .type = FLAG_TEXT,
    .help = "any options of sbatch; most also go by their own names, as --qos does",
};

#define VALUED(word)                                                                               \
    &(const Flag) {                                                                                \
        .name = (word), .argument = "VALUE", .type = FLAG_TEXT                                     \
    }
#define SWITCH(word)                                                                               \
    &(const Flag) {                                                                                \
        .name = (word), .type = FLAG_SWITCH                                                        \
    }
static const Flag NAMED_OPTIONS = FLAG_GROUP_OF(
    VALUED("acctg-freq"), VALUED("array"), VALUED("batch"), VALUED("bb"), VALUED("bbf"),
    VALUED("begin"), VALUED("chdir"), VALUED("cluster-constraint"), VALUED("clusters"),
    VALUED("comment"), VALUED("constraint"), VALUED("container"), VALUED("core-spec"),
    VALUED("cores-per-socket"), VALUED("cpu-freq"), VALUED("cpus-per-gpu"), VALUED("cpus-per-task"),
    VALUED("deadline"), VALUED("delay-boot"), VALUED("dependency"), VALUED("distribution"),
    VALUED("error"), VALUED("exclude"), VALUED("export"), VALUED("extra"), VALUED("gpu-bind"),
    VALUED("gpu-freq"), VALUED("gpus"), VALUED("gpus-per-node"), VALUED("gpus-per-socket"),
    VALUED("gpus-per-task"), VALUED("gres"), VALUED("gres-flags"), VALUED("hint"), VALUED("input"),
    VALUED("job-name"), VALUED("licenses"), VALUED("mail-type"), VALUED("mail-user"),
    VALUED("mcs-label"), VALUED("mem"), VALUED("mem-bind"), VALUED("mem-per-cpu"),
    VALUED("mem-per-gpu"), VALUED("mincpus"), VALUED("nodefile"), VALUED("nodelist"),
    VALUED("ntasks-per-core"), VALUED("ntasks-per-gpu"), VALUED("ntasks-per-socket"),
    VALUED("open-mode"), VALUED("prefer"), VALUED("priority"), VALUED("qos"), VALUED("reservation"),
    VALUED("segment"), VALUED("signal"), VALUED("sockets-per-node"), VALUED("switches"),
    VALUED("thread-spec"), VALUED("threads-per-core"), VALUED("time-min"), VALUED("tmp"),
    VALUED("wait-all-nodes"), VALUED("wckey"), SWITCH("contiguous"), SWITCH("exclusive"),
    SWITCH("hold"), SWITCH("no-kill"), SWITCH("no-requeue"), SWITCH("overcommit"),
    SWITCH("oversubscribe"), SWITCH("requeue"), SWITCH("spread-job"), SWITCH("use-min-nodes"),
    SWITCH("wait"));

const Flag SBATCH_FLAGS = FLAG_GROUP_OF(&ANY_OPTION_FLAG, &NAMED_OPTIONS);

static Directive *find(const Directives *directives, const char *name) {
    for (int64_t i = 0; i < directives->list.count; i++)
        if (strcmp(directives->list.items[i].name, name) == 0)
            return &directives->list.items[i];
    return NULL;
}

/* sbatch has quoting rules of its own, which no value may try. */
static bool put(Directives *directives, Directive given, Error *error) {
    for (const char *c = given.value; c && *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\"\\", *c))
            return FAIL_INPUT(error,
                              "--%s: sbatch takes no line break, double quote or backslash here",
                              given.name);
    if (!*given.name || given.name[strspn(given.name, "abcdefghijklmnopqrstuvwxyz-")])
        return FAIL_INPUT(error, "--sbatch: write long options, as in 'qos=high exclusive=user'");
    Directive kept = {pool_format(&directives->pool, "%s", given.name),
                      given.value ? pool_format(&directives->pool, "%s", given.value) : NULL},
              *old = find(directives, given.name);
    if (!pool_ready(&directives->pool, error))
        return false;
    if (old)
        *old = kept;
    return old || VECTOR_PUSH(&directives->list, error, kept);
}

bool directives_set(Directives *directives, const char *name, const char *value, Error *error) {
    return !value || put(directives, (Directive){name, value}, error);
}

static bool put_word(Directives *directives, char *word, Error *error) {
    char *equals = strchr(word, '=');
    if (equals)
        *equals = '\0';
    return put(directives, (Directive){word + strspn(word, "-"), equals ? equals + 1 : NULL},
               error);
}

bool directives_read(const char *script, const char *end, const Options *options,
                     Directives *directives, Error *error) {
    bool ok = true;
    for (const char *line = script; ok && (line = strstr(line, MARK)) && line < end;) {
        line += strlen(MARK);
        Label word = label_format("%.*s", (int)strcspn(line, "\n"), line);
        ok = put_word(directives, word.text, error);
    }
    for (const Flag *const *flag = NAMED_OPTIONS.members; ok && *flag; flag++)
        ok = !option_is_given(options, *flag) ||
             put(directives,
                 (Directive){(*flag)->name, (*flag)->argument ? option_text(options, *flag) : NULL},
                 error);
    const char *others = option_text(options, &ANY_OPTION_FLAG);
    char *cursor = pool_format(&directives->pool, "%s", others ? others : "");
    ok = ok && pool_ready(&directives->pool, error);
    for (char *word; ok && (word = next_word(&cursor, BLANKS));)
        ok = put_word(directives, word, error);
    return ok;
}

const char *directives_find(const Directives *directives, const char *name) {
    const Directive *found = find(directives, name);
    return found ? found->value : NULL;
}

/* The scripts ask for whole nodes, which sbatch refuses beside --oversubscribe. */
bool directives_write(const Directives *directives, CharVector *script, Error *error) {
    bool ok = true;
    for (const Directive *d = directives->list.items;
         ok && d < directives->list.items + directives->list.count; d++)
        if (strcmp(d->name, "exclusive") != 0 || !find(directives, "oversubscribe"))
            ok = chars_print(script, error,
                             !d->value                           ? "#SBATCH --%s\n"
                             : d->value[strspn(d->value, PLAIN)] ? "#SBATCH --%s=\"%s\"\n"
                                                                 : "#SBATCH --%s=%s\n",
                             d->name, d->value);
    return ok;
}

void directives_free(Directives *directives) {
    free(directives->list.items);
    pool_free(&directives->pool);
}

bool parse_job_time(const char *text, double *seconds, Error *error) {
    if (text[strspn(text, "0123456789:-")])
        return parse_duration(text, seconds, error);
    static const double units[] = {86400, 3600, 60, 1};
    int colons = 0;
    for (const char *c = text; *c; c++)
        colons += *c == ':';
    int unit = strchr(text, '-') ? 0 : colons == 2 ? 1 : 2;
    *seconds = 0;
    for (char *end; unit < COUNT_OF(units) && *text >= '0' && *text <= '9'; text = end + 1) {
        *seconds += units[unit++] * (double)strtoll(text, &end, 10);
        if (!*end)
            return true;
        if (*end != (unit == 1 ? '-' : ':'))
            break;
    }
    return FAIL_INPUT(error, "write a time as 20min, 0:20:00 or 1-12:00");
}
