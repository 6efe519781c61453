"""A real Slurm, whose four nodes are emulated hosts."""
import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, run

needs_slurm = pytest.mark.skipif(
    os.getuid() != 0 or not shutil.which("slurmctld", path="/usr/sbin:/usr/local/sbin"),
    reason="starting Slurm needs root and the slurmctld, slurmd and munge packages")

TOPOLOGY = "SwitchName=a Nodes=node[1-2]\nSwitchName=b Nodes=node[3-4]\nSwitchName=t Switches=a,b\n"


@contextlib.contextmanager
def on_cluster(commands, knows_topology=True, env=None):
    """Each command is run where it could be typed, and leaves NAME.log and NAME.status."""
    with tempfile.TemporaryDirectory(prefix="slurm") as name:  # short, for munge's socket
        folder = Path(name)
        (folder / "cables.conf").write_text(TOPOLOGY)
        if knows_topology:
            (folder / "topology.conf").write_text(TOPOLOGY)
        script = "".join(f"(export FOLDER={job}; {command}) >{job}.log 2>&1\n"
                         f"echo $? >{job}.status\n" for job, command in commands.items())
        done = run("emulate --network", folder / "cables.conf", "--", ROOT / "tests/jobs/slurm.sh",
                   folder, ["bash", "-c", script], env=env)
        assert done.returncode == 0, done.stderr + "".join(
            path.read_text() for path in folder.glob("*.log"))
        yield folder


def outcome(folder, name):
    logs = [folder / f"{name}.log", *folder.glob("topocast-*.out")]
    return int((folder / f"{name}.status").read_text()), "".join(map(Path.read_text, logs))


def results(folder, job, path):
    status, log = outcome(folder, job)
    assert status == 0, log
    return json.loads((folder / path).read_text())
