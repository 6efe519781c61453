"""The other builds: Debian's Open MPI with no optional library, and conda-forge's MPICH 5."""
import os
import re
import subprocess
import sys

import pytest

from harness import BUILD, FIXTURES, ROOT, assert_refused, exhaustive, launch

USUAL = ["runtime/test_preload.py", "profile/test_counts.py", "tuning/test_export.py"]
FURTHER = sorted({str(path.relative_to(ROOT / "tests")) for folder in ("runtime", "tuning")
                  for path in ROOT.glob(f"tests/{folder}/test_*.py")} - set(USUAL))


def built(name):
    if not (BUILD / name / "topocast").exists():
        pytest.skip("no mpicc.openmpi" if name == "open-mpi" else "no micromamba, for MPICH 5")
    return BUILD / name


@pytest.mark.alone
@pytest.mark.parametrize("name, files", [
    pytest.param("open-mpi", ["bench/test_runs.py", "bench/test_method.py"], marks=exhaustive),
    pytest.param("open-mpi", FURTHER, marks=exhaustive), ("open-mpi", USUAL),
    pytest.param("mpich5", FURTHER, marks=exhaustive), ("mpich5", USUAL)],
    ids=lambda value: value if isinstance(value, str) else value[0])
def test_the_mpi_tests_pass(name, files):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-m", "not mpich and not libraries",
         *(ROOT / "tests" / file for file in files)],
        env={**os.environ, "TOPOCAST_BUILD": str(built(name))}, capture_output=True, text=True,
        timeout=800)
    assert re.search(r"\n[1-9]\d* passed, 0 failed, 0 skipped\n$", done.stdout), done.stdout


@pytest.mark.parametrize("words, library", [
    (["topo", FIXTURES / "formats/dot.dot"], "cgraph"),
    (["plan", "--network", "ring:4", "--algo", FIXTURES / "schedule-1.json"], "Jansson"),
    (["map", "--pattern", "ring:4", "--network", "ring:4", "--mapper", "scotch"], "Scotch"),
    (["simulate", "--network", "ring:4", "--", "bcast"], "SimGrid")])
def test_what_is_missing_is_named(words, library):
    assert_refused(launch([built("open-mpi") / "topocast", *words]), library)
