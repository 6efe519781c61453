"""compare, other benchmarks' logs, files that are not results, and the scoring of folders."""
import csv
import json
import os

import pytest

from harness import FIXTURES, ROOT, assert_refused, rows, run

RECORDED = ROOT / "docs/lab/recorded/3-broadcast.json"
OSU, IMB = FIXTURES / "osu.log", FIXTURES / "imb.log"


def changed(tmp_path, change):
    found = json.loads(RECORDED.read_text())
    change(found)
    (tmp_path / "b.json").write_text(json.dumps(found))
    return tmp_path / "b.json"


@pytest.mark.parametrize("factor, spread, verdict", [
    (3, 1.01, "slower"), (1 / 3, 1.01, "faster"), (3, 4, "same"), (1, 1.01, "same")])
def test_a_difference_counts_when_it_is_beyond_noise(tmp_path, factor, spread, verdict):
    def change(found):
        last = found["results"][-1]
        time = last["median_us"] * factor
        last.update(median_us=time, ci_low_us=time / spread, ci_high_us=time * spread)
    done = run("compare --fail-on-regression --format json", RECORDED, changed(tmp_path, change))
    *others, last = json.loads(done.stdout)["results"]
    assert (last["verdict"], last["ratio"]) == (verdict, pytest.approx(factor))
    assert {other["verdict"] for other in others} == {"same"}
    assert done.returncode == (verdict == "slower")
    assert run("compare", RECORDED, tmp_path / "b.json").returncode == 0


def test_a_run_that_was_cut_short_does_not_pass(tmp_path):
    def change(found):
        found["context"]["complete"] = False
        del found["results"][-1]
    done = run("compare --fail-on-regression", RECORDED, changed(tmp_path, change))
    assert done.returncode == 1 and "only in A" in done.stdout and "cut short" in done.stderr


def test_logs_are_lined_up_by_ranks_and_their_own_order_of_columns():
    assert [(each["size"], each["a_us"], each["b_us"], each["verdict"])
            for each in rows("compare", IMB, IMB) if "on 4" in each["case"]] == [
        (8, 2, 2, "same"), (4096, 4.1, 4.1, "same")]
    assert [(each["a_us"], each["b_us"], each["verdict"]) for each in rows("compare", OSU, IMB)
            ][:2] == [(1.5, 1, "faster"), (4, 4.1, "same")]


@pytest.mark.parametrize("command", ["report -o /dev/null", f"compare {RECORDED}", "tune"])
@pytest.mark.parametrize("text, complaint", [
    (RECORDED.read_text()[:900], "cut short"), ('{"name": "x"}', "not topocast's"),
    ("SwitchName=a\n", "not topocast's"), ("", "not topocast's"), ('{"a": 1 "b": 2}', ":1: "),
    (RECORDED.read_text().replace('"format": 1', '"format": 2'), "newer"),
    (OSU.read_text().split("2.00")[0], ":8: "),
    (OSU.read_text().replace("Broadcast", "Allreduce"), "no rows of a broadcast")],
    ids=range(8))
def test_what_is_not_results_gets_a_clear_message(tmp_path, command, text, complaint):
    (tmp_path / "file").write_text(text)
    assert_refused(run(command, tmp_path / "file"), str(tmp_path / "file"), complaint)


def scores(tmp_path, words, files):
    for name, text in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(text.encode("latin-1"))
    os.mkfifo(tmp_path / "in/pipe")
    assert run(words, "--score", tmp_path / "in", "-o", tmp_path / "scores.csv").returncode == 0
    with open(tmp_path / "scores.csv") as table:
        return list(csv.DictReader(table))


def test_a_folder_of_placements_is_scored(tmp_path):
    found = scores(tmp_path, "map --pattern ring:4 --network linear:4", {
        "=1+1": "0\n0\n1\n2\n", "b/2.txt": "0\n1\n3\n2\n", "b/10.txt": "0\n2\n1\n3\n",
        "c.pdf": "%PDF\0\1\xff", ".DS_Store": "x"})
    assert [(each["file"], each["valid"], each["routed"]) for each in found] == [
        ("'=1+1", "false", ""), ("b/2.txt", "true", "2"), ("b/10.txt", "true", "4"),
        ("c.pdf", "false", "")]
    assert all(bool(each["reason"]) == (each["valid"] == "false") for each in found)


def test_a_folder_of_schedules_is_scored(tmp_path):
    good = (FIXTURES / "schedule-1.json").read_text()
    bad, fine = scores(tmp_path, "plan --network ring:4", {"a.json": good[:40], "b.json": good})
    assert (bad["valid"], bad["rounds"], fine["valid"]) == ("false", "", "true")
    assert bad["reason"].startswith("a.json") and int(fine["rounds"]) >= 2
