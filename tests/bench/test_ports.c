#include <stdio.h>
#include <unistd.h>

#include "bench/cluster/child.h"
#include "bench/counters/adapters.h"
#include "bench/counters/ports.h"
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
    PortTraffic moved;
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
    SUCCEEDS(ports_collect(&ports, &moved, &error));
    REQUIRE(moved.bytes[PORT_INFINIBAND][PORT_SENT] == 440 &&
                moved.bytes[PORT_INFINIBAND][PORT_RECEIVED] == 20 &&
                moved.bytes[PORT_ETHERNET][PORT_SENT] == 7,
            "%g", moved.bytes[PORT_INFINIBAND][PORT_SENT]);
    assert_int_equal(ports_carrier(&moved, 20), PORT_INFINIBAND);
    assert_int_equal(ports_carrier(&moved, 21), PORT_KINDS);

    set_counter(tree, label_format(RAIL, 0, "rcv"), 4294967295);
    FAILS_WITH(ports_collect(&ports, &moved, &error), "is full");
    set_counter(tree, label_format(RAIL, 0, "rcv"), 3);
    FAILS_WITH(ports_collect(&ports, &moved, &error), "was reset");
    ports_close(&ports);
    SUCCEEDS(child_run((char *[]){"rm", "-r", tree, NULL}, &status, &error));
}

/* Runs shell commands in the tree, where `put FILE TEXT` writes a file and its folders. */
static void edit_tree(char *tree, const char *commands) {
    Error error;
    int status;
    char *script =
        "cd \"$0\" && put() { mkdir -p \"${1%/*}\" && echo \"$2\" >\"$1\"; } && eval \"$1\"";
    SUCCEEDS(
        child_run((char *[]){"sh", "-ec", script, tree, (char *)commands, NULL}, &status, &error));
    REQUIRE(status == 0, "%s", commands);
}

#define MANAGEMENT                                                                                 \
    "rm -rf class; e=class/net/eno1; put $e/type 1; put $e/device/local_cpulist 0-3;"              \
    "put $e/statistics/tx_bytes 0; put $e/statistics/rx_bytes 0;"

TEST(each_fabric_is_counted_in_its_own_unit_and_apart_from_management) {
    static const struct {
        const char *make, *move, *names, *near;
        PortKind kind;
        double bytes;
    } cases[] = {
        {MANAGEMENT "d=class/infiniband/fab0; put $d/ports/1/counters/port_xmit_data 0;"
                    "put $d/ports/1/counters/port_rcv_data 0; put $d/device/local_cpulist 4-7;"
                    "ln -s ../../bus/pci/drivers/hfi1 $d/device/driver",
         "put class/infiniband/fab0/ports/1/counters/port_xmit_data 10", "fab0/ports/1", "4-7",
         PORT_OMNI_PATH, 80},
        {MANAGEMENT "d=class/infiniband/rdmap0s6/ports/1/hw_counters; put $d/tx_bytes 5;"
                    "put $d/rx_bytes 5",
         "put class/infiniband/rdmap0s6/ports/1/hw_counters/tx_bytes 15", "rdmap0s6/ports/1", "0-3",
         PORT_EFA, 10},
        {MANAGEMENT "d=class/cxi/cxi0/device/telemetry; put $d/hni_sts_tx_ok_octets 5@17.25;"
                    "put $d/hni_sts_rx_ok_octets 5@17.25",
         "put class/cxi/cxi0/device/telemetry/hni_sts_tx_ok_octets 15@18.5", "cxi0", "0-3",
         PORT_SLINGSHOT, 10},
        {MANAGEMENT "put class/infiniband/mlx5_0/ports/1/state '1: DOWN'",
         "put class/net/eno1/statistics/tx_bytes 10", "eno1", "0-3", PORT_ETHERNET, 10},
    };
    char tree[] = "/tmp/topocast-sysfs-XXXXXX";
    Error error;
    HostPorts ports;
    PortKind kind;
    REQUIRE(mkdtemp(tree), "%s", tree);
    setenv("TOPOCAST_SYSFS", tree, 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        PortTraffic moved;
        edit_tree(tree, cases[i].make);
        SUCCEEDS(ports_open(&ports, &error) && ports_expected_kind(&ports, &kind, &error));
        edit_tree(tree, cases[i].move);
        SUCCEEDS(ports_collect(&ports, &moved, &error));
        REQUIRE(kind == cases[i].kind && moved.bytes[kind][PORT_SENT] == cases[i].bytes, "%d", i);
        assert_string_equal(ports.names[kind].text, cases[i].names);
        assert_string_equal(ports.near_processors.text, cases[i].near);
        ports_close(&ports);
    }
    edit_tree(tree, MANAGEMENT "mkdir -p class/cxi/cxi0");
    SUCCEEDS(ports_open(&ports, &error));
    FAILS_WITH(ports_expected_kind(&ports, &kind, &error), "cxi0 has no byte counter");
    ports_close(&ports);
    edit_tree(tree, "rm -r \"$0\"");
}

TEST(an_adapter_gives_its_firmware_and_the_growth_of_its_errors) {
    char tree[] = "/tmp/topocast-sysfs-XXXXXX";
    Label which;
    REQUIRE(mkdtemp(tree), "no folder");
    setenv("TOPOCAST_SYSFS", tree, 1);
    edit_tree(tree,
              "d=class/infiniband/mlx5_0; put $d/hca_type MT4123; put $d/fw_ver 20.31.1014;"
              "put $d/ports/1/counters/symbol_error 7; put $d/ports/1/counters/link_downed 1");
    Adapters before = adapters_read();
    edit_tree(tree, "put class/infiniband/mlx5_0/ports/1/counters/symbol_error 10");
    Adapters after = adapters_read();
    assert_string_equal(after.adapter.text, "mlx5_0 (MT4123)");
    assert_string_equal(after.firmware.text, "20.31.1014");
    assert_int_equal(adapters_new_errors(&before, &after, &which), 3);
    assert_string_equal(which.text, "symbol_error +3");
    edit_tree(tree, "rm -r \"$PWD\"");
}
