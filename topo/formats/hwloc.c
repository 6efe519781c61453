/* The adapter for hwloc: the inside of one machine as a tree whose hosts are its cores.
 *
 * Objects that hold the same cores, such as a package, its NUMA node and its last cache, are one
 * switch. Switch 0 is the whole machine. hwloc knows no bandwidths, so a link's capacity is the
 * number of cores below it. */
#include <hwloc.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "topo/formats/format.h"

typedef struct {
    hwloc_topology_t topology;
    hwloc_obj_type_t leaf; /* cores, or hardware threads where hwloc finds no cores */
    Draft *draft;
} Reader;

static int cores_in(const Reader *reader, hwloc_obj_t object) {
    return hwloc_get_nbobjs_inside_cpuset_by_type(reader->topology, object->cpuset, reader->leaf);
}

static void add_to_name(Label *name, hwloc_obj_t object) {
    char type[32];
    hwloc_obj_type_snprintf(type, sizeof type, object, 0);
    *name = label_format("%s%s%s.%u", name->text, name->text[0] ? "+" : "", type,
                         object->logical_index);
}

/* `parent` is a switch's end, and is ignored for the root. */
static bool add_object(const Reader *reader, hwloc_obj_t object, int parent, Error *error) {
    bool is_root = !object->parent;
    int cores = cores_in(reader, object), end;
    if (cores == 0)
        return true;
    if (cores == 1 && !is_root) {
        hwloc_obj_t core =
            hwloc_get_obj_inside_cpuset_by_type(reader->topology, object->cpuset, reader->leaf, 0);
        return draft_host(reader->draft, label_format("core%u", core->logical_index).text, &end,
                          error) &&
               draft_edge(reader->draft, end, parent, 1, error);
    }
    Label name = {""};
    for (;; object = object->first_child) {
        add_to_name(&name, object);
        for (hwloc_obj_t memory = object->memory_first_child; memory; memory = memory->next_sibling)
            add_to_name(&name, memory);
        if (object->arity != 1 || cores == 1)
            break;
    }
    bool ok = draft_switch(reader->draft, name.text, &end, error) &&
              (is_root || draft_edge(reader->draft, end, parent, cores, error));
    for (hwloc_obj_t child = object->first_child; ok && child; child = child->next_sibling)
        ok = add_object(reader, child, end, error);
    return ok;
}

/* Loads and destroys the topology. `configured` says whether hwloc took its source. */
static bool add_machine(hwloc_topology_t topology, bool configured, Draft *draft, Error *error) {
    /* A file saved inside a job shows the cores that the job was not allowed, too. */
    bool ok =
        (configured && hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM) == 0 &&
         hwloc_topology_load(topology) == 0) ||
        FAIL_INPUT(error, "hwloc %s cannot read this machine's description", HWLOC_VERSION);
    if (ok) {
        int cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
        draft->basis = BASIS_ASSUMED;
        draft->is_machine = true;
        ok = add_object(&(Reader){topology, cores > 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU, draft},
                        hwloc_get_root_obj(topology), 0, error) &&
             draft_note(
                 draft, error,
                 "A machine has packages=%d numa=%d cores=%d pus=%d, and each core is a host. "
                 "Assumed: no link inside it is a bottleneck.",
                 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE),
                 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE), cores,
                 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU));
    }
    hwloc_topology_destroy(topology);
    return ok;
}

/* The objects that a synthetic description asks for: the product of its counts. */
static double synthetic_size(const char *description) {
    double size = 1;
    for (const char *c = description; *c; c += strcspn(c, " "), c += strspn(c, " ")) {
        const char *colon = memchr(c, ':', strcspn(c, " ("));
        double count = strtod(colon ? colon + 1 : c, NULL);
        size *= count > 1 ? count : 1;
    }
    return size;
}

bool draft_hwloc_machine(const char *synthetic, Draft *draft, Error *error) {
    enum { SYNTHETIC_LIMIT = 1 << 14 };
    if (synthetic && synthetic_size(synthetic) > SYNTHETIC_LIMIT)
        return FAIL_LIMIT(error,
                          "hwloc:%s: more than the limit of %d hardware threads in one machine",
                          synthetic, SYNTHETIC_LIMIT);
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return FAIL_RUN(error, "out of memory");
    if (add_machine(topology, !synthetic || hwloc_topology_set_synthetic(topology, synthetic) == 0,
                    draft, error))
        return true;
    return synthetic ? FAIL_INPUT(error,
                                  "hwloc:%s is neither a file nor a machine such as "
                                  "'hwloc:package:2 core:4 pu:1'",
                                  synthetic)
                     : false;
}

static bool add_xml(const char *xml, Draft *draft, Error *error) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return FAIL_RUN(error, "out of memory");
    return add_machine(topology,
                       hwloc_topology_set_xmlbuffer(topology, xml, (int)strlen(xml) + 1) == 0,
                       draft, error);
}

/* hwloc trusts its XML, and on a damaged file it may print, leak or crash. A child tries first. */
static bool is_readable(const char *xml) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        signal(SIGABRT, SIG_DFL);
        close(STDERR_FILENO);
        _exit(!add_xml(xml, &(Draft){0}, &(Error){0}));
    }
    int status;
    return child < 0 || waitpid(child, &status, 0) != child || status == 0;
}

bool recognise_hwloc(const Text *text) {
    return text_find_line(text, "<topology") >= 0 || text_find_line(text, "<?xml") >= 0;
}

bool read_hwloc(Text *text, Draft *draft, Error *error) {
    const char *start = strstr(text->whole, "<topology"),
               *end = start ? strstr(start, "</topology>") : NULL;
    if (!start)
        return FAIL_INPUT(error,
                          "%s: this XML has no <topology>; save a machine with 'lstopo FILE.xml'",
                          text->path);
    if (!end)
        return FAIL_LINE(error, text, text->count - 1,
                         "the XML ends before </topology>; is it cut short?");
    Pool pool = {0};
    char *xml = pool_format(&pool,
                            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE topology SYSTEM "
                            "\"hwloc2.dtd\">\n%.*s</topology>\n",
                            (int)(end - start), start);
    bool ok = pool_ready(&pool, error);
    if (ok) {
        /* hwloc 2 refuses version 3, whose tree of objects it reads well. What follows the tree
         * changed more, and is not needed. */
        char *version = strstr(xml, "<topology version=\"3."), *last = NULL;
        for (char *close = xml; version && (close = strstr(close + 1, "</object>"));)
            last = close;
        if (HWLOC_API_VERSION < 0x30000 && last) {
            *strchr(version, '3') = '2';
            snprintf(last, strlen(last) + 1, "</object></topology>\n");
        }
        ok = is_readable(xml)
                 ? add_xml(xml, draft, error)
                 : FAIL_INPUT(error, "%s: hwloc %s cannot read this XML; save it again with lstopo",
                              text->path, HWLOC_VERSION);
    }
    pool_free(&pool);
    return ok;
}
