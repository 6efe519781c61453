"""Plans: how near the bounds they come, how true their times are, and what they cost at scale."""
import os
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import igraph

from measuring import BUILD, Figure, execute, topocast

OF_BLOCKS = ["allreduce", "reduce-scatter", "allgather", "alltoall"]
LARGE = ["leafspine:25x20x4", "torus:5x10x10"]


def over_bound(name: str, network: str, hosts: int, most: float) -> Iterator[Figure]:
    """auto's choice; where nominal costs leave that to the library, the fastest plan of ours"""
    for operation in OF_BLOCKS:
        size = (256 << 10) * (1 if operation in ("allgather", "alltoall") else hosts)
        words = (f"plan --operation {operation} --network {network} --size {size} "
                 "--link-rate 100mbit --latency 100us")
        (best,) = topocast(f"{words} --algo auto").rows
        if best["routed"] is None:
            best = min(topocast(words).rows, key=lambda row: float(row["predicted_us"] or "inf"))
        yield Figure(f"{name}, {operation}", best["routed"] / best["bound"], most=most,
                     remark=best["chosen"] or best["algo"])


def links() -> Iterator[Figure]:
    """computed, 256K for each rank: the busiest link of the fastest plan, over the bound"""
    for network, hosts in (("ring:16", 16), ("torus:4x4", 16), ("mesh:3x4", 12),
                           ("leafspine:4x4x1", 16)):
        yield from over_bound(network, network, hosts, 1.05)
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "regular")
        for degree in (3, 4, 6):
            igraph.Graph.K_Regular(64, degree).write_edgelist(str(path))
            yield from over_bound(f"random {degree}-regular, 64 hosts", str(path), 64, 1.15)
    if samples := os.environ.get("TOPOCAST_SAMPLES"):
        yield from over_bound("236 hosts of Avakas",
                              f"{samples}/ibnetdiscover-p/avakas.txt --nodes node[001-236] "
                              f"--routes {samples}/ib-lft/avakas.ibroute.txt", 236, 1.15)


def simulated() -> Iterator[Figure]:
    """simulated over planned time, the least and the most of all our broadcasts from 1K to 4M"""
    for cluster in ("ring:16", "torus:4x4", "leafspine:4x4x1", "ring:8 --ranks-per-host 4",
                    "leafspine:2x4x1 --ranks-per-host 4"):
        ours = ",".join(row["algo"] for row in topocast(f"plan --network {cluster}").rows)
        rows = topocast(f"simulate --network {cluster} --rate 100mbit -- bcast --algo {ours} "
                        "--sizes 1K,4K,16K,64K,256K,1M,4M").rows
        ratios = {f"{row['algo']} at {row['size']} B": row["median_us"] / row["predicted_us"]
                  for row in rows}
        within = sum(0.9 <= ratio <= 1.1 for ratio in ratios.values())
        for pick in (min, max):
            name = pick(ratios, key=ratios.__getitem__)
            yield Figure(cluster, ratios[name], 0.9, 1.1,
                         f"{name}; {within} of {len(rows)} rows are within")


def rank_part(network: str, operation: str, algorithm: str) -> tuple[float, float, str]:
    """Its MB, its seconds, and the algorithm that ran."""
    run = execute([str(BUILD / "rank-part"), network, "128", operation, algorithm])
    name, seconds = run.output.split()
    return run.megabytes, float(seconds), name


def scale() -> Iterator[Figure]:
    """planning for large machines; a part is one rank's of 64 MiB, on 500 hosts of 128 ranks"""
    run = topocast("plan --algo binomial --network torus:100x100x100")
    yield Figure("binomial on a million hosts, seconds", run.seconds, most=5)
    yield Figure("binomial on a million hosts, MB", run.megabytes, most=1000)
    run = topocast("plan --algo auto --network leafspine:8x8x4 --ranks-per-host 64 --size 64M")
    yield Figure("auto on 4,096 ranks, seconds", run.seconds, remark=f"{run.megabytes:.0f} MB")
    names = [row["algo"] for row in topocast("plan --network ring:4").rows]
    for network in LARGE:
        peak, _, name = max(rank_part(network, "bcast", name) for name in names)
        yield Figure(f"{network}, the largest part of any broadcast, MB", peak, most=50,
                     remark=name)
        for operation in ("bcast", *OF_BLOCKS):
            peak, seconds, name = rank_part(network, operation, "auto")
            yield Figure(f"{network}, {operation}, auto and its part, seconds", seconds,
                         most=1 if operation == "bcast" else 2, remark=name)
            yield Figure(f"{network}, {operation}, auto and its part, MB", peak, most=100)
