#include <math.h>

#include "tests/support/unit.h"
#include "topo/conflicts.h"

/* The format, then each link as FROM-TO, with *CAPACITY where that is not 1. */
static Label summary_of(const char *text) {
    Error error;
    Network network;
    REQUIRE(network_from_text(text, &network, &error), "%s: %s", text, error.message);
    Label summary = label_format("%s %d:", network.format.text, network.hosts);
    for (const Edge *e = network.graph.edges; e < network.graph.edges + network.graph.edge_count;
         e++)
        summary =
            label_format("%s %s-%s%s", summary.text, network_node_name(&network, e->from).text,
                         network_node_name(&network, e->to).text,
                         e->weight == 1 ? "" : label_format("*%g", e->weight).text);
    network_free(&network);
    return summary;
}

TEST(graph_files_are_told_apart_by_content) {
    const char *const cases[][2] = {
        {"4 4\n2 4\n1 3\n2 4\n1 3\n", "metis 4: 0-1 0-3 1-2 2-3"},
        {"4 1\n1 2\n2 3\n3 4\n", "edgelist 4: 1-2 1-4 2-3 3-4"},
        {"4 1\n3\n\n1\n", "metis 4: 0-2"},
        {"$ cat ring\n3 3\n\n2 3\n\n1 3\n\n1 2\n$ ", "metis 3: 0-1 0-2 1-2"},
        {"0 1 1\n1 0 0\n1 0 0\n", "matrix 3: 0-1 0-2"},
        {"0 1 1\n1 2 1\n2 0 1\n", "edgelist 3: 0-1 0-2 1-2"},
        {",0,1,2\n0,0,5,0\n1,5,0,5\n2,0,5,0\n", "matrix 3: 0-1 1-2"},
        {"0\n3 4\n0 100\n30 1 10\n10 2 30 20\n20 1 10\n", "scotch 3: 10-20 10-30"},
        {"Our cables\n\nA;B;Gbit\n1;2;1\n;;\n2;10;2,5\n10;3;1", "edgelist 4: 1-2 2-10*2.5 3-10"},
        {"from\tto\n\"rack 1\"\tb # first\nb\tb\nb\t\"rack 1\"\n", "edgelist 2: b-rack 1"},
        {"x y {'weight': 2}\ny z {}\nz x {}\n", "edgelist 3: x-y*2 x-z y-z"},
        {"%%MatrixMarket matrix array real general\n2 2\n0\n3\n0\n0\n", "matrix-market 2: 0-1"},
        {"Weight,Target,Source,Type\n1,b,a,x\n1,c,b,x\n3,a,c,x", "edgelist 3: a-b a-c*3 b-c"},
        {"Our lab, today\nA,B,Gbit\nx,y,1\nz,w,1", "edgelist 4: w-z x-y"},
        {"torus2D\n3\n1\n", "scotch-target 3: 0-1 1-2 2-0"},
        {"My graph\ndigraph\n{ b -> a; a -> b; s [kind=switch]; a -> s }", "dot 2: a-b a-s"},
        {"RingName=r Nodes=c,a,b,d", "slurm 4: a-b a-c b-d c-d"},
        {"- topology: t\n  torus3d:\n    toruses:\n    - {name: p, dims: {x: 2, y: 2, z: 1}, "
         "nodes: 'n[1-4]'}",
         "slurm-yaml 4: n1-n2 n1-n3 n2-n4 n3-n4"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(summary_of(cases[i][0]).text, cases[i][1]);
}

TEST(cut_short_and_contradictory_files_name_the_line) {
    const char *const cases[][2] = {
        {"6 6\n2 6\n1 3\n2 4\n", "text:4: the METIS graph ends after 3 of its 6"},
        {"3 3\n2\n1 3\n2\n", "text:1: the METIS header gives 3 edges, but the lines list 2"},
        {"3 2\n2 3\n1\n2\n", "text:2: vertex 1 lists 3, but line 4 does not"},
        {"3 2\n2\n1 7\n2\n", "text:3: a neighbour should be a whole number from 1 to 3"},
        {"3 1152921504606846976\n2\n1\n", "text:1: the number of edges"},
        {"2 1152921504606846976\n2 1\n1 2\n", "past the limit"},
        {"0\n3 4\n0 000\n1 1\n2 0", "text:5: a neighbour is missing"},
        {"0\n3 1152921504606846976\n0 000\n", "past the limit"},
        {"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n",
         "text:3: the matrix ends after 1"},
        {"%%MatrixMarket matrix coordinate pattern general\n3 4 1\n1 2\n",
         "text:2: the matrix is 3 by 4"},
        {"%%MatrixMarket matrix coordinate pattern general\n3 3 1152921504606846976\n",
         "past the limit"},
        {"0 1 1 1 1\n1 0 1 1 1\n1 1 0", "text:3: an entry is missing"},
        {"a b\nb c\nc", "text:3: an edge needs two ends"},
        {"0 1 2\n1 2 -1\n2 3 1\n3 4 1", "text:2: the weight -1"},
        {"source,target,weight\na,b,NaN\nb,c,1", "text:2: the weight 'NaN'"},
        {"a b n/a\nb c 1\nc d 1", "text:1: the weight 'n/a'"},
        {"hcub 60", "limit"},
        {"mesh2D 4", "text:1: a size is missing"},
        {"graph {\na -- b\nb -- -- c\n}", "text:3: DOT syntax error"},
        {"// one\n// two\ngraph {\nb -- -- c\na -- b\n}", "text:4: DOT syntax error"},
        {"E 0 1 10 bytes\nE 1 0 1", "text:2: expected"},
        {"- topology: t\n  tree:\n    switches:\n    - switch: s\n      children: a",
         "text:4: switch 'a' is never defined"},
        {"- topology: t\n  flat: true", "text:1: topology 't' lists no switches"},
        {"<topology version=\"2.0\">\n<object", "text:2: the XML ends"},
        {"Switch 8 \"S-01\" # \"s\"\n[1] \"H-02\"[1](3) # \"n1\" lid 4 4xEDR\n",
         "text:2: 'n1' never lists its end"},
        {"CA 1 1 0x1 4x EDR - SW 9 1 0x9 ( 'a' - 's' )\nCA 2 1 0x2 4x EDR - SW 9 1 0x9 ( 'b' - 's' "
         ")",
         "text:2: port 1 of 's' is cabled otherwise on line 1"},
        {"CA 1 1 0x1 4x EDR - SW 9 1 0x9 ( 'a' - 's' )\nCA 2 1 0x2 4x EDR - SW",
         "text:2: expected"},
        {"Dear reader, this is not a network at all.", "not in a known format"},
        {" \n\n", "empty"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Network network;
        FAILS_WITH(network_from_text(cases[i][0], &network, &error), cases[i][1]);
    }
}

/* Cells of Parhami's Table 2, for 100 links. The last two are his 0.395 and 0.310, corrected. */
TEST(the_conflict_formula_gives_parhamis_table) {
    const double cells[][3] = {{1, 10, 0.910}, {3, 5, 0.679}, {5, 7, 0.161},
                               {8, 3, 0.234},  {9, 2, 0.412}, {10, 2, 0.330}};
    for (int i = 0; i < COUNT_OF(cells); i++)
        assert_true(fabs(conflict_free_chance(100, cells[i][0], (int)cells[i][1]) - cells[i][2]) <
                    6e-4);
}
