"""faults, and --fail on the other commands."""
import pytest

from harness import FIXTURES, assert_refused, document, row, rows, run

UNEVEN = FIXTURES / "uneven.conf"


def test_a_repair_worked_by_hand():
    """Host 5 of a ring of 6 fails. Host 4 clings to its child 3, which turns to 2 in step 2."""
    found = document("faults ring:6 --fail 5 --tree entropy")
    (result,) = found["results"]
    assert [result[key] for key in ("cut_off", "blink_steps", "reparented", "energy_rise",
                                    "settle_steps", "best_root")] == [2, 2, 2, 2, 2, "2"]
    assert (result["reroot_hosts"], result["unreachable"]) == (3, 0)
    sound, failed = found["context"]["damage"]
    assert (sound["diameter"], sound["bisection_upper"], sound["congestion"]) == (3, 2, 6)
    assert (failed["diameter"], failed["bisection_upper"], failed["congestion"]) == (4, 1, 6)


def test_the_total_cut_off_is_the_same_for_every_shortest_path_tree():
    found = rows("faults mesh:5x5 --root 12")
    assert len(found) == 4 and {result["cut_off"] for result in found} == {(60 - 24) / 24}
    worst = {each["tree"]: each["cut_off_max"] for each in rows("faults mesh:3x3 --root 4")}
    assert (worst["entropy"], worst["low-entropy"]) == (2, 1)


def test_the_links_that_hurt_most_come_first():
    damage = document("faults --each link --top 3", UNEVEN)["context"]["damage"]
    assert damage[0]["failed"] == "nothing" and len(damage) == 4
    assert [(entry["failed"], entry["unreachable"]) for entry in damage[1:]] == [
        ("gpu1:right", 9), ("right:root", 7), ("left:root", 4)]


def test_only_allocated_hosts_count():
    found = row("faults ring:8 --nodes 0,3 --fail 1 --tree entropy")
    assert (found["cut_off"], found["reparented"], found["lasting_rise"]) == (1, 1, 2)


def test_random_failures_follow_their_seed():
    words = "faults torus:5x5 --random 3 --each link --trials 5 --tree entropy --list --seed"
    first = rows(words, "1")
    assert first == rows(words, "1") != rows(words, "2")
    assert [result["failed"].count(":") for result in first] == [3] * 5
    again = row("faults torus:5x5 --tree entropy --fail", first[0]["failed"])
    assert again == first[0]


def test_topo_leaves_failed_parts_out_and_names_a_split():
    found = row("topo ring:8 --fail 3")
    assert [found[key] for key in ("hosts", "links", "components", "diameter", "bisection_upper")
            ] == [7, 6, 1, 6, 1]
    split = document("topo leafspine:3x2x1 --fail leaf2")
    assert split["results"][0]["switches"] == 3
    assert any("[4-5]" in note for note in split["context"]["notes"])
    assert row("topo --fail left:right", FIXTURES / "formats/ibnetdiscover.txt")["links"] == 6


@pytest.mark.parametrize("network, failed", [
    ("torus:4x4", "5,2:3"), ("petersen-torus:2x2", "0:1"), ("leafspine:4x2x2", "5,spine0")])
def test_every_plan_goes_round_failures_and_keeps_the_ranks_numbers(network, failed):
    ranks = set(range(row("topo", network)["hosts"])) - ({5} if "5" in failed else set())
    for plan in rows("plan --schedule --links --root 7 --network", network, "--fail", failed):
        assert {transfer[2] for transfer in plan["schedule"]} >= ranks - {7}
        assert {rank for transfer in plan["schedule"] for rank in transfer[1:3]} == ranks
        assert plan["schedule"][0][1] == 7
        for link in plan["links"]:
            assert not {link["from"], link["to"], f"{link['from']}:{link['to']}"} & set(
                failed.split(","))


def test_a_grid_keeps_its_routes_where_they_are_still_shortest():
    sound, failed = (rows("topo torus:4x4 --paths", fail) for fail in ("", "--fail 0:1"))
    assert 0 < sum(a != b for a, b in zip(sound, failed)) <= 24


def test_a_pattern_moves_to_spare_hosts_or_loses_its_failed_ranks():
    moved = row("map --pattern ring:15 --network torus:4x4 --fail 5")
    assert sorted(moved["placement"]) == [host for host in range(16) if host != 5]
    short = row("map --pattern torus:4x4 --network torus:4x4 --fail 5 --mapper identity")
    assert short["placement"] == [None if host == 5 else host for host in range(16)]
    assert short["routed"] == 1


@pytest.mark.parametrize("words, fragments", [
    ("plan --network ring:8 --fail 0", ["root", "host '0'", "failed"]),
    ("plan --network ring:8 --fail 5 --root 5", ["root", "host '5'"]),
    ("plan --network ring:8 --fail 2,5", ["splits", "[3-4]"]),
    ("map --pattern ring:4 --network ring:8 --fail 0:1,2:3", ["splits", "[1-2]"]),
    ("topo ring:8 --fail 1-4", ["no link 1-4"]), ("topo ring:8 --fail x", ["'x'"]),
    ("topo ring:3 --fail [0-2]", ["no host"]), ("faults ring:8 --fail 0", ["root"]),
    ("faults ring:8 --each switch", ["no switch"]), ("faults ring:8 --random 8", ["1 to 7"]),
    ("faults torus:500x500", ["--random"])])
def test_bad_input(words, fragments):
    assert_refused(run(words), *fragments)
