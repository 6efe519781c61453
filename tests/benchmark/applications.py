"""The profiler's cost, and its advice followed, on programs that are not part of the project."""
import json
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from measuring import BUILD, MPIEXEC, TOPOCAST, Figure, execute


def overhead() -> Iterator[Figure]:
    """what the profiler adds to a call, on bound ranks. LULESH=PATH adds that program"""
    with tempfile.TemporaryDirectory() as folder:
        def both(ranks: int, *program: str) -> list[str]:
            launcher = [MPIEXEC, "-bind-to", "core", "-n", str(ranks)]
            profiled = [*launcher, TOPOCAST, "profile", "-o", f"{folder}/run.json", "--"]
            return [execute([*start, *program]).output for start in (launcher, profiled)]

        for ranks in (1, 2):
            runs = [[output.split() for output in both(ranks, f"{BUILD}/apps/traffic", "overhead")]
                    for _ in range(5)]
            for column, call in enumerate(("MPI_Sendrecv", "MPI_Allreduce")):
                plain, profiled = (median(float(run[side][column]) for run in runs)
                                   for side in (0, 1))
                yield Figure(f"{call} on {ranks}, ns added", profiled - plain, most=100,
                             remark=f"to {plain:.0f}")
        if lulesh := os.environ.get("LULESH"):
            times = [[float(re.findall(r"\(\s*(\S+) overall", output)[0])
                      for output in both(1, lulesh, "-s", "20", "-i", "200")] for _ in range(9)]
            yield Figure("LULESH on 1 rank, over its time alone",
                         median(profiled / plain for plain, profiled in times), most=1.02)


def follow(name: str, cluster: list[str], program: list[str], folder: str) -> Iterator[Figure]:
    def profile(outer: list[str], inner: list[str], stem: str) -> list[dict[str, Any]]:
        contexts = []
        for _ in range(3):
            execute([TOPOCAST, "emulate", *cluster, *outer, "--", "profile", *inner,
                     "-o", f"{folder}/{stem}.json", "--", *program])
            contexts.append(json.loads(Path(folder, f"{stem}.json").read_text())["context"])
        return contexts

    before = profile([], [], name)
    yield Figure(f"{name}: share of the counted bytes explained", before[-1]["explained"], 0.9, 1.1)
    advice = next((each for each in before[-1]["advice"] if each["file"]), None)
    if advice:
        is_placed = advice["kind"] == "placement"
        after = profile(["--placement", advice["file"]] * is_placed,
                        ["--tuning", advice["file"]] * (not is_placed), "after")
        old, new = (median(run["wall_seconds"] for run in runs) for runs in (before, after))
        yield Figure(f"{name}: times faster by the {advice['kind']}", old / new, least=1,
                     remark=f"from {old:.2f} s to {new:.2f} s")
        yield Figure(f"{name}: predicted over measured saving",
                     advice["seconds_saved"] / (old - new), 0.7, 1.3,
                     f"{advice['seconds_saved']:.2f} s")


def advice() -> Iterator[Figure]:
    """emulated. PROGRAMS=FILE has lines of NAME, emulate's flags, -- and a command"""
    listing = os.environ.get("PROGRAMS")
    with tempfile.TemporaryDirectory() as folder:
        for name, *words in map(shlex.split, Path(listing).read_text().splitlines()
                                if listing else []):
            split = words.index("--")
            yield from follow(name, words[:split], words[split + 1:], folder)
