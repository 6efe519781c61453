"""The second build: Open MPI, with none of the optional libraries."""
import os
import re
import subprocess
import sys

import pytest

from harness import BUILD, FIXTURES, ROOT, assert_refused, launch

OTHER = BUILD / "open-mpi"
pytestmark = pytest.mark.skipif(not (OTHER / "topocast").exists(), reason="no mpicc.openmpi")


@pytest.mark.alone
@pytest.mark.parametrize("tests", [
    "bench/test_runs.py", "bench/test_method.py", "runtime/test_library.py"])
def test_the_mpi_tests_pass(tests):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-m", "not mpich and not libraries",
         ROOT / "tests" / tests], env={**os.environ, "TOPOCAST_BUILD": str(OTHER)},
        capture_output=True, text=True, timeout=800)
    assert re.search(r"\n[1-9]\d* passed, 0 failed, 0 skipped\n$", done.stdout), done.stdout


@pytest.mark.parametrize("words, library", [
    (["topo", FIXTURES / "formats/dot.dot"], "cgraph"),
    (["plan", "--network", "ring:4", "--algo", FIXTURES / "schedule-1.json"], "Jansson"),
    (["map", "--pattern", "ring:4", "--network", "ring:4", "--mapper", "scotch"], "Scotch"),
    (["simulate", "--network", "ring:4", "--", "bcast"], "SimGrid"),
    (["emulate", "--network", "ring:4", "--", "bcast"], "MPICH")])
def test_what_is_missing_is_named(words, library):
    assert_refused(launch([OTHER / "topocast", *words]), library)
