"""Bounds and placements on uneven trees, and the choice of hosts before a job."""
import itertools
import os
import random

import pytest

from harness import FIXTURES, assert_refused, document, row, run

UNEVEN = FIXTURES / "uneven.conf"
DECLARED = "--link-rate 100gbit --uplinks 1"


@pytest.mark.parametrize("pattern, network, optimum", [
    ("hypercube:8", "mesh:16x16", 10), ("torus:8x8x8", "torus:32x16", 5),
    ("torus:8x8x8", "leafspine:4x4x4 --ranks-per-host 32", 64)])
def test_exact_profiles_prove_placements_optimal(pattern, network, optimum):
    found = row(f"map --pattern {pattern} --network {network}")
    assert (found["routed"], found["bound"], found["gap"]) == (optimum, optimum, 1)
    assert found["optimality"] == "proven optimal"


def test_the_table_tells_proven_from_assumed_and_from_not_known():
    job = ("map --pattern ring:20 --ranks-per-host 2 --mapper best,random --network", UNEVEN)
    for flags, verdict in ((DECLARED, "proven optimal"), ("", "under the assumption")):
        best, shuffled = [line for line in run(*job, flags).stdout.splitlines()
                          if line.startswith(("best", "random"))]
        assert verdict in best and "not known" in shuffled


def test_the_row_names_the_cut_and_the_drawing_shows_it(tmp_path):
    found = document("map --pattern periodic-stencil:8x8x5 --ranks-per-host 32", DECLARED,
                     "--network", UNEVEN, "--svg", tmp_path / "cut.svg")
    (best,), (drawing,) = found["results"], found["context"]["drawings"]
    assert best["cut"] == drawing["cut"] == "the uplinks of 4 hosts, at left"
    assert [{drawing["nodes"][end]["name"] for end in link[:2]}
            for link in drawing["links"] if link[3]] == [{"left", "root"}]
    assert best["cut"] in (tmp_path / "cut.svg").read_text()
    assert best["gap"] == pytest.approx(best["routed"] / best["bound"]) and best["gap"] < 1.3


def test_a_stencil_with_shuffled_labels_has_the_same_bound():
    points = list(itertools.product(range(8), range(6), range(4)))
    label = dict(zip(points, random.Random(1).sample(range(192), 192)))
    shuffled = "".join(f"{label[x, y, z]} {label[(x + a) % 8, (y + b) % 6, (z + c) % 4]}\n"
                       for x, y, z in points for a, b, c in itertools.product((-1, 0, 1), repeat=3)
                       if (a, b, c) > (0, 0, 0))
    job = "map --mapper identity --network leafspine:4x2x1 --ranks-per-host 24 --pattern"
    named, read = row(job, "periodic-stencil:8x6x4"), row(job, "-", stdin=shuffled)
    assert read["bound"] == named["bound"] == 360


def test_partition_fits_leaves_of_different_sizes():
    job = ("map --pattern mesh:10x8 --ranks-per-host 8", DECLARED, "--network", UNEVEN, "--mapper")
    found = row(*job, "partition")
    assert found["routed"] < row(*job, "identity")["routed"]
    assert sorted(found["placement"]) == sorted(list(range(10)) * 8)


@pytest.fixture
def free(tmp_path):
    """Four leaves of four hosts; only the last two have four free."""
    (tmp_path / "net").write_text("".join(
        f"SwitchName=s{leaf} Nodes=n[{4 * leaf + 1}-{4 * leaf + 4}]\n" for leaf in range(4))
        + "SwitchName=top Switches=s[0-3]\n")
    return "map --pattern alltoall:32 --ranks-per-host 8", DECLARED, "--network", tmp_path / "net"


def test_free_hosts_under_one_leaf_beat_the_first_ones(free):
    found = row(*free, "--free n[1-2,5-6,9-16]")
    assert found["nodelist"] == "n[9-12]"
    assert found["in_order"] == row(*free, "--nodes n[1-2,5-6]")["routed"]
    assert found["routed"] == row(*free, "--nodes n[9-12]")["routed"]
    assert found["gain"] == pytest.approx(found["in_order"] / found["routed"])
    assert "--nodelist='n[9-12]'" in run(*free, "--free n[1-2,5-6,9-16]").stdout


def test_sinfo_offers_only_the_hosts_that_can_start_a_job(free, tmp_path):
    (tmp_path / "sinfo").write_text("#!/bin/sh\necho 'idle n[1-2,13]\ndrain n[5-8]\n"
                                    "idle* n[9-12]\nidle~ n[14-16]\nalloc n[3-4]'\n")
    (tmp_path / "sinfo").chmod(0o755)
    found = row(*free, "--free sinfo", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert found["nodelist"] == "n[13-16]"


@pytest.mark.parametrize("words, complaint", [
    ("--free n[1-3]", "need 4 hosts, and only 3 are free"), ("--free n[1-4],n99", "n99"),
    ("--free n[1-8] --nodes n[1-4]", "leave out --nodes")])
def test_bad_free_hosts_are_refused(free, words, complaint):
    assert_refused(run(*free, words), "--free", complaint)
