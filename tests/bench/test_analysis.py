"""topo, plan and map, which need no MPI."""
from collections import Counter

import pytest

from harness import FIXTURES, assert_refused, document, row, rows, run

UNEVEN = FIXTURES / "uneven.conf"


def test_topo_of_a_slurm_file():
    found = row("topo", UNEVEN)
    expected = dict(hosts=10, switches=4, links=13, components=1, max_degree=5, diameter=4,
                    distance_sum=2 * 24 + 4 * 66, bisection_lower=2, bisection_upper=2,
                    basis="assumed")
    assert {key: found[key] for key in expected} == expected
    assert [host["host"] for host in rows("topo --hosts", UNEVEN)][1:4] == [
        "gpu2", "node01", "node02"]


def test_declaring_rate_and_uplinks_completes_a_file():
    found = row("topo --link-rate 100gbit --uplinks 4", UNEVEN)
    assert (found["basis"], found["links"], found["bisection_upper"]) == ("declared", 22, 5)
    assert row("topo --link-rate 100gbit", UNEVEN)["basis"] == "assumed"


@pytest.mark.parametrize("network, routed, bound", [
    ("ring:16", 6, 4), ("leafspine:4x4x1", 8, 4), ("torus:4x4", 1, 1), ("linear:16", 10, 8)])
def test_a_torus_on_textbook_networks(network, routed, bound):
    found = row("map --pattern torus:4x4 --mapper identity --network", network)
    assert (found["routed"], found["bisection_bound"]) == (routed, bound)
    assert found["placement"] == list(range(16))


def tree_loads(arcs, host_of):
    """Counts the arcs on each direction of uneven.conf, with no help from the program."""
    leaf = dict(zip(["gpu1", "gpu2", *(f"node0{n}" for n in range(1, 9))],
                    ["right"] * 2 + ["left"] * 4 + ["middle"] * 3 + ["right"]))
    names = list(leaf)
    loads = Counter()
    for sender, receiver in arcs:
        a, b = names[host_of[sender]], names[host_of[receiver]]
        if a != b:
            path = [a, leaf[a], b] if leaf[a] == leaf[b] else [a, leaf[a], "root", leaf[b], b]
            loads.update(zip(path, path[1:]))
    return loads


@pytest.mark.parametrize("mapper, placement", [
    ("block", [rank // 8 for rank in range(80)]), ("cyclic", [rank % 10 for rank in range(80)])])
def test_loads_and_bound_with_eight_ranks_on_unevenly_filled_leaves(mapper, placement):
    arcs = [(x + 8 * y, (x + dx) % 8 + 8 * ((y + dy) % 10)) for x in range(8) for y in range(10)
            for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    found = row("map --pattern torus:8x10 --ranks-per-host 8 --links --mapper", mapper,
                "--network", UNEVEN)
    expected = tree_loads(arcs, placement)
    assert found["placement"] == placement
    assert {(link["from"], link["to"]): link["routed"] for link in found["links"]} == expected
    assert found["routed"] == max(expected.values())
    # Halving the torus cuts 16 edges. Five hosts are a leaf of four and one more: two links.
    assert found["bisection_bound"] == 8
    assert found["conditional"] and not found["optimal"]


@pytest.mark.parametrize("words, reason", [
    ("--pattern ring:4 --network linear:7", "spare slots"),
    ("--pattern complete:6 --network linear:3 --ranks-per-host 2", "no cut between hosts")])
def test_the_bisection_bound_is_withheld_where_its_argument_fails(words, reason):
    found = row("map", words)
    assert found["bisection_bound"] is None
    assert reason in found["reasons"]["bisection_bound"]
    assert found["bound"] <= found["routed"]


def test_a_saved_placement_reads_back(tmp_path):
    saved = tmp_path / "placement.txt"
    job = ("map --pattern mesh:3x3 --network", UNEVEN)
    shuffled = row(*job, "--mapper random --seed 5 --save-placement", saved)
    assert row(*job, "--mapper", saved)["placement"] == shuffled["placement"]
    assert row(*job, "--mapper random --seed 5") == shuffled
    assert row(*job, "--mapper random --seed 6")["placement"] != shuffled["placement"]


@pytest.mark.parametrize("text", [
    (FIXTURES / "placement-1.txt").read_text(), "node01\r\nnode05\r\n\r\nnode02.example\r\ngpu1",
    'Rank;Host\n3;"gpu1"\n0;node01\n1;node05 # far\n2;node02\n',
    "rank 0=node01 slot=0\nrank 1=node05 slot=0\nrank 2=node02 slot=0\nrank 3=gpu1 slot=0\n"])
def test_placement_files(text):
    found = row("map --pattern ring:4 --mapper - --network", UNEVEN, stdin=text)
    assert found["placement"] == [2, 6, 3, 0]


@pytest.mark.parametrize("text, complaint", [
    ("0\n1\n1\n", "host '1' is given 2 ranks"), ("0\n1\n", "rank 2 has no host"),
    ("0\n1\n9\n", ":3: no host '9'"), ("0 0\n0 1\n", ":2: rank 0 is placed twice"),
    ("0\n1\n2\n3\n", ":4: there is no rank 3"), ("# topocast placement 2\n", "newer format")])
def test_bad_placement_files(text, complaint):
    assert_refused(run("map --pattern ring:3 --network ring:4 --mapper -", stdin=text), complaint)


def test_plan_lists_the_schedule_and_its_figures():
    found = row("plan --algo binomial --network ring:4 --root 1 --size 1000 --schedule",
                "--link-rate 8mbit")
    assert found["schedule"] == [[0, 1, 3, 0, 1000], [1, 1, 2, 0, 1000], [1, 3, 0, 0, 1000]]
    expected = dict(rounds=2, rounds_bound=2, contention=1, routed=2, bound=0.5, limit_us=500,
                    busiest_link="1 -> 2")
    assert {key: found[key] for key in expected} == expected


def test_a_job_across_components_is_refused_by_name():
    split = "SwitchName=a Nodes=a[1-2]\nSwitchName=b Nodes=b[1-2]\n"
    assert row("topo -", stdin=split)["components"] == 2
    assert_refused(run("plan --network -", stdin=split), "'b1'", "'a1'")
    assert document("plan --network - --nodes b[1-2]", stdin=split)["context"]["ranks"] == 2


def test_a_host_on_two_leaves_does_not_join_them():
    bridged = "SwitchName=l Nodes=a,b\nSwitchName=r Nodes=a,c\n"
    assert_refused(run("map --pattern linear:2 --routing free --network -", stdin=bridged),
                   "'c'", "'b'")


def test_every_task_of_a_launcher_gets_its_own_analysis():
    assert row("topo ring:4", env={"PMI_RANK": 3, "PMI_SIZE": 4})["hosts"] == 4


def test_included_files(tmp_path):
    (tmp_path / "leaves.conf").write_text("SwitchName=a Nodes=n[1-3]\n")
    top = tmp_path / "topology.conf"
    top.write_text("Include leaves.conf\nSwitchName=top Switches=a\n")
    assert row("topo", top)["links"] == 4
    top.write_text("Include topology.conf\nInclude topology.conf\n")
    assert_refused(run("topo", top), "topology.conf:1", "include itself")


@pytest.mark.parametrize("words, complaint", [
    ("frobnicate", "not a command"),
    ("topo", "needs a network"),
    ("topo ring:8 --formt csv", "did you mean --format?"),
    ("topo ring:8 --format xml", "table|csv|json"),
    ("topo ring:0", "ring:P"),
    ("topo torus:4x", "torus:AxB"),
    ("topo donut:4", "neither a file nor a family"),
    ("topo missing.conf", "missing.conf: cannot open"),
    ("topo hypercube:60", "limit"),
    ("topo complete:100000", "limit"),
    ("topo torus:99999999999999999999x99999999999", "limit"),
    ("topo ring:8 --nodes 9", "no host '9'"),
    ("topo ring:8 --output /no/such/folder/x", "cannot write"),
    ("plan", "--network is needed"),
    ("plan --network", "needs a value"),
    ("plan --network ring:4 --size 1Q", "--size: '1Q'"),
    ("plan --network ring:4 --root 4", "from 0 to 3"),
    ("plan --network ring:4 --root 1 --root 2", "given twice"),
    ("plan --network ring:4 --algo fast", "binomial"),
    ("plan --network ring:4 extra", "belongs to no flag"),
    ("map --pattern ring:9 --network ring:4", "--ranks-per-host 3"),
    ("map --pattern leafspine:2x2x1 --network ring:4", "has switches"),
    ("map --pattern ring:4 --network ring:4 --mapper clever", "identity")])
def test_bad_input_gets_one_line(words, complaint):
    assert_refused(run(words), complaint)
