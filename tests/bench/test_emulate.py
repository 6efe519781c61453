"""Real packets on the emulated cluster. Bytes are asserted; times are for make benchmark."""
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from harness import (BUILD, EXHAUSTIVE, FIXTURES, ROOT, TOPOCAST, assert_refused, command_of,
                     exhaustive, launch, needs_namespaces, row, rows, run)

pytestmark = needs_namespaces
TORUS = "-- exchange --pattern torus:4x4 --sizes 1M --repetitions 2 --links"
SHIM = BUILD / "libtopocast-guest.so"


def assert_counted_as_routed(result):
    assert result["valid"] and result["counted_scope"] == "all_links"
    assert result["links"]
    for link in result["links"]:
        assert abs(link["counted"] - link["routed"]) <= 0.02 * max(1, link["routed"]), (
            result.get("algo"), link)


@pytest.mark.parametrize("network, routed", [("ring:16", 6), ("leafspine:4x4x1", 8)])
def test_a_torus_exchange_is_counted_as_routed(network, routed):
    found = row("emulate --network", network, TORUS, "--mapper identity")
    assert (found["routed"], found["bisection_bound"], found["source"]) == (routed, 4, "emulated")
    assert found["counted"] == pytest.approx(routed, rel=0.02)
    assert found["timed"] is not None
    assert_counted_as_routed(found)


def test_a_placement_really_moves_the_ranks():
    found = rows("emulate --network leafspine:2x2x2 --ranks-per-host 4 --rate 400mbit", TORUS,
                 "--mapper cyclic,random --communicator all --method all")
    assert len(found) == 12
    for result in found:
        assert_counted_as_routed(result)


def test_every_broadcast_is_counted_as_routed_on_every_link():
    found = rows(f"emulate --network ring:{16 if EXHAUSTIVE else 8} -- bcast --sizes 1M",
                 "--repetitions 2 --links")
    ours = [result for result in found if result["routed"] is not None]
    assert len(ours) >= 17
    for result in ours:
        assert_counted_as_routed(result)
    assert all(result["counted"] >= result["bound"] for result in found)


def test_the_survivors_broadcast_is_counted_as_routed():
    found = rows("emulate --network torus:4x4 --fail 5,2:3 -- bcast --sizes 1M --repetitions 2",
                 "--algo entropy,low-entropy,binomial,multitree --root 6 --links")
    for result in found:
        assert result["ranks"] == 15
        assert_counted_as_routed(result)
    assert {link["to"] for link in found[0]["links"] if link["routed"]} == {
        str(host) for host in range(16) if host not in (5, 6)}


def test_ranks_find_their_hosts_in_a_slurm_file():
    found = rows("emulate --nodes node[03-06],gpu2 --network", FIXTURES / "uneven.conf",
                 "-- bcast --algo ring --sizes 1M --repetitions 2 --links")[0]
    assert_counted_as_routed(found)
    assert {(link["from"], link["to"]) for link in found["links"] if link["routed"]} >= {
        ("gpu2", "right"), ("right", "root"), ("left", "node03"), ("middle", "node06")}


def test_it_needs_no_root():
    drop = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] * (os.getuid() == 0)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        shutil.copy(SHIM, folder)
        words = "emulate --network ring:3 -- bcast --algo ring --sizes 64K --repetitions 1"
        done = subprocess.run([*drop, shutil.copy(TOPOCAST, folder), *words.split()], cwd=folder,
                              capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "emulated" in done.stdout, done.stderr


def test_links_faster_than_the_processors_get_a_warning():
    done = run("emulate --network ring:4 --rate 900gbit -- bcast --algo ring --sizes 4M --time 1ms")
    assert done.returncode == 0 and "the CPU rather than the links" in done.stderr


def processes_marked(mark):
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            environment = (folder / "environ").read_bytes()
        except OSError:
            continue
        if mark.encode() in environment:
            found[int(folder.name)] = environment
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return outcome


@pytest.mark.parametrize("victim, signal_number, status", [
    ("emulator", signal.SIGINT, -signal.SIGINT), ("emulator", signal.SIGKILL, -signal.SIGKILL),
    ("rank", signal.SIGKILL, 1)])
def test_nothing_is_left_behind(victim, signal_number, status, tmp_path):
    def traces():
        return (Path("/proc/self/mounts").read_text(), os.listdir("/sys/class/net"),
                os.listdir(tmp_path))

    before, shared, mark = traces(), set(os.listdir("/dev/shm")), str(tmp_path)
    words = "emulate --network ring:4 -- bcast --algo ring --sizes 1M --repetitions 300 -o x.json"
    with subprocess.Popen([TOPOCAST, *words.split()], cwd=tmp_path, stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                          env={**os.environ, "TEST_MARK": mark},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        ranks = wait_for(lambda: [pid for pid, environment in processes_marked(mark).items()
                                  if b"PMI_RANK=3" in environment])
        time.sleep(1)
        os.kill(job.pid if victim == "emulator" else ranks[0], signal_number)
        complaint = job.communicate(timeout=60)[1]
    assert job.returncode == status
    assert victim == "emulator" or "a rank crashed" in complaint
    wait_for(lambda: not processes_marked(mark))
    assert traces() == before
    fresh = set(os.listdir("/dev/shm")) - shared  # a test that runs beside this has some too
    wait_for(lambda: fresh.isdisjoint(os.listdir("/dev/shm")))


@pytest.mark.parametrize("words, complaint", [
    ("--network torus:32x32 -- bcast", "at most 128 ranks"),
    ("--network complete:64 -- bcast", "at most 1024 links"),
    ("--network ring:4", "needs a command"),
    ("--network ring:4 -- topo ring:4", "measures nothing"),
    ("--network ring:4 -- bcast --bogus", "--bogus"),
    ("--network ring:4 -- bcast --network ring:4", "inherits"),
    ("--network ring:4 --rate fast -- bcast", "--rate"),
    ("--network ring:1 -- bcast", "at least 2 ranks"),
    ("--network ring:4 -- bcast --root 4", "from 0 to 3"),
    ("--network ring:4 -- bcast --sizes 512G", "GiB free"),
    ("--network ring:4 -- exchange --pattern ring:5", "has 5 ranks")])
def test_bad_input_gets_one_line(words, complaint):
    assert_refused(run("emulate", words), complaint)


@pytest.mark.alone
@pytest.mark.parametrize("prefix, expected", [
    pytest.param([], "Exchange of torus:4x4, emulated", marks=exhaustive),
    (["unshare", "-Ur", "sh", "-c", 'echo 0 >/proc/sys/user/max_net_namespaces && exec "$@"', "-"],
     "on local ranks instead")])
def test_the_demo_with_and_without_namespaces(prefix, expected, tmp_path):
    done = launch([*prefix, ROOT / "scripts/demo.sh", TOPOCAST, tmp_path])
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout and "binomial" in done.stdout
    assert str(tmp_path / "report.html") in done.stdout.splitlines()[-1]


def test_forcing_mpichs_algorithm_shows_in_the_link_bytes():
    binomial, scatter = rows("emulate --network leafspine:1x8x1 --rate 400mbit -- bcast --sizes 1M",
                             "--algo mpi:binomial,mpi:scatter_ring_allgather --repetitions 2")
    assert binomial["counted"] == pytest.approx(3, rel=0.02)  # the root sends log2 8 copies
    assert scatter["counted"] == pytest.approx(2 * 7 / 8, rel=0.02)


@pytest.mark.parametrize("command", [
    "reduce --algo binomial,multitree --sizes 1M", "allgather --algo ring,doubling --sizes 256K"])
def test_the_companions_are_counted_as_routed(command):
    for result in rows("emulate --network torus:3x3 --rate 400mbit --", command,
                       "--repetitions 2 --links"):
        assert_counted_as_routed(result)
        assert result["routed"] >= result["bound"] > 0


def test_a_mapped_broadcast_is_counted_as_routed():
    plain, mapped, library = rows(
        "emulate --network ring:8 --rate 400mbit -- bcast --algo binary,mpi --mapper identity,best",
        "--sizes 1M --repetitions 2 --links")
    assert (mapped["mapper"], library["mapper"]) == ("best", "identity")
    assert mapped["routed"] == 1 < plain["routed"]
    assert_counted_as_routed(mapped)


@pytest.mark.parametrize("network", [
    *([each["example"]] for each in rows("topo --list") if each["kind"] == "family"),
    [FIXTURES / "formats/hwloc.xml"],
    [FIXTURES / "formats/ibnetdiscover.txt", "--routes", FIXTURES / "formats/forwarding.txt"]],
    ids=lambda words: Path(words[0]).name)
def test_packets_follow_the_routes_of_every_kind_of_network(network):
    assert_counted_as_routed(row("emulate --rate 400mbit --network", network,
                                 "-- bcast --algo bine --sizes 512K --repetitions 2 --links"))


def test_a_full_disk_under_standard_output_costs_one_line():
    done = launch(["sh", "-c", 'exec "$@" >/dev/full', "-", *command_of(
        "emulate --network ring:2 -- bcast --algo ring --sizes 8 --repetitions 1")])
    assert (done.returncode, done.stderr) == (
        1, "topocast: standard output: cannot write: No space left on device\n")


def test_only_the_shim_interposes_what_the_emulator_needs():
    def defined(path):
        return set(launch(["nm", "-D", "--defined-only", "--just-symbols", path]).stdout.split())

    emulators_own = {"epoll_wait", "ucp_disconnect_nb", "MPI_Finalize"}
    assert emulators_own <= defined(SHIM)
    assert defined(TOPOCAST) & {*emulators_own, "ucp_worker_progress"} == {"ucp_worker_progress"}


def test_the_shim_is_loaded_from_a_path_that_ld_preload_cannot_spell(tmp_path):
    folder = tmp_path / "a b:c"
    folder.mkdir()
    command = [shutil.copy(TOPOCAST, folder), "emulate", "--network", "ring:2", "--",
               "grep", "-q", SHIM.name, "/proc/self/maps"]
    alone = launch(command)
    assert alone.returncode == 1 and SHIM.name in alone.stderr
    shutil.copy(SHIM, folder)
    done = launch(command)
    assert (done.returncode, done.stderr) == (0, "")
