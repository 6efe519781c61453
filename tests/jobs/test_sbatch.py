"""The job scripts, under a real Slurm."""
import json
import os
import shutil
import subprocess

import pytest

from harness import ROOT, TOPOCAST

pytestmark = pytest.mark.skipif(
    os.getuid() != 0 or not shutil.which("slurmctld", path="/usr/sbin:/usr/local/sbin"),
    reason="starting Slurm needs root and the slurmctld, slurmd and munge packages")


def submit(folder, nodes):
    done = subprocess.run(
        [ROOT / "tests/jobs/slurm.sh", folder, f"--nodes={nodes}", ROOT / "jobs/bcast.sbatch",
         "--sizes", "8,64K", "--repetitions", "2", "--algo", "binomial,ring,mpi"],
        env={**os.environ, "TOPOCAST": TOPOCAST}, capture_output=True, text=True, timeout=240)
    log = "".join(path.read_text() for path in folder.glob("topocast-*.out"))
    assert done.returncode == 0, done.stderr + log
    found = json.loads((folder / "topocast-1" / "bcast.json").read_text())
    assert len(found["results"]) == 6 and all(result["valid"] for result in found["results"])
    return found, log


def test_the_job_takes_its_network_and_node_names_from_slurm(tmp_path):
    (tmp_path / "topology.conf").write_text(
        "SwitchName=a Nodes=node[1-2]\nSwitchName=b Nodes=node[3-4]\nSwitchName=t Switches=a,b\n")
    found, _ = submit(tmp_path, 4)
    assert (found["context"]["hosts"], found["context"]["source"]) == (4, "hardware")
    binomial = found["results"][0]
    assert (binomial["routed"], binomial["busiest_link"]) == (2, "node1 -> a")
    assert binomial["timed"] is not None


def test_the_job_goes_on_where_slurm_has_no_topology(tmp_path):
    found, log = submit(tmp_path, 2)
    assert (found["context"]["network"], found["context"]["hosts"]) == ("one switch", 2)
    assert "no topology" in log
