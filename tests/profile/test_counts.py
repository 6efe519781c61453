"""What the profiler counts, in C and in each Fortran binding, and how it leaves a job."""
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, MPIEXEC, ROOT, assert_refused, command_of, launch, needs_mpich, run
from profiles import TRAFFIC, YIELDING, counts, matrix, profiled

COMPILER = re.search(r"MPI_COMPILER := (.*)", (BUILD / "config.mk").read_text())[1]
IS_DEBIANS = COMPILER.startswith("/usr/bin")
RING = [(rank, (rank + 1) % 4) for rank in range(4)]
PAIRS = [(a, b) for a in range(4) for b in range(4) if a != b]


@pytest.mark.parametrize("case, calls, traffic", [
    ("messages", {"MPI_Sendrecv": (4, 160), "MPI_Irecv": (4, 0), "MPI_Ssend": (4, 1600),
                  "MPI_Wait": (4, 0), "MPI_Send": (4, 0), "MPI_Recv_init": (4, 0),
                  "MPI_Send_init": (4, 0), "MPI_Startall": (12, 960), "MPI_Waitall": (12, 0),
                  "MPI_Request_free": (8, 0), "MPI_Sendrecv_replace": (4, 48)},
     dict.fromkeys(RING, 692)),
    ("all_to_all", {"MPI_Alltoall": (4, 128), "MPI_Ialltoall": (4, 128), "MPI_Wait": (4, 0),
                    "MPI_Alltoallv": (4, 400)},
     {(a, b): 16 + 4 * (a + 1) * (b + 1) for a, b in PAIRS}),
    ("neighbours", {"MPI_Comm_split": (4, 0), "MPI_Cart_create": (4, 0),
                    "MPI_Neighbor_alltoall": (4, 120)},
     dict.fromkeys([(0, 2), (2, 0), (2, 1), (1, 2), (1, 3), (3, 1)], 20)),
    ("windows", {"MPI_Win_fence": (8, 0), "MPI_Put": (4, 96), "MPI_Get": (4, 112)},
     dict.fromkeys(RING, 24) | {(b, a): 28 for a, b in RING}),
    ("rooted", {"MPI_Gatherv": (4, 24), "MPI_Scatter": (4, 48), "MPI_Comm_split": (800, 0),
                "MPI_Bcast": (800, 3200)},
     {(0, 1): 8, (2, 1): 8, (3, 1): 8, (1, 2): 12, (1, 3): 24, (3, 0): 12, (1, 0): 800,
      (3, 2): 800}),
    ("threads", {"MPI_Sendrecv": (800, 3200)}, dict.fromkeys(RING, 800))])
def test_calls_and_bytes_are_exact(tmp_path, case, calls, traffic):
    done, profile = profiled(tmp_path, TRAFFIC, case)
    assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr
    assert (counts(profile), matrix(profile)) == (calls, traffic)
    assert profile["context"]["complete"]


# conda-forge's modules are for its own compiler only.
@pytest.mark.parametrize("binding", ["HEADER", "MODULE", "F08"][:1 + 2 * IS_DEBIANS])
def test_each_fortran_binding_is_seen_and_can_be_tuned(tmp_path, binding):
    subprocess.run([COMPILER.replace("mpicc", "mpifort"), f"-D{binding}", "-ffree-line-length-none",
                    f"-Wl,-rpath,{Path(COMPILER).parents[1]}/lib",
                    ROOT / "tests/apps/bindings.F90", "-o", tmp_path / "app"], check=True,
                   env={"PATH": "/usr/bin:/bin", "HOME": tmp_path, "MPICH_FC": "gfortran",
                        "OMPI_FC": "gfortran"})
    (tmp_path / "rules").write_text("topocast-tuning 2\nallreduce 4 1- ring\n")
    done, profile = profiled(tmp_path, tmp_path / "app", flags=f"--tuning {tmp_path}/rules",
                             TOPOCAST_VERBOSE=1)
    assert done.stdout == "3 3 24\n" and "2 of rank 0's 2 calls of allreduce" in done.stderr
    assert counts(profile) == {"MPI_Irecv": (4, 0), "MPI_Send": (4, 3200), "MPI_Wait": (4, 0),
                               "MPI_Alltoall": (4, 3200), "MPI_Allreduce": (8, 6400)}
    assert sum(matrix(profile).values()) == 4 * 800 + 12 * 200 + 2 * 6 * 800


def test_traffic_with_no_known_way_is_not_shown_as_none(tmp_path):
    done, profile = profiled(tmp_path, TRAFFIC, "two_groups")
    assert matrix(profile) == {(rank, rank ^ 2): 4 for rank in range(4)}
    assert profile["context"]["unplaced_bytes"] == 400 and "missing from the loads" in done.stderr


def test_pcontrol_marks_regions_and_pauses(tmp_path):
    _, profile = profiled(tmp_path, TRAFFIC, "regions")
    assert {row["region"]: row["calls"] for row in profile["results"]} == {1: 8, 2: 12, 3: 16}


def test_a_late_rank_is_not_blamed_on_the_network(tmp_path):
    _, profile = profiled(tmp_path, TRAFFIC, "late")
    advice = profile["context"]["advice"][0]
    assert advice["kind"] == "imbalance" and "not the network: rank 2 computes" in advice["text"]
    assert profile["results"][0]["waiting_by"] == "sampling"


@pytest.mark.parametrize("words, is_whole", [("regions 5", True), ("aborts", False),
                                             ("crashes", False)])
def test_the_status_is_the_programs_and_the_profile_is_left(tmp_path, words, is_whole):
    alone = launch([MPIEXEC, "-n", "4", "env", f"LD_PRELOAD={YIELDING['LD_PRELOAD']}", TRAFFIC,
                    *words.split()])
    done, profile = profiled(tmp_path, TRAFFIC, words)
    assert done.returncode == alone.returncode != 0
    assert profile["context"]["complete"] == is_whole
    assert is_whole or counts(profile)["MPI_Bcast"] == (4, 16)


def hanging_job(folder):
    command = command_of("profile -o", folder / "run.json", "--", TRAFFIC, "hangs", ranks=4,
                         env=YIELDING)
    job = subprocess.Popen(["timeout", "--foreground", "60", *command], stdout=subprocess.PIPE,
                           stdin=subprocess.PIPE, text=True)
    assert job.stdout.readline() == "hanging\n"
    return job


@needs_mpich
def test_a_job_that_is_told_to_end_leaves_the_profile_so_far(tmp_path):
    with hanging_job(tmp_path) as job:
        job.send_signal(signal.SIGTERM)
        job.stdout.read()
    assert counts(json.loads((tmp_path / "run.json").read_text()))["MPI_Bcast"] == (4, 16)


def test_the_records_of_a_job_that_was_killed_outright_can_be_collected(tmp_path):
    with hanging_job(tmp_path) as job:
        subprocess.run(["cp", "-r", tmp_path / "run.json.ranks", tmp_path / "dead.json.ranks"],
                       check=True)
        job.send_signal(signal.SIGTERM)
        job.stdout.read()
    assert run("profile --collect -o", tmp_path / "dead.json").returncode == 0
    assert counts(json.loads((tmp_path / "dead.json").read_text()))["MPI_Bcast"] == (4, 16)
    assert not (tmp_path / "dead.json.ranks").exists()


def test_a_program_without_mpi_runs_and_gets_no_profile(tmp_path):
    done = run("profile -- sh -c", ["echo hello; exit 3"], cwd=tmp_path)
    assert (done.returncode, done.stdout) == (3, "hello\n") and "no MPI_Init" in done.stderr
    assert not list(tmp_path.iterdir())


@needs_mpich
@pytest.mark.skipif(not (BUILD / "open-mpi/apps/traffic").exists(), reason="no Open MPI")
def test_a_program_of_another_mpi_runs_unprofiled(tmp_path):
    done = run("profile --", BUILD / "open-mpi/apps/traffic", "regions", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "done\n") and "different MPIs" in done.stderr


@pytest.mark.parametrize("words, complaint", [
    ("", "needs a program"), ("-- ./absent", "absent"), ("--network absent.conf -- true", "absent"),
    ("--tuning absent.txt -- true", "absent"), ("-o /dev/stdout -- true", "needs a file")])
def test_a_slip_is_found_before_the_program_starts(tmp_path, words, complaint):
    assert_refused(run("profile", words, ranks=2, cwd=tmp_path), complaint)
    assert not list(tmp_path.iterdir())
