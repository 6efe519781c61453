#include "tests/support/unit.h"

TEST(slurm_trees_read_alike_however_written) {
    const char *const texts[] = {
        "SwitchName=a Nodes=n[9-10]\nSwitchName=b Nodes=n[1-2]\nSwitchName=top Switches=a,b\n",
        "switchname = top\tSWITCHES=\"a,b\" LinkSpeed=9 # root\n\nSwitchName=a Nodes=n9,\\ # "
        "more\nn10\nSwitchName=b \\\n  Nodes=n1, n2",
        "me@login:~$ scontrol show topology\nSwitchName=a Level=0 LinkSpeed=1 "
        "Nodes=n[9-10]\nSwitchName=b Level=0 LinkSpeed=1 Nodes=n[1-2]\n"
        "SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-2,9-10] Switches=a,b\nme@login:~$ ",
        "Our cluster\n```\nBlockName=a Nodes=n[9-10]\nBlockName=b "
        "Nodes=n[1-2]\nBlockSizes=2,4\n```\n",
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        Error error;
        Network network;
        SUCCEEDS(network_from_text(texts[i], &network, &error));
        REQUIRE(network.hosts == 4 && network.switches == 3 && network.graph.edge_count == 6,
                "text %d", i);
        assert_int_equal(network.basis, BASIS_ASSUMED);
        assert_string_equal(network_direction_name(&network, network.graph.direction[3]).text,
                            "n10 -> a");
        assert_int_equal(network_find_host(&network, "n9.cluster.example"), 2);
        network_free(&network);
    }
}

TEST(switches_that_list_each_other_share_one_link) {
    Error error;
    Network network;
    SUCCEEDS(network_from_text("SwitchName=a Nodes=x\nSwitchName=b Nodes=y\nSwitchName=p "
                               "Switches=a,q\nSwitchName=q Switches=b,p",
                               &network, &error));
    assert_int_equal(network.graph.edge_count, 5);
    network_free(&network);
}

TEST(bad_slurm_files_name_the_line) {
    const char *const cases[][2] = {
        {"SwitchName=a Nodes=n1\nSwitchName=t Switches=a,b", "text:2: switch 'b' is never defined"},
        {"SwitchName=a Nodes=n1\n\nSwitchName=a Nodes=n2",
         "text:3: switch 'a' is defined twice, first on line 1"},
        {"SwitchName=a Nodes=n1 Switches=a", "text:1: switch 'a' has both"},
        {"SwitchName=a Node=n1", "text:1: 'Node=n1' is not"},
        {"SwitchName=a Nodes=n1\nSwitchNam=b Nodes=n2", "text:2: 'SwitchNam=b' is not"},
        {"SwitchName=a Nodes=n1\nSwitchNa", "text:2: 'SwitchNa' is not"},
        {"SwitchName=a Nodes=n1,\nn2\nSwitchName=b Nodes=n3", "text:2: 'n2' is not"},
        {"SwitchName=a Nodes=n[1-", "text:1: '[' is never closed"},
        {"SwitchName=a Nodes=", "text:1: Nodes= has no value"},
        {"SwitchName=a", "text:1: 'a' has neither"},
        {"SwitchName=a Nodes=n1,\\", "text:1: the file ends after a backslash"},
        {"SwitchName=a Switches=b\nSwitchName=b Switches=c\nSwitchName=c Switches=a", "cycle"},
        {"SwitchName=a Nodes=n1\nBlockName=b Nodes=n2",
         "text:2: a block in a file that began with a switch"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Network network;
        FAILS_WITH(network_from_text(cases[i][0], &network, &error), cases[i][1]);
    }
}
