"""lab: a student's copy, the students' own programs, and their marks."""
import csv
import json
import re
import shutil
import subprocess

import pytest

from harness import (BUILD, MPIEXEC, TOPOCAST, assert_refused, launch, needs_namespaces,
                     needs_simgrid, rows, run)
from pages import LAB, STUDENT, finished_copy

MPICC = re.search(r"MPI_COMPILER := (.*)", (BUILD / "config.mk").read_text())[1]
START = "    int rank, ranks;\n"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return finished_copy(TOPOCAST, tmp_path_factory.mktemp("course") / "copy")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def marks(folder, *words):
    done = run("lab mark", folder, "--format csv", *words)
    assert done.returncode == 0, done.stderr
    return {row["student"]: row for row in csv.DictReader(done.stdout.splitlines())}


def test_a_copy_has_no_answers_and_a_name_keeps_its_variant(tmp_path):
    done = run("lab handout", [STUDENT], tmp_path / "a")
    assert "variant 100651" in done.stderr  # as released, since copies are marked much later
    assert "torus:10x10?\n1.1 = \n" in (tmp_path / "a/work/answers.txt").read_text()
    assert "variant 100651" in run("lab handout ada_LOVELACE", tmp_path / "b").stderr
    assert "100651" not in run("lab handout ada_lovelace --key x", tmp_path / "c").stderr
    text = "".join(path.read_text() for path in (tmp_path / "a").rglob("*") if path.is_file())
    assert not re.search(r"MPI_I?s?[Ss]end\(|For the instructor|^\d\.\d = \S", text, re.M)
    assert b"The holder of a range tells" not in (BUILD / "topocast").read_bytes()
    assert_refused(run("lab handout bob", tmp_path / "a"), "exists")


@needs_simgrid
def test_models_earn_full_marks_and_each_fault_costs_its_own(copy, tmp_path):
    for name in (STUDENT, "ADA lovelace", "=Bob"):
        shutil.copytree(copy / "work", tmp_path / name / "work")
    shutil.copytree(copy / "blank", tmp_path / "ada-lovelace")
    faulty = tmp_path / "ADA lovelace/work"
    edit(faulty / "flat.c", START, START + "for (volatile int i = 1; i;) {}\n")
    edit(faulty / "ring.c", START, START + "*(volatile int *)8 = 1;\n")
    edit(faulty / "halo.c", "side ^ 1, grid", "side, grid")
    shutil.copy(copy / "work/flat.c", faulty / "divide.c")
    edit(faulty / "answers.txt", "1.1 = 200", "1.1 = 201")
    edit(faulty / "answers.txt", "1.3 = 3.5", "1.3 = 7/2")
    found = marks(tmp_path, "--time-limit 8s")
    assert (found[STUDENT]["total"], found[STUDENT]["out_of"]) == ("41", "41"), found[STUDENT]
    assert found["ada-lovelace"]["total"] == "0"
    assert int(found["ADA lovelace"]["total"]) == 41 - 3 * 3 - 2 - 1
    assert re.fullmatch("1.1: wrong; flat.c: it was stopped.*; ring.c: it crashed.*; divide.c: "
                        "its data are right.*; halo.c: .*", found["ADA lovelace"]["remarks"])
    copied = found["'=Bob"]
    assert copied["lab7"] == "0" and "not of variant" in copied["remarks"]
    assert all(name in copied["remarks"] for name in ("placement.txt", "schedule.json", "wrong"))


@needs_simgrid
@pytest.mark.parametrize("code, complaint", [
    ("MPI_Bcast(buffer, count, MPI_BYTE, root, comm); return;", "no point-to-point"),
    ("for (;;) *(volatile char *)__builtin_calloc(1, 1 << 28) = 1;", "crashed"),
    ("MPI_Recv(buffer, 1, MPI_BYTE, 0, 9, comm, MPI_STATUS_IGNORE);", "deadlocked"),
    ("oops", "error")])
def test_a_bad_program_gets_its_reason(copy, tmp_path, code, complaint):
    (tmp_path / STUDENT).mkdir()
    edit(shutil.copy(copy / "work/flat.c", tmp_path / STUDENT / "flat.c"), START, code + START)
    found = marks(tmp_path)[STUDENT]
    assert found["total"] == "0" and re.search(f"flat.c: [^;]*{complaint}", found["remarks"])


@pytest.mark.parametrize("student", ["a", "b", "c", "d", "e", "f"])
def test_each_variants_placement_and_schedule_can_be_solved_but_not_by_plan(tmp_path, student):
    run("lab answers", student, tmp_path / "work", "--models", LAB / "answers")
    task = json.loads((tmp_path / "work/schedule.json").read_text())
    quiet = int(task["task"].split()[1])
    *builtin, model = rows(f"plan ring:8 --link-rate 100mbit --schedule --root {task['root']}",
                           f"--algo all,{tmp_path}/work/schedule.json")
    assert [each["predicted_us"] < 2.1 * 83886 and quiet not in {t[1] for t in each["schedule"]}
            for each in (model, *builtin)] == [True] + [False] * len(builtin)
    assert rows("map leafspine:4x4x1 --pattern mesh:4x4 --mapper",
                tmp_path / "work/placement.txt")[0]["gap"] == 1


@pytest.mark.parametrize("name, start", [("binomial", "void broadcast(char"),
                                         ("halo", "MPI_Comm make_grid(MPI_Comm comm, int rows")])
def test_a_skeleton_is_a_whole_program_with_a_checksum(copy, tmp_path, name, start):
    blank, model = ((copy / folder / f"{name}.c").read_text() for folder in ("blank", "work"))
    end = re.search(r"^(static unsigned checksum|/\* With this)", blank, re.M).start()
    for text, right in ((blank, False),
                        (blank[:blank.rindex(start)] + model[model.rindex(start):] + blank[end:],
                         True)):
        (tmp_path / "a.c").write_text("#include <stddef.h>\n" + text)
        subprocess.run([MPICC, "-Wall", "-Werror", "a.c"], cwd=tmp_path, check=True)
        done = launch([MPIEXEC, "-n", "3", "./a.out"], cwd=tmp_path)
        assert (done.returncode == 0, "WRONG" not in done.stdout) == (right, right)


@needs_namespaces
def test_a_students_routed_loads_are_what_the_links_count(copy):
    own, _ = rows("emulate mesh:3x2 -- lab run --repetitions 2 --root 4 --links",
                  copy / "work/divide.c")
    assert own["shape"] == "divide"
    for link in own["links"]:
        assert link["counted"] == pytest.approx(link["routed"], abs=0.03)
