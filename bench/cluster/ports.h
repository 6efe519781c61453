/* The kernel's byte counters on this host's own InfiniBand and Ethernet ports, all rails summed. */
#pragma once

#include "base/names.h"

enum { PORT_SENT, PORT_RECEIVED, PORT_SIDES };

typedef struct {
    const char *path;
    int side, unit; /* bytes in one count */
    uint64_t last;
} PortCounter;

/* A zeroed HostPorts has none. */
typedef struct {
    VECTOR(PortCounter) counters;
    Label names; /* of the ports */
    Pool pool;
} HostPorts;

/* Fails if there is no port. Call ports_close also after a failure. */
bool ports_open(HostPorts *ports, Error *error);

/* The bytes since the last call. Fails if a counter has stopped at its limit, or was reset. */
bool ports_collect(HostPorts *ports, double moved[PORT_SIDES], Error *error);
void ports_close(HostPorts *ports);
