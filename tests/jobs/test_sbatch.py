"""The job scripts, under a real Slurm whose nodes are emulated hosts."""
import os
import re
import shlex
import subprocess

import pytest

from harness import BUILD, MPIEXEC, ROOT, TOPOCAST, assert_refused, run
from slurm import needs_slurm, on_cluster, outcome, results

QUICK = "--repetitions 2 --algo binomial,ring,mpi"
SITE = {"TOPOCAST": TOPOCAST, "LAUNCHES": "1"}
JOBS = shlex.quote(str(ROOT / "jobs"))


def manuals_recipe():
    """The lines as they are printed. The guest library lets 16 ranks sleep on our few cores."""
    (lines,) = re.findall(r"(?:^    .*\n)+?^    SLURM_HOSTFILE=.*\n",
                          (ROOT / "docs/library.md").read_text(), re.MULTILINE)
    program = (f'#!/bin/sh\nLD_PRELOAD="{BUILD}/libtopocast-guest.so:$LD_PRELOAD" '
               f'exec "{BUILD}/apps/whereabouts"\n')
    return (f'mkdir recipe; cd recipe; ln -s "{BUILD}" lib; printf %s {shlex.quote(program)} '
            f'>program; chmod +x program; unset MPIR_CVAR_NOLOCAL; PREFIX=$PWD PATH=$PWD/lib:$PATH '
            f'SLURM_MPI_TYPE=pmi2 sbatch --wait --nodes=4 --ntasks-per-node=4 --time=2 '
            f'--output=printed --wrap {shlex.quote("set -e" + os.linesep + lines)}')


COMMANDS = {
    "bcast": f"unset FOLDER; sbatch --wait {JOBS}/bcast.sbatch --sizes 8,256K {QUICK}",
    "collective": f"sbatch --wait {JOBS}/collective.sbatch allgather --sizes 8,64K {QUICK}",
    "mapping": f"sbatch --wait {JOBS}/mapping.sbatch --sizes 256K --repetitions 2",
    "probe": f"sbatch --wait {JOBS}/probe.sbatch",
    "acceptance": f"sbatch --wait {JOBS}/acceptance.sbatch --min-bandwidth 1gbit --size 64K",
    "congest": f"sbatch --wait {JOBS}/congest.sbatch --canary latency --congestor incast "
               "--time 20ms",
    "profile": f"AGAIN=1 sbatch --wait {JOBS}/profile.sbatch {BUILD}/apps/whereabouts",
    "sweep": f"sbatch --wait --array=0-2 {JOBS}/sweep.sbatch --sizes 8 {QUICK}",
    "site": f"SBATCH_WAIT=1 PARTITION=spare LAUNCHER={MPIEXEC} $TOPOCAST job bcast --nodes 2 "
            f"--submit -- --sizes 8 {QUICK}",
    "no-pmi": "srun --nodes=2 --mpi=none $TOPOCAST bcast",
    "recipe": manuals_recipe()}


@pytest.fixture(scope="module")
def cluster():
    with on_cluster(COMMANDS, env=SITE) as folder:
        yield folder


@needs_slurm
@pytest.mark.parametrize("job", sorted(path.stem for path in (ROOT / "jobs").glob("*.sbatch")))
def test_every_script_ran_here_and_measured(cluster, job):
    (number,) = re.findall(r"Submitted batch job (\d+)", (cluster / f"{job}.log").read_text())
    log = (cluster / f"topocast-{number}.out").read_text()
    (folder,) = set(re.findall(r"The results are in (\S+)", log))
    assert list((cluster / folder).glob("*.json")), log
    assert (cluster / folder / "report.html").exists(), log


@needs_slurm
def test_the_manuals_recipe_interleaves_hosts_and_keeps_their_shared_memory(cluster):
    printed = (cluster / "recipe/printed").read_text()
    assert outcome(cluster, "recipe")[0] == 0, printed
    placed = (cluster / "recipe/placed.txt").read_text().split()
    sharers = {host: [rank for rank in range(16) if placed[rank] == host] for host in placed}
    assert sorted(sharers.values()) == [[r, 7 - r, 8 + r, 15 - r] for r in range(4)]
    assert printed.splitlines()[-16:] == [
        " ".join(map(str, [rank, host, *sharers[host]])) for rank, host in enumerate(placed)]


@needs_slurm
def test_a_job_takes_its_network_from_slurm_and_counts_its_hosts_ports(cluster):
    found = results(cluster, "bcast", "topocast-1/bcast.json")
    context = found["context"]
    assert (context["hostlist"], context["source"], context["job_id"]) == (
        "node[1-4]", "hardware", "1")
    assert len(found["results"]) == 6 and all(result["valid"] for result in found["results"])
    assert (cluster / "topocast-1/report.html").exists()
    binomial, ring = found["results"][3:5]
    assert (binomial["routed"], binomial["busiest_link"]) == (2, "node1 -> a")
    for result in (binomial, ring):
        assert result["counted_scope"] == "host_ports" and result["timed"] is not None
        assert result["counted"] == pytest.approx(result["routed_host_ports"], rel=0.05)


@needs_slurm
def test_the_mapping_job_compares_placements(cluster):
    found = results(cluster, "mapping", "mapping/exchange.json")
    assert found["context"]["pattern"] == "torus:2x2"
    assert [result["mapper"] for result in found["results"]] == ["identity", "random", "best"]


@needs_slurm
def test_the_probe_job_saves_a_network(cluster):
    assert results(cluster, "probe", "probe/probe.json")["context"]["streams_per_host"] == 4
    assert run("topo", cluster / "probe/network.txt").returncode == 0


@needs_slurm
def test_the_acceptance_job_fails_and_lists_the_hosts(cluster):
    assert outcome(cluster, "acceptance")[0] == 1
    assert (cluster / "acceptance/bad-hosts.txt").read_text() == "node[1-4]\n"


@needs_slurm
def test_the_sweep_leaves_one_folder(cluster):
    assert [results(cluster, "sweep", f"sweep/{path.name}")["context"]["hosts"]
            for path in sorted((cluster / "sweep").glob("*.json"))] == [2, 4]


@needs_slurm
def test_a_written_job_takes_the_sites_partition_and_launcher(cluster):
    assert results(cluster, "site", "site/bcast.json")["context"]["hostlist"] == "node[3-4]"


@needs_slurm
def test_srun_without_a_pmi_is_detected(cluster):
    log = (cluster / "no-pmi.log").read_text()
    assert log.count("2 separate jobs of one rank") == 1 and "--mpi=pmi2" in log


@needs_slurm
def test_the_job_goes_on_where_slurm_has_no_topology():
    with on_cluster({"bcast": f"sbatch --wait --nodes=2 {JOBS}/bcast.sbatch --sizes 8 {QUICK}"},
                    False, SITE) as folder:
        context = results(folder, "bcast", "bcast/bcast.json")["context"]
        assert (context["network"], context["hosts"]) == ("one switch", 2)
        assert any("topocast probe" in note for note in context["notes"])


@pytest.mark.parametrize("job, words", [
    ("mapping", "--pattern torus:4x3"), ("sweep", "-n 12")])
def test_the_jobs_count_their_ranks_where_slurm_does_not(tmp_path, job, words):
    done = subprocess.run(
        ["bash", ROOT / f"jobs/{job}.sbatch"], cwd=tmp_path, capture_output=True, text=True,
        env={"PATH": os.environ["PATH"], "SLURM_JOB_ID": "7", "SLURM_JOB_NUM_NODES": "3",
             "SLURM_TASKS_PER_NODE": "5(x2),2", "LAUNCHER": "echo on", "TOPOCAST": "true"})
    assert done.returncode == 0 and words in done.stdout, done.stderr


@pytest.mark.parametrize("words, command", [
    ("alltoall -- --algo auto", "alltoall --algo auto --sizes 8:64K "),
    ("reduce-scatter", "reduce-scatter --sizes 8:4M ")])
def test_every_collective_has_a_job(tmp_path, words, command):
    done = subprocess.run(["bash", "-c", run("job", words).stdout], cwd=tmp_path, text=True,
                          capture_output=True, env={"PATH": os.environ["PATH"],
                                                    "SLURM_JOB_ID": "7", "LAUNCHER": "echo"})
    assert f"topocast {command}" in done.stdout, done.stderr


def test_users_text_stays_text_in_a_written_job(tmp_path):
    names = ["<script>alert(1)</script>", "=1+1", "$(touch made)", "it's `x`\ntouch made"]
    script = tmp_path / "job.sh"
    words = ["--nodes", names[0], "--host-map", names[1], "--algo", names[2], "--routes", names[3]]
    assert run("job bcast --no-check --time 90s -o", script, "--", words).returncode == 0
    assert "#SBATCH --time=2\n" in script.read_text()
    done = subprocess.run(["bash", script], cwd=tmp_path, capture_output=True, text=True, env={
        "PATH": os.environ["PATH"], "SLURM_JOB_ID": "7", "LAUNCHER": "printf %s\\0"})
    assert done.stdout.split("\0")[2:10] == words
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("words, complaint", [
    (["fastest"], "acceptance"), ([], "needs one of"), (["bcast", "--", "--sises", "8"], "--sises"),
    (["bcast", "--account", "a\ntouch x"], "--account"), (["probe", "--nodes", "0"], "--nodes"),
    ("bcast --nodes 256 -- --algo binomail".split(), "binomial"),
    ("bcast -- --network absent.txt".split(), "absent.txt"),
    ("bcast -- --root 9999".split(), "--root"), ("mapping -- --mapper bset".split(), "bset"),
    ("bcast --time 1min -- --sizes 8:1G".split(), "--time"),
    ("profile -- ./absent".split(), "absent"), ("congest --nodes 3".split(), "2 hosts")])
def test_a_bad_job_is_refused_before_it_queues(words, complaint):
    assert_refused(run("job", words), complaint)


def test_any_option_of_sbatch_appears_once_and_the_cost_is_told():
    done = run("job bcast --qos long --nodelist n[1-6] --job-name mine",
               "--sbatch=--hint=memory_bound")
    directives = re.findall(r"^#SBATCH --([a-z-]+)(?:=(.*))?$", done.stdout, re.MULTILINE)
    assert len(directives) == len(dict(directives)), done.stderr
    assert dict(directives).items() >= {"qos": "long", "nodelist": "n[1-6]", "job-name": "mine",
                                        "nodes": "6", "hint": "memory_bound"}.items()
    assert "5 launches" in done.stderr and "node-hours" in done.stderr


def test_a_job_launches_several_times(tmp_path):
    launcher = tmp_path / "launcher"
    launcher.write_text('#!/bin/sh\necho "$@" >>launched\n')
    launcher.chmod(0o755)
    subprocess.run(["bash", "-c", run("job bcast --launches 3").stdout], cwd=tmp_path,
                   capture_output=True, env={"PATH": os.environ["PATH"], "SLURM_JOB_ID": "7",
                                             "LAUNCHER": str(launcher)})
    assert len(set(re.findall(r"--output (\S+)", (tmp_path / "launched").read_text()))) == 3
