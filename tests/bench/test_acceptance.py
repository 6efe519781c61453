"""probe names a slow link. The links are simulated, where times are exact, or emulated."""
import json

import pytest

from harness import assert_refused, needs_namespaces, needs_simgrid, run


def probe(platform, *words):
    done = run(platform, *words, "-- probe --min-relative 80% --format json")
    return done, json.loads(done.stdout)


@needs_simgrid
def test_one_slow_uplink_of_four_is_named_by_its_switch(tmp_path):
    (tmp_path / "fabric").write_text(
        "topocast-network 1\nrate 100mbit\n"
        + "".join(f"uplink leaf{leaf} {1 if leaf == 3 else 4} spine\n" for leaf in range(4))
        + "".join(f"host leaf{host // 4} 1 n{host}\n" for host in range(16)))
    done, found = probe("simulate --network", tmp_path / "fabric")
    assert done.returncode == 1 and "leaf3" in done.stderr
    assert not any(f"leaf{leaf}" in done.stderr for leaf in range(3))
    assert found["context"]["bad_hosts"] == "" and found["context"]["limits"] == {
        "min_relative": 0.8}
    assert {round(link["relative"], 2) for link in found["context"]["slow_links"]} == {0.25}


@needs_simgrid
@pytest.mark.parametrize("network", ["leafspine:4x4x2", "fattree:4", "torus:3x3"])
def test_a_sound_fabric_passes_with_every_link_tested(network):
    done, found = probe("simulate --network", network)
    assert done.returncode == 0 and found["context"]["slow_links"] == []
    assert {link["verdict"] for link in found["context"]["links"]} == {"ok"}


@needs_simgrid
def test_repeated_pairings_show_fixed_routes():
    _, found = probe("simulate --network leafspine:4x4x4")
    assert found["context"]["routing_seen"] == "fixed"


@needs_simgrid
def test_two_probes_are_compared(tmp_path):
    for name, rate in (("a.json", "100mbit"), ("b.json", "50mbit")):
        run(f"simulate --network leafspine:2x2x1 --rate {rate} -- probe -o", tmp_path / name)
    assert [run("compare --fail-on-regression", tmp_path / a, tmp_path / b).returncode
            for a, b in (("a.json", "b.json"), ("b.json", "a.json"))] == [1, 0]


@pytest.mark.alone
@needs_namespaces
def test_a_slow_receiver_is_told_from_a_slow_sender():
    done, found = probe("emulate --network leafspine:1x4x1 --rate 50mbit --slow 2 --slow-to 20% "
                        "--slow-side receiving")
    assert done.returncode == 1
    assert (found["results"][2]["slow_side"], found["results"][2]["verdict"]) == (
        "receiving", "failed: bandwidth")


@pytest.mark.parametrize("words, complaint", [
    ("--slow leaf9:spine0", "leaf9"), ("--slow-to 10%", "--slow is needed")])
def test_a_bad_rehearsal_is_refused(words, complaint):
    assert_refused(run("emulate --network leafspine:2x2x1", words, "-- probe"), complaint)
