"""libtopocast and the preload layer, in ordinary programs on this machine's ranks."""
import re
import subprocess

import pytest

from harness import BUILD, FIXTURES, MPIEXEC, ROOT, launch, row

pytestmark = pytest.mark.alone
PRELOAD = BUILD / "libtopocast-preload.so"


def app(name, ranks, *words, **settings):
    preload = [f"LD_PRELOAD={PRELOAD}"] if settings else []
    done = launch([MPIEXEC, "-n", str(ranks), "env", *preload,
                   *(f"TOPOCAST_{key.upper()}={value}" for key, value in settings.items()),
                   BUILD / "apps" / name, *words])
    assert done.returncode == 0, done.stderr
    return done


def symbols(library, which):
    listing = subprocess.run(["nm", "-D", which, library], capture_output=True, text=True).stdout
    return {line.split()[-1].split("@")[0] for line in listing.splitlines()}


def test_every_function_of_the_library():
    done = app("library", 9)
    assert (done.stdout, done.stderr) == ("ok\n", "")


def test_the_libraries_export_only_their_own_names_and_ours_never_prints_or_exits():
    header = (ROOT / "runtime/library/topocast.h").read_text()
    assert symbols(BUILD / "libtopocast.so", "--defined-only") == set(
        re.findall(r"\b(topocast_\w+)\(", header))
    assert symbols(BUILD / "libtopocast.so", "--undefined-only").isdisjoint(
        {"exit", "abort", "printf", "puts", "stdout", "stderr", "MPI_Abort"})
    assert all(name.startswith("MPI_") for name in symbols(PRELOAD, "--defined-only"))


@pytest.mark.parametrize("kind", ["cart", "graph"])
def test_a_stencil_gives_the_same_results_reordered(kind):
    plain = app("stencil", 12, kind, "800", "3").stdout
    placed = app("stencil", 12, kind, "800", "3", network="leafspine:3x4x1")
    assert (placed.stdout, placed.stderr) == (plain, "") and len(plain.splitlines()) == 12


def test_the_record_is_exact_and_is_a_pattern(tmp_path):
    app("stencil", 9, "fixed", "800", "3", record=tmp_path / "traffic")
    lines = (tmp_path / "traffic").read_text().splitlines()
    assert [line for line in lines if line.startswith("send 4 ")] == [
        f"send 4 {peer} 2400 3" for peer in (1, 3, 5, 7)]
    assert lines[-1] == "bcast 4 9 3" and sum(line.startswith("send") for line in lines) == 36
    assert row("map --network torus:3x3 --pattern", tmp_path / "traffic")["routed"] == 1


@pytest.mark.parametrize("network", ["ring:5", "leafspine:2x1x1"])
def test_tuned_broadcasts_take_any_datatypes_and_pass_on_the_rest(network):
    done = app("broadcasts", 5, tuning=FIXTURES / "formats/tuning.txt", network=network)
    assert (done.stdout, done.stderr) == ("ok\n", "")


@pytest.mark.parametrize("setting", ["network", "tuning", "record"])
def test_a_bad_setting_costs_one_warning(setting):
    done = app("broadcasts", 3, **{setting: "/no/such/file"})
    assert done.stdout == "ok\n" and done.stderr.count("\n") == 1
    assert f"TOPOCAST_{setting.upper()}" in done.stderr and "/no/such/file" in done.stderr
