"""The Petersen-torus at every size, which wants the optimised build, and users' own schedules."""
import csv
import json
from math import log2

import pytest

from harness import EXHAUSTIVE, FIXTURES, ROOT, assert_refused, row, rows, run

with open(ROOT / "tests/reference/petersen-torus.tsv") as table:
    REFERENCE = {int(each["n"]): each for each in csv.DictReader(table, delimiter="\t")}


@pytest.mark.parametrize("n", range(2, 33) if EXHAUSTIVE else [*range(2, 18), 32])
def test_the_petersen_torus_from_each_position(n):
    """greedy's search with one port is slow, so make test gives a large size only one."""
    for root in range(10) if EXHAUSTIVE or n <= 8 else [0, 1 + n % 9]:
        job = f"plan --size 1 --network petersen-torus:{n}x{n} --root {root} --algo"
        searches = EXHAUSTIVE or n <= 12 or root > 0
        one_port = rows(job, "divide,greedy" if searches else "divide", "--ports one")
        divide_one = one_port[0]
        divide_all, greedy_all = rows(job, "divide,greedy --ports all")
        eccentricity = greedy_all["rounds_bound"]
        assert divide_one["rounds"] <= n + 2 * log2(n) + 13
        assert divide_all["rounds"] <= n + log2(n) + 7
        assert greedy_all["rounds"] == eccentricity
        assert not searches or one_port[1]["rounds"] <= n + 5, root
        if root == 0 and n in REFERENCE:
            assert eccentricity == int(REFERENCE[n]["eccentricity_of_0"])
        for plan in (divide_all, *one_port):
            # No link carries two copies, and the bound is that for neighbour links only.
            assert plan["routed"] == 1 and plan["rounds_bound"] >= eccentricity


def test_a_schedule_file_is_planned_like_a_built_in_one():
    found = row("plan --network ring:4 --size 1001 --schedule --algo", FIXTURES / "schedule-1.json")
    assert found["schedule"][:2] == [[0, 0, 1, 0, 500], [1, 0, 1, 500, 501]]
    assert (found["rounds"], found["routed"]) == (3, 1)


def test_what_plan_prints_reads_back_as_a_schedule():
    job = "plan --network mesh:3x3 --root 4 --schedule --algo"
    printed = run(job, "circulant --format json").stdout
    assert row(job, "-", stdin=printed) == {**json.loads(printed)["results"][0], "algo": "-"}


@pytest.mark.parametrize("text, complaint", [
    ('{"schedule": [[0, 0, 1]]}', "rank 2 never receives"),
    ('{"schedule": [[0, 0, 1], [0, 1, 2]]}', "does not hold"),
    ('{"schedule": [[0, 0, 1], [0, 0, 2]]}', "--ports all"),
    ('{"schedule": [[0, 0, 1], [1, 0, 3]]}', "transfer 2: the receiver must be"),
    ('{"schedule": [[0, 0, 1, 0]]}', "transfer 1: write"),
    ('{"schedule": [[0, 0, 1],\n[1, 0', ":2: not JSON"),
    ('{"root": 1, "schedule": []}', "--root 1"),
    ('{"format": 2, "schedule": []}', "newer format"),
    ("[1, 2]", "expected one")])
def test_a_bad_schedule_file_gets_one_line(text, complaint):
    assert_refused(run("plan --network ring:3 --algo -", stdin=text), complaint)


def test_a_schedule_past_the_limit_is_not_analysed():
    found = row("plan --algo scatter-ring --network ring:10000")
    assert found["rounds"] is None and "limit" in found["reasons"]["rounds"]
