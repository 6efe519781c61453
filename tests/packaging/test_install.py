"""Installed from the archive and from a clone, with the source then deleted."""
import os
import re
import shutil
import subprocess
import tarfile

import pytest

from harness import BUILD, MPIEXEC, ROOT, TOPOCAST, launch, needs_namespaces
from slurm import needs_slurm, on_cluster, results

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
    plain = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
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


def clone(folder):
    origin = ROOT
    if not (ROOT / ".git").exists():
        origin = unpack(folder)
        shell("sh", "-c", "git init -q && git add . && git -c user.name=test "
              "-c user.email=test@localhost commit -qm All", cwd=origin)
    shell("git", "-c", "safe.directory=*", "clone", "-q", f"file://{origin}", folder / "clone")
    return folder / "clone"


@pytest.fixture(scope="module")
def prefixes(tmp_path_factory):
    """One is installed in place. The other is staged under DESTDIR, as a packager would."""
    found = []
    for fetch in (unpack, clone):
        folder = tmp_path_factory.mktemp(fetch.__name__)
        source, prefix, stage = fetch(folder), folder / "prefix", folder / "the stage"
        make = ["make", "-j2", "-C", source, "CFLAGS=-O0", "WITHOUT=simgrid", f"PREFIX={prefix}"]
        shell(*make, "install", f"DESTDIR={stage}")
        staged = stage / prefix.relative_to("/")
        if fetch is unpack:
            shell(*make, "install")
            assert files_in(staged) == files_in(prefix)
        else:
            shutil.copytree(staged, prefix, symlinks=True)
        shell(*make, "uninstall", f"DESTDIR={stage}")
        assert files_in(stage) == set()
        shutil.rmtree(source)
        found.append(prefix)
    return found


@pytest.mark.alone
def test_a_ten_line_program_builds_through_pkg_config(prefixes, tmp_path):
    (tmp_path / "ten.c").write_text(PROGRAM)
    for prefix in prefixes:
        shell("sh", "-c", f"export PKG_CONFIG_PATH={prefix}/lib/pkgconfig; "
              "$(pkg-config --variable=mpicc topocast) -Wall -Werror ten.c -o ten "
              "$(pkg-config --cflags --libs topocast)", cwd=tmp_path)
        assert launch([MPIEXEC, "-n", "3", tmp_path / "ten"]).stdout.split() == ["1"] * 3


@needs_namespaces
def test_the_demo_and_a_foreign_program_run(prefixes, tmp_path):
    done = launch([prefixes[0] / "share/topocast/demo.sh", prefixes[0] / "bin/topocast"],
                  cwd=tmp_path)
    assert done.returncode == 0 and (tmp_path / "topocast-demo/report.html").exists(), done.stderr
    done = launch([prefixes[1] / "bin/topocast", "emulate", "--network", "ring:3", "--",
                   BUILD / "apps/broadcasts"])
    assert done.stdout == "ok\n", done.stderr


@needs_slurm
def test_a_job_script_finds_its_program(prefixes):
    jobs = {f"job{n}": f"sbatch --wait {prefix}/share/topocast/jobs/bcast.sbatch --sizes 8 "
                       "--algo mpi --repetitions 2" for n, prefix in enumerate(prefixes)}
    with on_cluster(jobs) as folder:
        for job in jobs:
            assert results(folder, job, f"{job}/bcast.json")["context"]["build"]["flags"] == "-O0"


def test_the_manual_page_has_every_command_and_flag(prefixes):
    done = launch(["groff", "-man", "-Tascii", "-ww", "-P-cbou", "-rLL=400n",
                   prefixes[0] / "share/man/man1/topocast.1"])
    assert (done.returncode, done.stderr) == (0, "")
    for command in re.findall(r"^  (\w+) ", shell(TOPOCAST, "--help"), re.M):
        usage = shell(TOPOCAST, command, "--help")
        assert all(len(line) <= 100 for line in usage.splitlines()), command
        assert all(flag in done.stdout for flag in re.findall(r"^  (--\S+)", usage, re.M))


@pytest.mark.parametrize("typed, offered", [
    ("ex", "exchange"), ("bcast --rot", "--rotate-root"), ("bcast --sync b", "barrier"),
    ("plan --algo two-", "two-way-ring two-tree"), ("map --mapper sn", "snake"),
    ("emulate --network ring:4 -- pro", "probe"), ("job sw", "sweep")])
def test_completion(typed, offered):
    assert shell("bash", "-c", f'. "$0"; COMP_WORDS=("$1" {typed}); '
                 'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _topocast; echo "${COMPREPLY[@]}"',
                 ROOT / "packaging/completion.bash", TOPOCAST).strip() == offered


def test_the_spack_recipe_is_for_this_version():
    version = shell(TOPOCAST, "--version").split()[1]
    recipe = (ROOT / "packaging/spack/package.py").read_text()
    assert f'version("{version}")' in recipe and f"topocast-{version}.tar.gz" in recipe
