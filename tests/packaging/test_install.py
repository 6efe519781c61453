"""Installed from the archive, with the source then deleted."""
import json
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from harness import BUILD, MPIEXEC, ROOT, TOPOCAST, launch, needs_namespaces
from slurm import needs_slurm, on_cluster, results

MPICC = re.search(r"MPI_COMPILER := (.*)", (BUILD / "config.mk").read_text())[1]
SITE_FLAGS = "-O0 -ffast-math -DTWICE=1 -DTWICE=2"
PROGRAM = """#include <stdio.h>
#include <topocast.h>
int main(void) {
    MPI_Init(NULL, NULL);
    topocast_network *network; topocast_bcast *plan; int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (topocast_network_load(MPI_COMM_WORLD, "ring:4", &network)) return 1;
    if (topocast_bcast_create(network, MPI_COMM_WORLD, sizeof rank, 1, "ring", &plan)) return 1;
    topocast_bcast_run(plan, &rank); printf("%d\\n", rank); topocast_bcast_free(plan);
    return MPI_Finalize(); }
"""


def shell(*command, **how):
    plain = {name: value for name, value in os.environ.items()
             if not name.startswith(("MAKE", "WERROR"))}
    done = subprocess.run(command, capture_output=True, text=True, timeout=600,
                          **{"env": plain, **how})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


def unpack(folder):
    shell("make", "-C", ROOT, "dist", f"BUILD={folder}")
    (archive,) = folder.glob("topocast-*.tar.gz")
    with tarfile.open(archive) as opened:
        opened.extractall(folder)
    return folder / archive.name.removesuffix(".tar.gz")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Built as a site might: with fast arithmetic, a warning in every file, and a simulator that
    does not link. It is installed in place, and staged under DESTDIR as a packager would."""
    folder = tmp_path_factory.mktemp("install")
    source, prefix, stage = unpack(folder), folder / "prefix", folder / "the stage"
    make = ["make", "-j2", "-C", source, f"CFLAGS={SITE_FLAGS}", f"PREFIX={prefix}",
            f"MPICC={MPICC}", "SIMULATOR=build/no-such-program"]
    shell(*make, "build/objects/bench/output/value.o")  # which tells NaN from a number
    shell(*make, f"REUSE={BUILD}", "install", f"DESTDIR={stage}")
    shell(*make, f"REUSE={BUILD}", "install")
    assert files_in(stage / prefix.relative_to("/")) == files_in(prefix)
    shell(*make, "uninstall", f"DESTDIR={stage}")
    assert files_in(stage) == set()
    shutil.rmtree(source)
    return prefix


@pytest.mark.skipif(not shutil.which("git"), reason="no git")
def test_the_archive_holds_what_a_clone_does(tmp_path):
    source = unpack(tmp_path)
    archived = files_in(source)
    git = ["git", "-c", "safe.directory=*"]
    shell(*git, "init", "-q", cwd=source)
    assert shell(*git, "ls-files", "--others", "--ignored", "--exclude-standard", cwd=source) == ""
    if (ROOT / ".git").exists():
        assert set(map(Path, shell(*git, "ls-files", cwd=ROOT).splitlines())) <= archived


@pytest.mark.alone
def test_fast_arithmetic_puts_no_nan_in_json(prefix):
    done = launch([MPIEXEC, "-n", "2", prefix / "bin/topocast", *"bcast --algo mpi --sizes 8 "
                   "--repetitions 1 --format json".split()])
    (found,) = json.loads(done.stdout)["results"]
    assert found["ci_low_us"] is None and found["median_us"] > 0


@pytest.mark.alone
def test_a_ten_line_program_builds_through_pkg_config(prefix, tmp_path):
    (tmp_path / "ten.c").write_text(PROGRAM)
    shell("sh", "-c", f"export PKG_CONFIG_PATH={prefix}/lib/pkgconfig; "
          "$(pkg-config --variable=mpicc topocast) -Wall -Werror ten.c -o ten "
          "$(pkg-config --cflags --libs topocast)", cwd=tmp_path)
    assert launch([MPIEXEC, "-n", "3", tmp_path / "ten"]).stdout.split() == ["1"] * 3


@needs_namespaces
def test_the_demo_and_a_foreign_program_run(prefix, tmp_path):
    done = launch([prefix / "share/topocast/demo.sh", prefix / "bin/topocast"],
                  cwd=tmp_path)
    assert done.returncode == 0 and (tmp_path / "topocast-demo/report.html").exists(), done.stderr
    done = launch([prefix / "bin/topocast", "emulate", "--network", "ring:3", "--",
                   BUILD / "apps/broadcasts"])
    assert done.stdout == "ok\n", done.stderr


@needs_slurm
def test_a_job_script_finds_its_program(prefix):
    with on_cluster({"job": f"sbatch --wait {prefix}/share/topocast/jobs/bcast.sbatch --sizes 8 "
                            "--algo mpi --repetitions 2"}) as folder:
        assert results(folder, "job", "job/bcast.json")["context"]["build"]["flags"] == SITE_FLAGS


def test_the_manual_page_has_every_command_and_flag(prefix):
    done = launch(["groff", "-man", "-Tascii", "-ww", "-P-cbou", "-rLL=400n",
                   prefix / "share/man/man1/topocast.1"])
    assert (done.returncode, done.stderr) == (0, "")
    for command in re.findall(r"^  (\w+) ", shell(TOPOCAST, "--help"), re.M):
        usage = shell(TOPOCAST, command, "--help")
        assert all(len(line) <= 100 for line in usage.splitlines()), command
        assert all(flag in done.stdout for flag in re.findall(r"^  (--\S+)", usage, re.M))


@pytest.mark.parametrize("typed, offered", [
    ("ex", "exchange"), ("bcast --rot", "--rotate-root"), ("bcast --sync b", "barrier"),
    ("plan --algo scatter-", "scatter-ring scatter-doubling"),
    ("map --mapper sn", "snake"),
    ("emulate --network ring:4 -- pro", "probe profile"), ("lab ha", "handout"),
    ("job sw", "sweep")])
def test_completion(typed, offered):
    assert shell("bash", "-c", f'. "$0"; COMP_WORDS=("$1" {typed}); '
                 'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _topocast; echo "${COMPREPLY[@]}"',
                 ROOT / "packaging/completion.bash", TOPOCAST).strip() == offered


def test_the_spack_recipe_is_for_this_version():
    version = shell(TOPOCAST, "--version").split()[1]
    recipe = (ROOT / "packaging/spack/package.py").read_text()
    assert f'version("{version}")' in recipe and f"topocast-{version}.tar.gz" in recipe
