"""probe, on clusters whose wiring it is not told. Only simulated times are asserted."""
import json
import random

import pytest

from harness import assert_refused, document, needs_namespaces, needs_simgrid, row, run


def hidden_cluster(path, leaves, per_leaf, uplink, slow=()):
    """Returns the hosts of each leaf, whose names say nothing of it."""
    names = [f"n{number}" for number in range(leaves * per_leaf)]
    random.Random(leaves).shuffle(names)
    lines = ["topocast-network 1", "rate 100mbit"]
    lines += [f"uplink leaf{leaf} {uplink} spine" for leaf in range(leaves)]
    lines += [f"host leaf{i // per_leaf} {0.5 if name in slow else 1} {name}"
              for i, name in enumerate(names)]
    path.write_text("\n".join(lines))
    return {frozenset(names[i:i + per_leaf]) for i in range(0, len(names), per_leaf)}


def groups_of(found):
    labels = {result["group"] for result in found["results"]} - {None}
    return {frozenset(result["host"] for result in found["results"] if result["group"] == label)
            for label in labels}


@needs_simgrid
@pytest.mark.parametrize("leaves, per_leaf, uplink, rounds, left_out", [
    (4, 4, 1, 15, 0), (3, 5, 2, 15, 1), (2, 8, 2, 15, 1), (6, 8, 2, 24, 4)])
def test_groups_uplinks_and_a_slow_host_are_found(tmp_path, leaves, per_leaf, uplink, rounds,
                                                  left_out):
    groups = hidden_cluster(tmp_path / "hidden", leaves, per_leaf, uplink, slow=["n7"])
    found = document("simulate --network", tmp_path / "hidden", "-- probe --size 64K --rounds",
                     str(rounds), "--save-network", tmp_path / "saved")
    # A host may be left out where few pairs were sampled, or if no uplink could slow it further.
    assert len(groups_of(found)) == leaves
    assert all(any(part <= group for group in groups) for part in groups_of(found))
    assert sum(result["group"] is None for result in found["results"]) <= left_out
    assert [(result["host"], round(result["relative"], 2)) for result in found["results"]
            if result["verdict"] != "ok"] == [("n7", 0.5)]
    context = found["context"]
    assert context["fit"]["link_rate"] == pytest.approx(100e6, rel=0.01)
    for group in context["groups"]:
        assert group["uplink_rate"] == pytest.approx(uplink * 100e6, rel=0.02)
    assert context["bisection"]["effective"] == pytest.approx(
        context["bisection"]["model_effective"], rel=0.15)
    saved = row("topo", tmp_path / "saved")
    assert (saved["basis"], saved["hosts"], saved["switches"]) == (
        "measured", leaves * per_leaf, leaves + 1)


@needs_simgrid
@pytest.mark.parametrize("network", ["leafspine:1x9x1", "fattree:4", "complete:6", "ring:2"])
def test_no_group_is_invented(network):
    found = document("simulate --network", network, "-- probe")
    assert groups_of(found) == set()
    assert any("No group" in note for note in found["context"]["notes"])
    hosts = len(found["results"])
    assert len({tuple(pair[:2]) for pair in found["context"]["pairs"]}) == hosts * (hosts - 1) // 2
    assert found["context"]["rounds"] <= hosts


@needs_simgrid
@pytest.mark.parametrize("demand, complaint", [
    ("--min-bandwidth 80mbit", "2 hosts failed: n[3-4]"), ("--min-relative 80%", "n[3-4]"),
    ("--max-latency 1us", "8 hosts failed: n[0-7]"), ("--min-bisection 1gbit", "bisection"),
    ("--min-bandwidth 40mbit --max-latency 1ms --min-bisection 50mbit", None)])
def test_acceptance(tmp_path, demand, complaint):
    hidden_cluster(tmp_path / "hidden", 2, 4, 4, slow=["n3", "n4"])
    done = run("simulate --network", tmp_path / "hidden", "-- probe --format json", demand)
    assert done.returncode == (1 if complaint else 0) and (complaint or "") in done.stderr
    assert json.loads(done.stdout)["context"]["accepted"] == (not complaint)


@needs_namespaces
def test_real_packets_reach_every_pair():
    found = document("emulate --network leafspine:2x2x1 --ranks-per-host 2 -- probe --size 256K")
    assert len(found["context"]["pairs"]) == 6 and found["context"]["streams_per_host"] == 2
    assert all(pair[2] > 0 and pair[3] > 0 for pair in found["context"]["pairs"])


def test_one_host_has_nothing_to_probe():
    assert_refused(run("probe", ranks=2), "at least 2 hosts")
