"""compare with several launches a side, on recorded rows with noise of a known size."""
import csv
import json
import random

from harness import ROOT, document, run

RECORDED = (ROOT / "docs/lab/recorded/3-broadcast.json").read_text()


def launches(folder, seed, factor=1, change=lambda found: None):
    """Each launch is 10% off as a whole, and sure of itself to 0.1%."""
    draw = random.Random(seed)
    folder.mkdir()
    for launch in range(5):
        found = json.loads(RECORDED)
        for each in found["results"]:
            time = each["median_us"] * factor * draw.lognormvariate(0, 0.1)
            each.update(median_us=time, ci_low_us=time / 1.001, ci_high_us=time * 1.001)
        change(found)
        (folder / f"{launch}.json").write_text(json.dumps(found))
    return folder


def gate(*sides):
    return run("compare --fail-on-regression", *sides)


def test_noise_between_launches_rarely_fails_and_a_real_change_does(tmp_path):
    sides = [launches(tmp_path / str(seed), seed) for seed in range(41)]
    assert sum(gate(a, b).returncode for a, b in zip(sides, sides[1:])) <= 2
    assert gate(sides[0], launches(tmp_path / "slow", 99, 1.5)).returncode == 1
    assert gate(*sorted(sides[0].iterdir()), "vs", *sorted(sides[0].iterdir())).returncode == 0


def test_one_launch_a_side_is_called_weak(tmp_path):
    folder = launches(tmp_path / "a", 1)
    done = gate(folder / "0.json", folder / "1.json")
    assert "the verdict is weak" in done.stderr and "5 times" in done.stderr
    assert "weak" not in gate(folder, folder).stderr


def test_a_missing_or_wrong_row_fails(tmp_path):
    before = launches(tmp_path / "a", 1)
    missing = launches(tmp_path / "b", 1, change=lambda found: found["results"].pop(0))
    wrong = launches(tmp_path / "c", 1,
                     change=lambda found: found["results"][0].update(valid=False))
    assert [gate(before, after).returncode for after in (missing, wrong)] == [1, 1]
    assert gate(missing, before).returncode == 0


def test_what_differs_between_the_contexts_is_listed(tmp_path):
    after = launches(tmp_path / "b", 1,
                     change=lambda found: found["context"].update(mpi_library="MPICH 9"))
    (only,) = document("compare", launches(tmp_path / "a", 1), after)["context"]["differences"]
    assert "mpi_library" in only.values() and only["b"] == "MPICH 9"


def test_a_csv_row_can_be_joined_across_runs():
    done = run("bcast --algo binomial --sizes 8 --repetitions 2 --format csv", ranks=2,
               env={"SLURM_JOB_ID": "77"})
    (only,) = csv.DictReader(done.stdout.splitlines())
    assert only["job_id"] == "77" and all(only[key] for key in ("date", "mpi_library", "hostlist"))
