"""PAPI's events, the hosts' ports from a recorded sysfs, and perfquery's files."""
import pytest

from harness import FIXTURES, assert_refused, rows, run

pytestmark = pytest.mark.alone
FABRIC = next((FIXTURES / "formats").glob("ibnetdiscover.*"))
SNAPSHOT = FIXTURES / "formats/perfquery.txt"


def test_an_event_is_counted_or_has_its_reason():
    done = run("bcast --algo binomial --sizes 8,4M --repetitions 2 --format csv --papi",
               "NO_SUCH_EVENT", ranks=2)
    assert done.returncode == 0 and done.stderr.count("NO_SUCH_EVENT is not counted") == 1
    small, large = rows("bcast --algo binomial --sizes 8,16M --repetitions 2 --papi",
                        "perf::TASK-CLOCK,PAPI_TOT_CYC,absent:::x,NO_SUCH_EVENT", ranks=2)
    for event in large["papi"]:
        assert event["reasons"]["sum"] if event["sum"] is None else (
            0 < event["min"] <= event["mean"] <= event["max"] <= event["sum"])
    assert "no component 'absent'" in large["papi"][2]["reasons"]["sum"]
    assert large["papi"][3]["sum"] is None
    assert large["papi"][0]["sum"] is None or large["papi"][0]["sum"] > small["papi"][0]["sum"]


OFFLINE = {"SLURM_CONF": "/dev/null"}  # without one, scontrol would ask the name server


def test_doctor_tries_everything_and_finds_each_rail_once():
    found = rows("doctor", env={**OFFLINE, "TOPOCAST_SYSFS": FIXTURES / "sysfs"})
    checks = {result["check"]: result for result in found}
    assert checks["port counters"]["detail"] == "mlx5_0/ports/1, mlx5_1/ports/1, eno1"
    assert checks["launcher"]["ok"] and checks["binding"]["ok"]
    assert all(check["ok"] or check["cure"] for check in checks.values())


def test_doctor_fails_with_a_launcher_that_does_not_work():
    done = run("doctor", env={**OFFLINE, "MPIEXEC": "false"})
    assert done.returncode == 1 and "set MPIEXEC" in done.stdout


def test_switch_ports_come_from_two_readings(tmp_path):
    after = tmp_path / "after"
    after.write_text(SNAPSHOT.read_text().replace("5000000000", "5000786432")
                     .replace("7000", "8000").replace("....100", "....99"))
    found = rows("counters --size 1M --repetitions 2 --network", FABRIC, "--before", SNAPSHOT,
                 "--after", after)
    assert [(result["link"], result["port"], result["bytes"]) for result in found[:2]] == [
        ("left -> right", 8, 3 << 20), ("right -> left", 8, 4000)]
    assert found[0]["counted"] == 1.5
    assert sorted(result["reasons"]["bytes"][:12] for result in found[2:]) == [
        "its 32-bit c", "its counter "]


@pytest.mark.parametrize("network, text, complaint", [
    ("ring:4", SNAPSHOT.read_text(), "ibnetdiscover"), (FABRIC, "hello\n", "no counters"),
    (FABRIC, SNAPSHOT.read_text().replace("7000", "many"), ":5: ")])
def test_bad_counter_files_are_refused(tmp_path, network, text, complaint):
    (tmp_path / "after").write_text(text)
    assert_refused(run("counters --network", network, "--before", SNAPSHOT, "--after",
                       tmp_path / "after"), complaint)
