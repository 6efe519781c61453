"""Hashed, split and dragonfly routing, and other people's traffic, as computed."""
import re

import pytest

from harness import assert_refused, document, row, rows, run


def directed(path, arcs, ranks):
    path.write_text("digraph {\n" + "".join(f"{rank};\n" for rank in range(ranks))
                    + "".join(f"{a} -> {b};\n" for a, b in arcs) + "}\n")
    return path


def shift(tmp_path, ranks, by):
    return directed(tmp_path / "shift.dot", [(r, (r + by) % ranks) for r in range(ranks)], ranks)


def test_flows_hashed_on_to_parallel_cables_load_the_busiest_as_expected(tmp_path):
    for flows, cables, expected in [(2, 2, 1.5), (4, 2, 2.75), (4, 4, 2.125), (8, 8, 2.597),
                                    (16, 16, 3.078), (32, 32, 3.533)]:
        pattern = directed(tmp_path / "across.dot", [(r, flows + r) for r in range(flows)],
                           2 * flows)
        found = row("map --mapper identity --routing hashed --pattern", pattern,
                    f"--network leafspine:2x{flows}x{cables}")
        assert found["routed"] == pytest.approx(expected, abs=0.0006), (flows, cables)
        assert found["routed_low"] <= found["routed"] <= found["routed_high"]


@pytest.mark.parametrize("shape, leaf, hashed, share, fixed", [
    ("4x4x2", 4, 3.39, .469, 2), ("4x4x4", 4, 2.66, .685, 1), ("8x8x8", 8, 3.57, .657, 1)])
def test_a_shift_by_a_leaf_under_each_routing(tmp_path, shape, leaf, hashed, share, fixed):
    words = ["map --mapper identity --pattern", shift(tmp_path, leaf * leaf, leaf),
             f"--network leafspine:{shape} --routing"]
    found = document(*words, "hashed")
    assert found["context"]["routing"] == "hashed"
    assert found["results"][0]["routed"] == pytest.approx(hashed, abs=0.04)
    assert found["results"][0]["flow_share"] == pytest.approx(share, abs=0.02)
    assert row(*words, "fixed")["routed"] == row(*words, "split")["routed"] == fixed


def test_a_bound_is_rounded_up_only_on_single_paths(tmp_path):
    words = "map --pattern alltoall:6 --network leafspine:2x3x2 --mapper identity --routing"
    assert [row(words, routing)["bisection_bound"] for routing in ("fixed", "split")] == [5, 4.5]


@pytest.mark.parametrize("routers, shape", [(3, "3x2"), (4, "4x2")])
def test_a_minimal_route_takes_one_global_link_at_most(routers, shape):
    def global_hops(routing):
        for path in rows(f"topo dragonfly:{shape} --paths --routing {routing}"):
            nodes = [path["from"], *re.findall(r"\d+", path["via"] or ""), path["to"]]
            groups = [int(node) // routers for node in nodes]
            yield sum(a != b for a, b in zip(groups, groups[1:]))
    assert max(global_hops("minimal")) == 1 < max(global_hops("fixed"))


def test_valiant_routing_relieves_the_one_link_between_two_groups(tmp_path):
    words = ["map --mapper identity --network dragonfly:4x2 --pattern", shift(tmp_path, 36, 4)]
    assert row(*words, "--routing valiant")["routed"] < row(*words, "--routing minimal")["routed"]


def test_plans_and_placements_avoid_a_background(tmp_path):
    flow = tmp_path / "flow.txt"
    flow.write_text("5 6\n")

    def ours_on_the_link(*words):
        links = row("plan --network torus:4x4 --algo multitree --links", *words)["links"]
        return next(link["routed"] for link in links if (link["from"], link["to"]) == ("5", "6"))
    assert ours_on_the_link("--background", flow) - 1 < 0.7 * ours_on_the_link()
    flow.write_text("0 1 5\n1 2 5\n")
    found = rows("map --pattern ring:4 --ranks 4 --network torus:4x4 --mapper identity,best",
                 "--background", flow)
    assert [each["routed"] for each in found] == [6, 5]


@pytest.mark.parametrize("text, complaint", [
    ("5 99\n", "no host or switch '99'"), ("5 6 -1\n", "flows:1"), ("# none\n", "loads no link")])
def test_a_bad_background_is_refused(tmp_path, text, complaint):
    (tmp_path / "flows").write_text(text)
    assert_refused(run("plan --network torus:4x4 --background", tmp_path / "flows"), complaint)


def test_a_routing_needs_its_kind_of_network():
    assert_refused(run("topo torus:4x4 --routing valiant"), "dragonfly")
