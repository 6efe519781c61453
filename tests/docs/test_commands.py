"""The commands in the README, the lab and the papers' page run, and give the stated figures."""
import json
import os
import re

import pytest

from harness import (BUILD, EXHAUSTIVE, MPIEXEC, ROOT, TOPOCAST, launch, needs_namespaces,
                     needs_simgrid)
from pages import LAB, commands_in, finished_copy, own_root, wrong_answers
from slurm import needs_slurm, on_cluster, outcome

PAGES = [ROOT / "README.md", LAB / "README.md", *sorted(LAB.glob("[1-9]-*.md"))]
PATH = f"{BUILD}:{os.environ['PATH']}"


def is_job(command):
    return command.startswith(("sbatch", "topocast job"))


def simulated(command):
    return command.replace("emulate", "simulate --rate 100mbit")


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return finished_copy(TOPOCAST, tmp_path_factory.mktemp("course") / "copy")


def typed(command, folder):
    done = launch(["sh", "-c", re.sub("^mpiexec", MPIEXEC, command)], cwd=folder,
                  env={**os.environ, "PATH": PATH})
    assert done.returncode == 0, command + done.stderr
    return done.stdout


@pytest.mark.alone
@needs_namespaces
@needs_simgrid
def test_the_readme_runs_in_an_empty_folder(tmp_path):
    commands = [command for command, _ in commands_in(PAGES[0]) if not is_job(command)]
    assert len(commands) > 5
    for command in commands:
        assert all(len(line) <= 100 for line in typed(command, tmp_path).splitlines())


@needs_simgrid
@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
def test_a_lab_runs_on_a_laptop(page, copy):
    """The instructor's answers run the emulator, so here only the exhaustive tests do."""
    commands = [command for command, _ in commands_in(copy / page.name) if not is_job(command)]
    assert commands
    for command in commands:
        printed = typed(command if EXHAUSTIVE else simulated(command), copy)
        assert all(len(line) <= 100 for line in printed.splitlines()), printed
        if command.startswith("topocast emulate") and command.endswith(".json"):
            name = command.split()[-1]
            fresh, recorded = (json.loads((where / name).read_text())["results"]
                               for where in (copy, LAB / "recorded"))
            for key in ("algo", "mapper", "size", "routed", "bound", "valid", "host"):
                assert [row.get(key) for row in fresh] == [row.get(key) for row in recorded]


@needs_slurm
def test_the_jobs_run_on_four_nodes(copy):
    """All are checked as on a login node. Only the exhaustive tests run more than two."""
    commands = [own_root(command, copy) for page in PAGES for command, _ in commands_in(page)
                if is_job(command)]
    assert len(commands) == 7
    for command in commands:
        assert "#SBATCH" in typed(command.replace(" --submit", ""), copy)
    jobs = {f"job{number}": f"ln -sfn {copy}/work . && SBATCH_WAIT=1 LAUNCHES=1 {command}"
            for number, command in enumerate(commands if EXHAUSTIVE else commands[::5])}
    with on_cluster(jobs, env={"PATH": PATH, "TOPOCAST": BUILD / "topocast"}) as folder:
        for job in jobs:
            status, log = outcome(folder, job)
            assert status == 0 and (folder / job / "report.html").exists(), log


@needs_namespaces
@needs_simgrid
@pytest.mark.parametrize(
    "command, answers", commands_in(LAB / "instructor.md") + commands_in(ROOT / "docs/papers.md"),
    ids=lambda text: "" if text.startswith(" ") else text[9:70])
def test_the_stated_answers(command, answers, copy):
    """Emulated times are left to make benchmark."""
    ways = [(command, "")] if "emulate" not in command else [
        (f"{command} --repetitions 1 --warm-up 1", "timed"), (simulated(command), "counted")]
    assert answers
    for way, unknown in ways:
        found = json.loads(typed(f"{own_root(way, copy)} --format json", copy))["results"]
        assert wrong_answers(answers, found, but=unknown) == [], way


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))],
                         ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / (path or page.name)).read_text()
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                                        for title in re.findall(r"^#+ (.*)", text, re.M)]
