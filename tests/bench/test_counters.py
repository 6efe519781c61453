"""PAPI's events, the hosts' ports from a recorded sysfs, and perfquery's files."""
import json
import os
import re
from pathlib import Path

import pytest

from harness import (FIXTURES, MPIEXEC, TOPOCAST, assert_refused, launch, needs_libraries,
                     needs_mpich, needs_namespaces, rows, run)

pytestmark = pytest.mark.alone
FABRIC = next((FIXTURES / "formats").glob("ibnetdiscover.*"))
SNAPSHOT = FIXTURES / "formats/perfquery.txt"


def may_count_events():
    paranoia = Path("/proc/sys/kernel/perf_event_paranoid")
    return paranoia.exists() and (os.getuid() == 0 or int(paranoia.read_text()) <= 2)


@needs_libraries
@pytest.mark.skipif(not may_count_events(), reason="the kernel lets this user count no events")
def test_an_event_is_counted_or_has_its_reason():
    """Debian's libpfm counts nothing on a processor that is newer than it, so conda's stands in."""
    libpfm = Path(os.environ.get("NEWER_LIBPFM", "absent"))
    env = {"LD_PRELOAD": libpfm} if libpfm.exists() else None
    done = run("bcast --algo binomial --sizes 8,64 --repetitions 2 --sync barrier --format csv",
               "--papi NO_SUCH_EVENT", ranks=2)
    assert done.returncode == 0 and done.stderr.count("NO_SUCH_EVENT is not counted") == 1
    small, large = rows("bcast --algo binomial --sizes 8,16M --repetitions 2 --sync barrier --papi",
                        "perf::TASK-CLOCK,PAPI_TOT_CYC,absent:::x,NO_SUCH_EVENT", ranks=2, env=env)
    clock, cycles, absent, unknown = large["papi"]
    assert clock["sum"] is not None, clock["reasons"]
    assert 0 < clock["min"] <= clock["mean"] <= clock["max"] < clock["sum"]
    assert clock["sum"] == pytest.approx(clock["min"] + clock["max"], rel=1e-4)
    assert clock["sum"] > small["papi"][0]["sum"]
    assert cycles["reasons"]["sum"] if cycles["sum"] is None else cycles["min"] > 0
    assert absent["sum"] is None and "no component 'absent'" in absent["reasons"]["sum"]
    assert unknown["sum"] is None and unknown["reasons"]["sum"]


# Each emulated host makes a sysfs, in which the LIVE counters are those of its real link.
STAND_IN_HOST = """
unset "${!TOPOCAST_EMULATED_@}"
export TOPOCAST_SYSFS=$PWD/$PMI_RANK
for folder in "$TOPOCAST_SYSFS"/class/{infiniband/efa0/ports/1/hw_counters,net/eno1/statistics}; do
    mkdir -p "$folder"
    if [[ $folder == *$LIVE* ]]; then
        ln -s /sys/class/net/d[0-9]*/statistics/[tr]x_bytes "$folder"
    else
        echo 5 | tee "$folder"/{tx,rx}_bytes >/dev/null
    fi
done
echo 1 >"$TOPOCAST_SYSFS/class/net/eno1/type"
exec "$0" bcast --algo ring --sizes 256K --repetitions 2 --sync barrier --format json
"""


@needs_mpich
@needs_namespaces
@pytest.mark.parametrize("live, ports", [("class", "efa0"), ("eno1", "eno1"), ("neither", None)])
def test_counted_comes_from_the_ports_that_carried_the_traffic(tmp_path, live, ports):
    done = run("emulate --network linear:2 -- bash -c", [STAND_IN_HOST, TOPOCAST], cwd=tmp_path,
               env={"LIVE": live})
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    (result,) = found["results"]
    if ports:
        assert result["counted"] == pytest.approx(1, rel=0.05)
        assert any(f"ports ({ports}" in note for note in found["context"]["notes"])
    else:
        assert result["counted"] is None and "test message" in result["reasons"]["counted"]


@needs_mpich
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="binding needs two processors")
def test_binding_keeps_the_launchers_and_puts_a_lone_rank_near_its_adapter(tmp_path):
    def processors(*wrappers):
        command = [word for wrapper in wrappers for word in [
            ":", "-n", "1", *wrapper, TOPOCAST, *"bcast --algo ring --sizes 8 --repetitions 1 "
            "--bind --format json".split()]]
        done = launch([MPIEXEC, *command[1:]])
        assert done.returncode == 0, done.stderr
        return [re.findall(r"\d+", binding.split(":")[1])
                for binding in json.loads(done.stdout)["context"]["bindings"]]

    def alone_near(processor):
        adapter = tmp_path / processor / "class/cxi/cxi0/device"
        adapter.mkdir(parents=True)
        (adapter / "local_cpulist").write_text(processor + "\n")
        return ["env", "MPIR_CVAR_NOLOCAL=1", f"TOPOCAST_SYSFS={tmp_path / processor}"]

    last, first = (str(end(os.sched_getaffinity(0))) for end in (max, min))
    assert processors(["taskset", "-c", last], ["taskset", "-c", first]) == [[last], [first]]
    near_last, near_first = processors(alone_near(last), alone_near(first))
    assert last in near_last and first in near_first


OFFLINE = {"SLURM_CONF": "/dev/null"}  # without one, scontrol would ask the name server


def test_doctor_tries_everything_and_finds_each_rail_once():
    found = rows("doctor", env={**OFFLINE, "TOPOCAST_SYSFS": FIXTURES / "sysfs"})
    checks = {result["check"]: result for result in found}
    assert checks["port counters"]["detail"] == "mlx5_0/ports/1, mlx5_1/ports/1"
    assert checks["launcher"]["ok"] and checks["binding"]["ok"]
    assert all(check["ok"] or check["cure"] for check in checks.values())


def test_doctor_fails_with_a_launcher_that_does_not_work_and_sees_an_uncounted_fabric(tmp_path):
    (tmp_path / "class/cxi/cxi0").mkdir(parents=True)
    (tmp_path / "class/net").symlink_to(FIXTURES / "sysfs/class/net")
    done = run("doctor", env={**OFFLINE, "MPIEXEC": "false", "TOPOCAST_SYSFS": tmp_path})
    assert re.search(r"port counters +no +cxi0", done.stdout)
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
