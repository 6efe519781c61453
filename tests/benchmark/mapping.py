"""Routed congestion of best beside Scotch's in the same run, with fixed routing."""
import os
import random
import tempfile
from collections.abc import Iterator
from itertools import product
from math import dist
from pathlib import Path
from statistics import geometric_mean

from measuring import TOPOCAST, Figure, execute, topocast

# The last two are the congestion of identity, and of Scotch 7.0.3 as a program of its own.
GRIDS = [("torus:4x4", "ring:16", 6, 6), ("torus:8x8", "ring:64", 10, 10),
         ("ring:256", "torus:16x16", 1, 2), ("torus:16x16", "mesh:16x16", 2, 9),
         ("torus:16x16", "hypercube:8", 2, 4), ("hypercube:8", "mesh:16x16", 10, 18),
         ("torus:8x8x8", "torus:32x16", 10, 10), ("torus:32x16", "torus:8x8x8", 9, 6),
         ("mesh:16x16x16", "torus:64x64", 17, 26), ("torus:64x64", "torus:16x16x16", 5, 8)]


class Contest:
    def __init__(self) -> None:
        self.ratios: list[float] = []
        self.gaps: list[float] = []
        self.slowest = 0.0

    def play(self, name: str, job: str, most: float = float("inf")) -> Figure:
        ours, (scotch,) = topocast(f"map {job}"), topocast(f"map {job} --mapper scotch").rows
        (best,) = ours.rows
        self.ratios.append(best["routed"] / scotch["routed"])
        self.gaps.append(best["gap"])
        self.slowest = max(self.slowest, ours.seconds)
        return Figure(name, best["routed"], most=min(most, scotch["routed"]),
                      remark=f"Scotch {scotch['routed']:g}, bound {best['bound']:.3g}, "
                             f"by {best['chosen']} in {ours.seconds:.1f} s")


def grids() -> Iterator[Figure]:
    """grids on grids: the congestion of best"""
    contest, published = Contest(), []
    for pattern, network, identity, scotch in GRIDS:
        figure = contest.play(f"{pattern} on {network}", f"--pattern {pattern} --network {network}",
                              min(identity, scotch))
        published.append(figure.value / scotch)
        yield figure
    yield Figure("geometric mean over Scotch in this run", geometric_mean(contest.ratios),
                 most=0.45)
    yield Figure("geometric mean over Scotch as a program", geometric_mean(published), most=0.45)
    yield Figure("geometric mean of the gap", geometric_mean(contest.gaps), most=1.30)
    yield Figure("slowest case, seconds", contest.slowest, most=10)


def stencil_ends(sides: list[int]) -> list[int]:
    number = {point: i for i, point in enumerate(product(*map(range, sides)))}
    steps = list(product((-1, 0, 1), repeat=len(sides)))
    return [number[end] for point in number for step in steps[:len(steps) // 2]
            for end in (point, tuple((x + dx) % n for x, dx, n in zip(point, step, sides)))]


def shuffled(pattern: str) -> list[tuple[int, int]]:
    family, sides = pattern.split(":")
    numbers = (stencil_ends(list(map(int, sides.split("x")))) if family == "periodic-stencil" else
               list(map(int, execute([TOPOCAST, "topo", pattern, "--export", "edgelist"])
                        .output.split())))
    labels = random.sample(range(max(numbers) + 1), max(numbers) + 1)
    return [(labels[a], labels[b]) for a, b in zip(numbers[::2], numbers[1::2])]


def nearest_neighbours(count: int, dimensions: int, nearest: int = 5) -> list[tuple[int, int]]:
    points = [[random.random() for _ in range(dimensions)] for _ in range(count)]
    return [(a, b) for a in range(count)
            for b in sorted(range(count), key=lambda b: dist(points[a], points[b]))[1:nearest + 1]]


def avakas(samples: str) -> str:
    return (f"--pattern {samples}/scotch/3elt.grf --ranks-per-host 20 "
            f"--network {samples}/ibnetdiscover-p/avakas.txt --nodes node[001-236] "
            f"--routes {samples}/ib-lft/avakas.ibroute.txt")


def irregular() -> Iterator[Figure]:
    """patterns from files: the congestion of best. SAMPLES=FOLDER adds a real mesh and fabric"""
    random.seed(1)
    cases = [(f"shuffled {pattern}", shuffled(pattern), network) for pattern, network, *_ in GRIDS]
    cases += [("5 nearest of 256 points", nearest_neighbours(256, 2), "mesh:16x16"),
              ("5 nearest of 512 points", nearest_neighbours(512, 3), "torus:8x8x8")]
    contest = Contest()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pattern")
        for name, edges, network in cases:
            path.write_text("".join(f"{a} {b}\n" for a, b in edges))
            yield contest.play(f"{name} on {network}", f"--pattern {path} --network {network}")
    if samples := os.environ.get("TOPOCAST_SAMPLES"):
        yield contest.play("3elt on 236 hosts of Avakas, 20 ranks each", avakas(samples))
    yield Figure("geometric mean over Scotch", geometric_mean(contest.ratios), most=0.80)
    yield Figure("the same, without the shuffled grids",
                 geometric_mean(contest.ratios[len(GRIDS):]))


def scale() -> Iterator[Figure]:
    """best on 65,536 ranks"""
    for pattern, network in (("mesh:256x256", "torus:32x32x64"),
                             ("periodic-stencil:64x32x32",
                              "leafspine:32x16x8 --ranks-per-host 128")):
        run = topocast(f"map --pattern {pattern} --network {network}")
        yield Figure(f"{pattern}, seconds", run.seconds, most=60)
        yield Figure(f"{pattern}, MB", run.megabytes, most=1000)


def gain() -> Iterator[Figure]:
    """emulated mesh:4x4 on leafspine:4x4x1 at 1 MiB: best's measured over its routed gain"""
    for seed in (1, 2, 3):
        before, after = topocast("emulate --network leafspine:4x4x1 -- exchange --pattern mesh:4x4 "
                                 f"--sizes 1M --mapper random,best --seed {seed}").rows
        routed, measured = (before[key] / after[key] for key in ("routed", "median_us"))
        yield Figure(f"against random with seed {seed}", measured / routed, 0.85, 1.15,
                     f"{measured:.2f} times faster")
