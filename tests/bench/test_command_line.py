"""What a newcomer types by mistake, and the two ways to give a network."""
import pytest

from harness import assert_refused, needs_simgrid, rows, run


@pytest.mark.parametrize("words, meant", [
    ("topo tours:4x4", "torus:4x4"), ("plan ring:4 --algo binomal", "binomial"),
    ("broadcast", "bcast"), ("map ring:4 --pattern stensil:2x2", "stencil:2x2"),
    ("map ring:4 --pattern ring:4 --mapper scoth", "scotch"), ("job acceptence", "acceptance"),
    ("plan ring:4 --operation allreduse", "allreduce"), ("plan ring:4 --ports alll", "all"),
    ("plan ring:4 --rate 1gbit", "--link-rate"), ("plan ring:4 --sise 8", "--size"),
    ("plan ring:4 --operation reduce --type doubel", "double"), ("lab handuot a b", "handout"),
    ("plan ring:4 --operation reduce --op summ", "sum"),
    ("entropy ring:4 --tree entrpy", "entropy"),
    ("topo leafspine:2x2x1 --fail laef1", "leaf1"), ("topo slrum", "slurm")])
def test_a_misspelt_name_gets_a_suggestion(words, meant):
    assert_refused(run(words), f"did you mean {meant}?")


@pytest.mark.parametrize("words", ["plan ring:4 --algo", "map ring:4 --pattern ring:4 --mapper",
                                   "entropy ring:4 --tree", "topo", "map ring:4 --pattern"])
def test_a_missing_file_is_called_that(tmp_path, words):
    (tmp_path / "mine.json").touch()
    assert_refused(run(words, "mine.jsn", cwd=tmp_path), "No such file", "did you mean mine.json?")


@pytest.mark.parametrize("before, after", [
    ("topo", ""), ("entropy", ""), ("faults", ""), ("plan", "--algo flat"),
    ("map --pattern ring:5", ""), ("bcast --dry-run", "--sizes 8"),
    pytest.param("simulate", "-- bcast --algo flat --sizes 8", marks=needs_simgrid)])
def test_the_network_is_taken_both_ways(before, after):
    assert rows(before, "ring:5", after) == rows(before, "--network ring:5", after)


@pytest.mark.parametrize("words", ["plan ring:4 --svg x.png", "plan ring:4 -o x.html",
                                   "topo ring:4 -o x.svg", "report . -o x.pdf"])
def test_a_name_never_gets_another_kind_of_file(tmp_path, words):
    assert_refused(run(words, cwd=tmp_path), "cannot write")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words, complaint", [
    ("topo hypercube:6..2", "rising range"), ("topo ring:4 --add-links 0:9", "--add-links"),
    ("topo ring:4 --seo-lee", "petersen-torus")])
def test_the_textbook_flags_refuse_nonsense(words, complaint):
    assert_refused(run(words), complaint)
