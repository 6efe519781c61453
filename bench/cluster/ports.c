#include "bench/cluster/ports.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "bench/cluster/sysfs.h"

enum { ETHERNET = 1, INFINIBAND_UNIT = 4 }; /* a device's type; the bytes in a count of data */

static bool add_port(HostPorts *ports, const char *name, const char *folder, const char *sent,
                     const char *received, int unit, Error *error) {
    PortCounter sides[] = {
        {pool_format(&ports->pool, "%s/%s", folder, sent), PORT_SENT, unit, 0},
        {pool_format(&ports->pool, "%s/%s", folder, received), PORT_RECEIVED, unit, 0}};
    if (!pool_ready(&ports->pool, error))
        return false;
    if (!sysfs_number(&sides[0].last, "%s", sides[0].path) ||
        !sysfs_number(&sides[1].last, "%s", sides[1].path))
        return true; /* a virtual function may have no counters */
    label_list(&ports->names, name);
    return VECTOR_PUSH(&ports->counters, error, sides[0]) &&
           VECTOR_PUSH(&ports->counters, error, sides[1]);
}

/* RDMA passes the kernel by, so only these see it: over InfiniBand, and over Ethernet too. */
static bool add_rdma_ports(HostPorts *ports, Error *error) {
    Label folder = label_format("%s/class/infiniband/", sysfs_root());
    glob_t found;
    bool any = glob(label_format("%s*/ports/*", folder.text).text, 0, NULL, &found) == 0, ok = true;
    for (size_t i = 0; any && ok && i < found.gl_pathc; i++)
        ok = add_port(ports, found.gl_pathv[i] + strlen(folder.text), found.gl_pathv[i],
                      "counters/port_xmit_data", "counters/port_rcv_data", INFINIBAND_UNIT, error);
    globfree(&found);
    return ok;
}

/* Bonds, bridges and VLANs repeat the bytes of a device beneath them, and IP over InfiniBand those
 * of its port. So only devices with hardware count, unless `any_device`. */
static bool add_ethernet_ports(HostPorts *ports, bool any_device, Error *error) {
    glob_t found;
    bool any = glob(label_format("%s/class/net/*", sysfs_root()).text, 0, NULL, &found) == 0,
         ok = true;
    for (size_t i = 0; any && ok && i < found.gl_pathc; i++) {
        const char *folder = found.gl_pathv[i];
        uint64_t type;
        if (sysfs_number(&type, "%s/type", folder) && type == ETHERNET &&
            (any_device || access(label_format("%s/device", folder).text, F_OK) == 0))
            ok = add_port(ports, strrchr(folder, '/') + 1, folder, "statistics/tx_bytes",
                          "statistics/rx_bytes", 1, error);
    }
    globfree(&found);
    return ok;
}

bool ports_open(HostPorts *ports, Error *error) {
    *ports = (HostPorts){0};
    /* A container has only virtual devices. */
    return add_rdma_ports(ports, error) && add_ethernet_ports(ports, false, error) &&
           (ports->counters.count > 0 || add_ethernet_ports(ports, true, error)) &&
           (ports->counters.count > 0 ||
            FAIL_INPUT(error, "%s shows no InfiniBand or Ethernet port", sysfs_root()));
}

bool ports_collect(HostPorts *ports, double moved[PORT_SIDES], Error *error) {
    moved[PORT_SENT] = moved[PORT_RECEIVED] = 0;
    for (PortCounter *c = ports->counters.items; c < ports->counters.items + ports->counters.count;
         c++) {
        uint64_t now;
        if (!sysfs_number(&now, "%s", c->path))
            return FAIL_RUN(error, "%s cannot be read", c->path);
        if (c->unit == INFINIBAND_UNIT && now == UINT32_MAX)
            return FAIL_RUN(error, "%s is a 32-bit counter, and is full", c->path);
        if (now < c->last)
            return FAIL_RUN(error, "%s was reset", c->path);
        moved[c->side] += (double)(now - c->last) * c->unit;
        c->last = now;
    }
    return true;
}

void ports_close(HostPorts *ports) {
    free(ports->counters.items);
    pool_free(&ports->pool);
    *ports = (HostPorts){0};
}
