#include <stdio.h>
#include <unistd.h>

#include "bench/cluster/child.h"
#include "bench/cluster/ports.h"
#include "tests/support/unit.h"

#define RAIL "class/infiniband/mlx5_%d/ports/1/counters/port_%s_data"

static void set_counter(const char *tree, Label path, unsigned long long count) {
    FILE *file = fopen(label_format("%s/%s", tree, path.text).text, "w");
    REQUIRE(file && fprintf(file, "%llu\n", count) > 0 && fclose(file) == 0, "%s", path.text);
}

TEST(the_rails_of_a_recorded_host_are_summed_once) {
    char tree[] = "/tmp/topocast-sysfs-XXXXXX";
    Error error;
    HostPorts ports;
    double moved[PORT_SIDES];
    int status;
    SUCCEEDS(mkdtemp(tree) &&
             child_run((char *[]){"cp", "-R", "tests/fixtures/sysfs/class", tree, NULL}, &status,
                       &error));
    setenv("TOPOCAST_SYSFS", tree, 1);
    SUCCEEDS(ports_open(&ports, &error));

    set_counter(tree, label_format(RAIL, 0, "xmit"), 91234567890 + 100);
    set_counter(tree, label_format(RAIL, 1, "xmit"), 91234567891 + 10);
    set_counter(tree, label_format(RAIL, 1, "rcv"), 81234567891 + 5);
    static const char *const devices[] = {"lo", "ib0", "bond0", "eno1"};
    for (int i = 0; i < COUNT_OF(devices); i++)
        set_counter(tree, label_format("class/net/%s/statistics/tx_bytes", devices[i]), 1007);
    SUCCEEDS(ports_collect(&ports, moved, &error));
    REQUIRE(moved[PORT_SENT] == 447 && moved[PORT_RECEIVED] == 20, "%g, %g", moved[0], moved[1]);

    set_counter(tree, label_format(RAIL, 0, "rcv"), 4294967295);
    FAILS_WITH(ports_collect(&ports, moved, &error), "is full");
    set_counter(tree, label_format(RAIL, 0, "rcv"), 3);
    FAILS_WITH(ports_collect(&ports, moved, &error), "was reset");
    ports_close(&ports);
    SUCCEEDS(child_run((char *[]){"rm", "-r", tree, NULL}, &status, &error));
}
