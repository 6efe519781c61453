"""The profile against the emulator's counters, and its advice followed."""
import json
import shlex

from harness import TOPOCAST, assert_refused, launch, needs_namespaces, row, rows, run
from profiles import TRAFFIC

pytestmark = needs_namespaces
RING = "emulate --network ring:8 --rate 40mbit --"


def profile_of(folder, case):
    done = run(RING, "profile -o run.json --", TRAFFIC, case, cwd=folder)
    assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr
    return json.loads((folder / "run.json").read_text())["context"]


def follow(advice, folder, *flags):
    program, *words = shlex.split(advice["command"])
    done = launch([TOPOCAST, words[0], *flags, *words[1:]], cwd=folder)
    assert program == "topocast" and done.returncode == 0, done.stderr
    return done


def test_a_better_placement_is_found_and_its_line_runs(tmp_path):
    context = profile_of(tmp_path, "far_pairs")
    assert context["routed_bytes"] == 8 << 20 and context["bound_bytes"] <= 2 << 20
    assert 0.97 < context["explained"] <= 1
    (advice,) = [each for each in context["advice"] if each["kind"] == "placement"]
    follow(advice, tmp_path, "-o", "counted.json")
    (counted,) = json.loads((tmp_path / "counted.json").read_text())["results"]
    assert counted["counted_bytes"] < 1.05 * (2 << 20)
    assert row("map --network ring:8 --pattern", tmp_path / "run.json")["routed"] == 1
    assert_refused(run(RING, "tune run.json", cwd=tmp_path), "none of the collectives")


def test_a_better_algorithm_is_found_and_tune_measures_only_that_case(tmp_path):
    before = profile_of(tmp_path, "broadcasts")
    (advice,) = [each for each in before["advice"] if each["kind"] == "algorithm"]
    assert follow(advice, tmp_path).stdout == "done\n"
    after = json.loads((tmp_path / "run-tuned.json").read_text())["context"]
    assert after["routed_bytes"] < before["routed_bytes"] / 2 and 0.95 < after["explained"] <= 1
    (measured,) = rows(RING, "tune run.json --repetitions 1 --warm-up 0 -o rules", cwd=tmp_path)
    assert (measured["operation"], measured["ranks"], measured["size"]) == ("bcast", 8, 1 << 20)
    wall = rows("compare run.json run-tuned.json", cwd=tmp_path)[0]
    assert (wall["case"], round(wall["a_us"])) == ("wall time", round(1e6 * before["wall_seconds"]))
