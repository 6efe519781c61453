"""Placements and their bounds on trees and on real allocations, beside Scotch and KaHIP."""
import os
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from mapping import avakas, nearest_neighbours, shuffled
from measuring import Figure, execute, topocast

SAMPLES = os.environ.get("TOPOCAST_SAMPLES")
KAHIP = shutil.which(os.environ.get("KAHIP") or "global_multisection")
SIDES = {32: "16x8x8", 64: "16x16x8", 128: "16x16x16", 256: "32x16x16"}  # by hosts
PER_HOST = 32


def leonardo(hosts: str) -> str:
    return f"--network {SAMPLES}/slurm-topology-conf/leonardo.conf --nodes {hosts}"


def allocation(hosts: int) -> str:
    return leonardo(f"{SAMPLES}/allocation/leonardo-{hosts}.hosts")


def gap(name: str, job: str, most: float) -> Figure:
    run = topocast(f"map {job}")
    (row,) = run.rows
    return Figure(name, row["gap"], most=most,
                  remark=f"{row['routed']:g} over {row['bound']:.4g}, in {run.seconds:.1f} s")


def gaps() -> Iterator[Figure]:
    """best over its bound on real allocations. It needs SAMPLES=FOLDER"""
    if not SAMPLES:
        return
    for family in ("torus", "mesh", "periodic-stencil", "stencil"):
        for hosts, sides in SIDES.items():
            yield gap(f"{family}:{sides} on {hosts} hosts of Leonardo",
                      f"--pattern {family}:{sides} {allocation(hosts)} --ranks-per-host 32", 2)
    yield gap("3elt on Avakas", avakas(SAMPLES), 3)
    fabric = topocast(f"topo --hosts {SAMPLES}/slurm-topology-conf/leonardo.conf").rows
    scattered = ",".join(row["host"] for row in random.Random(1).sample(fabric, 512))
    run = topocast(f"map --pattern periodic-stencil:64x32x32 {leonardo(scattered)} "
                   "--ranks-per-host 128")
    yield Figure("65,536 ranks on 512 hosts of Leonardo, seconds", run.seconds, most=30,
                 remark=f"gap {run.rows[0]['gap']:.2f}")
    yield Figure("the same, MB", run.megabytes, most=1000)


def write_metis(edges: list[tuple[int, int]], path: Path) -> None:
    peers: dict[int, set[int]] = defaultdict(set)
    for a, b in edges:
        peers[a].add(b + 1)
        peers[b].add(a + 1)
    path.write_text(f"{len(peers)} {sum(map(len, peers.values())) // 2}\n" + "".join(
        " ".join(map(str, sorted(peers[rank]))) + "\n" for rank in range(len(peers))))


@dataclass
class Result:
    routed: float
    seconds: float


def kahip(graph: Path, network: str, hierarchy: str) -> Result:
    """Its blocks go to the hosts in the order of the network's switches."""
    blocks, placement = graph.with_suffix(".blocks"), graph.with_suffix(".placement")
    distances = ":".join(str(10 ** level) for level in range(1, hierarchy.count(":") + 2))
    run = execute([str(KAHIP), str(graph), "--preconfiguration=strong", "--imbalance=0",
                   f"--hierarchy_parameter_string={hierarchy}", f"--output_filename={blocks}",
                   f"--distance_parameter_string={distances}"])
    job = f"map --pattern {graph} {network} --ranks-per-host {PER_HOST}"
    topocast(f"{job} --mapper block --save-placement {placement}")
    hosts = [line.split()[1] for line in placement.read_text().splitlines()
             if not line.startswith("#")][::PER_HOST]
    placement.write_text("".join(f"{rank} {hosts[int(block)]}\n"
                                 for rank, block in enumerate(blocks.read_text().split())))
    return Result(topocast(f"{job} --mapper {placement}").rows[0]["routed"], run.seconds)


def race(graph: Path, network: str, hierarchies: list[str]) -> tuple[Result, Result, str]:
    """Ours, the best peer's, and the peers' figures in words."""
    job = f"map --pattern {graph} {network} --ranks-per-host {PER_HOST}"
    ours, scotch = (Result(run.rows[0]["routed"], run.seconds)
                    for run in (topocast(job), topocast(f"{job} --mapper scotch")))
    theirs = min((kahip(graph, network, hierarchy) for hierarchy in hierarchies),
                 key=lambda result: result.routed)
    return (ours, min(scotch, theirs, key=lambda result: result.routed),
            f"{ours.routed:g}; KaHIP {theirs.routed:g}, Scotch {scotch.routed:g}")


def peers() -> Iterator[Figure]:
    """best over the better of Scotch and KaHIP on trees. It needs KAHIP=global_multisection"""
    if not KAHIP:
        return
    random.seed(1)
    tree = "--network leafspine:8x8x1"
    cases = [("shuffled 27-point stencil", shuffled("periodic-stencil:16x16x8"), tree, ["8:8"]),
             ("shuffled 7-point stencil", shuffled("torus:16x16x8"), tree, ["8:8"]),
             ("8 nearest in a cube", nearest_neighbours(2048, 3, 8), tree, ["8:8"]),
             ("8 nearest in a square", nearest_neighbours(2048, 2, 8), tree, ["8:8"])]
    # KaHIP knows only even trees, so it gets the best of several.
    cases += [(f"shuffled 27-point stencil on {hosts} hosts of Leonardo",
               shuffled(f"periodic-stencil:{SIDES[hosts]}"), allocation(hosts),
               [f"{leaf}:{hosts // leaf}" for leaf in (2, 4, 16)])
              for hosts in (32, 64, 128) if SAMPLES]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, edges, network, hierarchies in cases:
            write_metis(edges, Path(folder, "pattern.metis"))
            ours, peer, words = race(Path(folder, "pattern.metis"), network, hierarchies)
            ratios.append(ours.routed / peer.routed)
            yield Figure(name, ratios[-1], most=1, remark=words)
            yield Figure("  its time over that peer's", ours.seconds / peer.seconds, most=1,
                         remark=f"{ours.seconds:.1f} s")
    yield Figure("geometric mean", geometric_mean(ratios), most=0.95)
