"""Entropies against brute-force reference values, and against the paper's formulas that hold."""
import csv
import itertools
from math import comb, factorial, log2, prod

import pytest

from harness import FIXTURES, ROOT, assert_refused, row, rows, run


def reference(name):
    with open(ROOT / "tests/reference" / name) as table:
        return list(csv.DictReader(table, delimiter="\t"))


def test_every_reference_network():
    table = reference("networks.tsv")
    for expected, found in zip(table, rows("entropy", [e["spec"] for e in table]), strict=True):
        for key in ("automorphisms", "shortest_path_trees"):
            assert expected[key] in ("-", found[key]), expected["spec"]
        assert found["network_bits"] == pytest.approx(log2(int(found["automorphisms"])))


@pytest.mark.parametrize("expected", reference("tree-classes.tsv"), ids=lambda e: e["spec"])
def test_the_classes_of_trees(expected):
    found = row("entropy", expected["spec"], "--root", expected["root"])
    for key in ("shortest_path_trees", "rooted_classes", "largest_class"):
        assert str(found[key]) == expected[key]
    size = {tree["tree"]: tree["class_size"] for tree in rows(
        "entropy --tree all", expected["spec"], "--root", expected["root"])}
    assert size["entropy"] in expected["class_sizes_of_paper_construction"].split(",")
    assert size["max-entropy"] == expected["largest_class"]
    assert int(size["low-entropy"]) == min(map(int, size.values()))
    if expected["paper_formula"] != "-" and expected["spec"] != "torus:4x4":
        assert size["entropy"] == expected["paper_formula"]


@pytest.mark.parametrize("side", [3, 7, 11, 31])
@pytest.mark.parametrize("family", ["mesh", "torus"])
def test_trees_of_odd_squares_from_the_centre(family, side):
    found = row(f"entropy {family}:{side}x{side} --root {side * side // 2}")
    assert int(found["shortest_path_trees"]) == 2 ** (side * side - 2 * side + 1)
    assert found["node_symmetric"] == (family == "torus")
    assert found["energy"] == side * (side * side - 1) // 2
    assert (found["largest_class"] is None) == (side > 5)


@pytest.mark.parametrize("n", range(2, 9))
def test_the_cube(n):
    found = row(f"entropy hypercube:{n} --to {2 ** n - 1}")
    assert int(found["shortest_path_trees"]) == prod(d ** comb(n, d) for d in range(1, n + 1))
    assert (int(found["automorphisms"]), int(found["paths"])) == (
        2 ** n * factorial(n), factorial(n))
    assert [(line["distance"], int(line["paths"]), line["hosts"])
            for line in rows(f"entropy hypercube:{n} --spectrum")] == [
        (d, factorial(d), comb(n, d)) for d in range(1, n + 1)]


@pytest.mark.parametrize("network, count", [
    ("mesh:3x3x3x3", 2 ** 4 * 24), ("complete:30", factorial(30)),
    ("leafspine:5x40x3", factorial(40) ** 5 * 120 * 6), ("fattree:4", 2 ** 7),
    ("ring:6 --fail 0 --root 1", 2), ("ring:6 --fail 0:1,3:4", 8), ("ring:6 --nodes 0,1", 2)])
def test_automorphisms_keep_kinds_capacities_and_failures(network, count):
    assert int(row("entropy", network)["automorphisms"]) == count


def test_parallel_cables_are_different_parents():
    assert row("entropy", FIXTURES / "formats/ibnetdiscover.txt")["shortest_path_trees"] == "4"


@pytest.mark.parametrize("length", range(9))
def test_longer_paths_against_brute_force(length):
    def is_path(nodes):
        return all(abs(a % 3 - b % 3) + abs(a // 3 - b // 3) == 1 for a, b in zip(nodes, nodes[1:]))
    middles = itertools.permutations([1, 2, 3, 4, 6, 7, 8], length - 1) if length else []
    assert int(row(f"entropy mesh:3x3 --to 5 --length {length}")["paths"]) == sum(
        is_path((0, *middle, 5)) for middle in middles)


def test_a_given_tree(tmp_path):
    tree = tmp_path / "tree.csv"
    pinwheel = "child,parent\n1,4\n3,4\n4,5\n7,4\n0,1\n2,5\n8,7\n6,3\n"
    tree.write_text(pinwheel)
    assert row("entropy mesh:3x3 --root 4 --tree", tree)["class_size"] == "2"
    for bad, complaint in [("6,3\n", "'6' has no parent"), ("0,1\n", "'0' has no parent")]:
        tree.write_text(pinwheel.replace(bad, ""))
        assert_refused(run("entropy mesh:3x3 --root 4 --tree", tree), complaint)
    tree.write_text(pinwheel.replace("6,3", "6,4"))
    assert_refused(run("entropy mesh:3x3 --root 4 --tree", tree), ":9:", "no shortest path")


@pytest.mark.parametrize("words, complaint", [
    ("hypercube:5 --tree max-entropy", "out of reach"), ("ring:4 --root 9", "--root"),
    ("ring:4 --length 2", "--to"), ("ring:4 --tree tall", "low-entropy"),
    ("ring:4 --fail 0", "host '0', has failed")])
def test_bad_input(words, complaint):
    assert_refused(run("entropy", words), complaint)
