"""Tables, CSV and JSON, saving, and help."""
import csv
import json
import re

import pytest

from harness import FIXTURES, assert_refused, document, rows, run

COMMANDS = re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE)
PLAN = "plan --algo binomial,ring --network ring:8"


def test_the_three_formats_hold_the_same_figures():
    expected = rows(PLAN)
    from_csv = list(csv.DictReader(run(PLAN, "--format csv").stdout.splitlines()))
    table = [line.split() for line in run(PLAN).stdout.splitlines()[2:5]]
    for index, found in enumerate(expected):
        assert float(from_csv[index]["routed"]) == found["routed"]
        assert int(table[1 + index][table[0].index("rounds")]) == found["rounds"]
        assert found["limit_us"] is None and from_csv[index]["limit_us"] == ""
        assert found["reasons"]["limit_us"] in from_csv[index]["reasons"]


def test_json_keeps_every_key_of_format_1():
    stored = json.loads((FIXTURES / "results-1.json").read_text())
    fresh = document("plan --algo binomial --network ring:4")
    assert (fresh["format"], fresh["command"]) == (1, "plan")
    assert stored["context"].keys() <= fresh["context"].keys()
    assert stored["results"][0].keys() <= fresh["results"][0].keys()


def test_names_stay_text(tmp_path):
    hostile = tmp_path / "topology.conf"
    hostile.write_bytes(b'SwitchName=s Nodes=+1,=1+1,@x,a"b\\c,caf\xe9,caf\xc3\xa9s')
    assert [found["host"] for found in rows("topo --hosts", hostile)] == [
        "+1", "=1+1", "@x", 'a"b\\c', "cafés", "café"]
    run("topo --hosts", hostile, "--output", tmp_path / "hosts.csv")
    lines = (tmp_path / "hosts.csv").read_text(errors="replace").splitlines()
    assert [found["host"] for found in csv.DictReader(lines)][:4] == [
        "'+1", "'=1+1", "'@x", 'a"b\\c']


def test_a_failed_command_leaves_the_old_file_alone(tmp_path):
    saved = tmp_path / "results.json"
    assert run(PLAN, "--output", saved).stdout == ""
    before = saved.read_text()
    assert len(json.loads(before)["results"]) == 2
    assert_refused(run("topo ring:4 nonsense --output", saved))
    assert saved.read_text() == before
    assert list(tmp_path.iterdir()) == [saved]


def test_a_full_disk_is_an_error():
    done = run(PLAN, "--output /dev/full")
    assert done.returncode == 1 and "No space left" in done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_the_page_and_has_an_example(command):
    done = run(command, "--help")
    assert done.returncode == 0 and "Example: " in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 100
