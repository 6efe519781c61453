"""The commands in the README and the lab run as written, and give the instructor's answers."""
import json
import os
import re
import shutil
import socket
from pathlib import Path

import pytest

from harness import BUILD, MPIEXEC, ROOT, launch, needs_namespaces, needs_simgrid
from slurm import needs_slurm, on_cluster, outcome

LAB = ROOT / "docs/lab"
PAGES = [ROOT / "README.md", LAB / "README.md", *sorted(LAB.glob("[1-6]-*.md"))]
PATH = f"{BUILD}:{os.environ['PATH']}"


def commands_in(page):
    """With the lines of answers that follow each."""
    return re.findall(r"^    ((?:build/topocast|topocast|mpiexec|sbatch) .*)\n((?:    # .*\n)*)",
                      page.read_text(), re.M)


def is_job(command):
    return command.startswith(("sbatch", "topocast job"))


@pytest.fixture
def desk(tmp_path):
    """A copy of the lab, which also has what the README's commands take for granted."""
    folder = Path(shutil.copytree(LAB, tmp_path / "lab"))
    (folder / "build").symlink_to(BUILD)
    (folder / "topology.conf").write_text(f"SwitchName=s Nodes={socket.gethostname()},other\n")
    return folder


def typed(command, folder):
    done = launch(["sh", "-c", re.sub("^mpiexec", MPIEXEC, command)], cwd=folder,
                  env={**os.environ, "PATH": PATH})
    assert done.returncode == 0, command + done.stderr
    return done.stdout


@needs_namespaces
@needs_simgrid
@pytest.mark.parametrize("page", [pytest.param(PAGES[0], marks=pytest.mark.alone), *PAGES[1:]],
                         ids=lambda page: str(page.relative_to(ROOT)))
def test_a_page_runs_on_a_laptop(page, desk):
    commands = [command for command, _ in commands_in(page) if not is_job(command)]
    assert commands
    for command in commands:
        printed = typed(command, desk)
        assert all(len(line) <= 100 for line in printed.splitlines()), printed
        if command.startswith("topocast emulate"):
            name = command.split()[-1]
            fresh, recorded = (json.loads((where / name).read_text())["results"]
                               for where in (desk, LAB / "recorded"))
            for key in ("algo", "mapper", "size", "routed", "bound", "valid", "host"):
                assert [row.get(key) for row in fresh] == [row.get(key) for row in recorded]
            typed(command.replace("emulate", "simulate --rate 100mbit"), desk)


@needs_slurm
def test_the_jobs_run_on_four_nodes():
    commands = [command for page in PAGES for command, _ in commands_in(page) if is_job(command)]
    assert len(commands) == 7
    jobs = {f"job{number}": f"ln -sfn {LAB}/start {ROOT}/jobs . && SBATCH_WAIT=1 {command}"
            for number, command in enumerate(commands)}
    with on_cluster(jobs, env={"PATH": PATH, "TOPOCAST": BUILD / "topocast"}) as folder:
        for job in jobs:
            status, log = outcome(folder, job)
            assert status == 0 and (folder / job / "report.html").exists(), log


@pytest.mark.parametrize("command, answers", commands_in(LAB / "instructor.md"),
                         ids=lambda text: text[9:60] if text.startswith("topocast") else "")
def test_the_instructors_answers(command, answers):
    found = json.loads(typed(f"{command} --format json", LAB))["results"]
    assert answers
    for key, values in re.findall(r"# (\w+): (.*)", answers):
        assert [json.dumps(row[key]).strip('"') for row in found] == values.split(), key


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))],
                         ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / (path or page.name)).read_text()
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                                        for title in re.findall(r"^#+ (.*)", text, re.M)]
