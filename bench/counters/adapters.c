#include "bench/counters/adapters.h"

#include <glob.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "bench/counters/sysfs.h"

static const char *const COUNTERS[ERROR_COUNTERS] = {"counters/symbol_error",
                                                     "counters/link_error_recovery",
                                                     "counters/link_downed",
                                                     "counters/port_rcv_errors",
                                                     "counters/port_rcv_remote_physical_errors",
                                                     "counters/port_xmit_discards",
                                                     "counters/local_link_integrity_errors",
                                                     "counters/excessive_buffer_overrun_errors",
                                                     "hw_counters/local_ack_timeout_err",
                                                     "hw_counters/packet_seq_err",
                                                     "hw_counters/out_of_sequence",
                                                     "statistics/rx_errors",
                                                     "statistics/tx_errors",
                                                     "statistics/rx_missed_errors",
                                                     "statistics/tx_dropped",
                                                     "carrier_down_count"};

static void add_counters(const char *port, Adapters *found) {
    for (int i = 0; i < ERROR_COUNTERS; i++) {
        uint64_t count = 0;
        found->has_counters |= sysfs_number(&count, "%s/%s", port, COUNTERS[i]);
        found->errors[i] += count;
    }
}

static void add_adapter(const char *folder, bool has_ports, Adapters *found) {
    Label model = has_ports ? sysfs_line("%s/hca_type", folder)
                            : sysfs_link_name("%s/device/driver", folder),
          firmware = sysfs_line("%s/fw_ver", folder);
    const char *name = strrchr(folder, '/') + 1;
    if (!has_ports && !model.text[0])
        return; /* a virtual device */
    label_list(&found->adapter,
               model.text[0] ? label_format("%s (%s)", name, model.text).text : name);
    if (firmware.text[0] && !strstr(found->firmware.text, firmware.text))
        label_list(&found->firmware, firmware.text);
    glob_t ports;
    bool any =
        glob(label_format(has_ports ? "%s/ports/*" : "%s", folder).text, 0, NULL, &ports) == 0;
    for (size_t i = 0; any && i < ports.gl_pathc; i++)
        add_counters(ports.gl_pathv[i], found);
    globfree(&ports);
}

Adapters adapters_read(void) {
    static const char *const classes[] = {"infiniband", "net"};
    Adapters found = {0};
    for (int c = 0; c < COUNT_OF(classes) && !found.adapter.text[0]; c++) {
        glob_t folders;
        bool any = glob(label_format("%s/class/%s/*", sysfs_root(), classes[c]).text, 0, NULL,
                        &folders) == 0;
        for (size_t i = 0; any && i < folders.gl_pathc; i++)
            add_adapter(folders.gl_pathv[i], c == 0, &found);
        globfree(&folders);
    }
    return found;
}

int64_t adapters_new_errors(const Adapters *before, const Adapters *after, Label *which) {
    int64_t sum = 0;
    *which = (Label){""};
    for (int i = 0; i < ERROR_COUNTERS; i++) {
        if (after->errors[i] <= before->errors[i])
            continue;
        const char *slash = strchr(COUNTERS[i], '/');
        sum += (int64_t)(after->errors[i] - before->errors[i]);
        label_list(which, label_format("%s +%" PRIu64, slash ? slash + 1 : COUNTERS[i],
                                       after->errors[i] - before->errors[i])
                              .text);
    }
    return sum;
}
