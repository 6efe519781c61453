"""Times of topo. Ours include starting the program and reading the file; igraph's do not."""
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import igraph

from measuring import Figure, topocast


def against_igraph(name: str, graph: igraph.Graph, least: float) -> Figure:
    with tempfile.NamedTemporaryFile() as edges:
        graph.write_edgelist(edges.name)
        runs = sorted((topocast(f"topo --distances {edges.name}") for _ in range(3)),
                      key=lambda run: run.seconds)
    start = time.perf_counter()
    average = graph.average_path_length()
    theirs = time.perf_counter() - start
    nodes, ours = graph.vcount(), runs[1]
    if abs(ours.rows[0]["distance_sum"] / (nodes * (nodes - 1)) - average) > 1e-9:
        raise ValueError(f"topocast and igraph disagree on {name}")
    return Figure(name, theirs / ours.seconds, least,
                  remark=f"{ours.seconds:.2f} s against {theirs:.2f} s")


def distances() -> Iterator[Figure]:
    """all pairs, read from an edge list: times faster than igraph's average_path_length"""
    random.seed(1)
    yield against_igraph("random 4-regular, 20,000 nodes", igraph.Graph.K_Regular(20000, 4), 20)
    yield against_igraph("torus of 150 by 150", igraph.Graph.Lattice([150, 150]), 1)
    yield against_igraph("torus of 4 by 5,000", igraph.Graph.Lattice([4, 5000]), 1)


def large_networks() -> Iterator[Figure]:
    """every metric, the bisection included"""
    lines = [f"SwitchName=leaf{n} Nodes=n[{20 * n}-{20 * n + 19}]" for n in range(500)]
    lines += [f"SwitchName=pod{n} Switches=leaf[{20 * n}-{20 * n + 19}]" for n in range(25)]
    with tempfile.TemporaryDirectory() as folder:
        conf = Path(folder, "topology.conf")
        conf.write_text("\n".join([*lines, "SwitchName=root Switches=pod[0-24]"]))
        yield Figure("topology.conf of 10,000 hosts, seconds", topocast(f"topo {conf}").seconds,
                     most=1)
    for spec in ("torus:100x100x100", "torus:999x1001"):
        run = topocast(f"topo {spec}")
        yield Figure(f"{spec}, seconds", run.seconds, most=2)
        yield Figure(f"{spec}, MB", run.megabytes, most=500)
