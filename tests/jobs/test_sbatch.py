"""The job scripts, under a real Slurm whose nodes are emulated hosts."""
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import MPIEXEC, ROOT, TOPOCAST, assert_refused, run

needs_slurm = pytest.mark.skipif(
    os.getuid() != 0 or not shutil.which("slurmctld", path="/usr/sbin:/usr/local/sbin"),
    reason="starting Slurm needs root and the slurmctld, slurmd and munge packages")

TOPOLOGY = "SwitchName=a Nodes=node[1-2]\nSwitchName=b Nodes=node[3-4]\nSwitchName=t Switches=a,b\n"
QUICK = "--repetitions 2 --algo binomial,ring,mpi"
JOBS = shlex.quote(str(ROOT / "jobs"))


def on_cluster(commands, knows_topology):
    """Each command is run where it could be typed, and leaves NAME.log and NAME.status."""
    with tempfile.TemporaryDirectory(prefix="slurm") as name:  # short, for munge's socket
        folder = Path(name)
        (folder / "cables.conf").write_text(TOPOLOGY)
        if knows_topology:
            (folder / "topology.conf").write_text(TOPOLOGY)
        script = "".join(f"(export FOLDER={name}; {command}) >{name}.log 2>&1\n"
                         f"echo $? >{name}.status\n" for name, command in commands.items())
        done = run("emulate --network", folder / "cables.conf", "--", ROOT / "tests/jobs/slurm.sh",
                   folder, ["bash", "-c", script], env={"TOPOCAST": TOPOCAST})
        assert done.returncode == 0, done.stderr + "".join(
            path.read_text() for path in folder.glob("*.log"))
        yield folder


@pytest.fixture(scope="module")
def cluster():
    yield from on_cluster({
        "bcast": f"unset FOLDER; sbatch --wait {JOBS}/bcast.sbatch --sizes 8,256K {QUICK}",
        "mapping": f"sbatch --wait {JOBS}/mapping.sbatch --sizes 256K --repetitions 2",
        "probe": f"sbatch --wait {JOBS}/probe.sbatch",
        "acceptance": f"sbatch --wait {JOBS}/acceptance.sbatch --min-bandwidth 1gbit --size 64K",
        "sweep": f"sbatch --wait --array=0-2 {JOBS}/sweep.sbatch --sizes 8 {QUICK}",
        "site": f"SBATCH_WAIT=1 PARTITION=spare LAUNCHER={MPIEXEC} $TOPOCAST job bcast --nodes 2 "
                f"--submit -- --sizes 8 {QUICK}",
        "no-pmi": "srun --nodes=2 --mpi=none $TOPOCAST bcast"}, True)


def outcome(folder, name):
    logs = [folder / f"{name}.log", *folder.glob("topocast-*.out")]
    return int((folder / f"{name}.status").read_text()), "".join(map(Path.read_text, logs))


def results(folder, job, path):
    status, log = outcome(folder, job)
    assert status == 0, log
    return json.loads((folder / path).read_text())


def test_every_script_is_submitted_here():
    assert {path.stem for path in (ROOT / "jobs").glob("*.sbatch")} == {
        "bcast", "mapping", "probe", "acceptance", "sweep"}


@needs_slurm
def test_a_job_takes_its_network_from_slurm_and_counts_its_hosts_ports(cluster):
    found = results(cluster, "bcast", "topocast-1/bcast.json")
    context = found["context"]
    assert (context["hostlist"], context["source"], context["job_id"]) == (
        "node[1-4]", "hardware", "1")
    assert len(found["results"]) == 6 and all(result["valid"] for result in found["results"])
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
    for folder in on_cluster(
            {"bcast": f"sbatch --wait --nodes=2 {JOBS}/bcast.sbatch --sizes 8 {QUICK}"}, False):
        context = results(folder, "bcast", "bcast/bcast.json")["context"]
        assert (context["network"], context["hosts"]) == ("one switch", 2)
        assert any("topocast probe" in note for note in context["notes"])


def test_users_text_stays_text_in_a_written_job(tmp_path):
    names = ["<script>alert(1)</script>", "=1+1", "$(touch made)", "it's `x`\ntouch made"]
    script = tmp_path / "job.sh"
    words = ["--nodes", names[0], "--host-map", names[1], "--algo", names[2], "--routes", names[3]]
    assert run("job bcast --time 90s -o", script, "--", words).returncode == 0
    assert "#SBATCH --time=2\n" in script.read_text()
    done = subprocess.run(["bash", script], cwd=tmp_path, capture_output=True, text=True, env={
        "PATH": os.environ["PATH"], "SLURM_JOB_ID": "7", "LAUNCHER": "printf %s\\0"})
    assert done.stdout.split("\0")[2:10] == words
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("words, complaint", [
    (["fastest"], "acceptance"), ([], "needs one of"), (["bcast", "--", "--sises", "8"], "--sises"),
    (["bcast", "--account", "a\ntouch x"], "--account"), (["probe", "--nodes", "0"], "--nodes")])
def test_a_bad_job_is_refused_before_it_queues(words, complaint):
    assert_refused(run("job", words), complaint)
