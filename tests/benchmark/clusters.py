"""Timing against OSU, the probe, simulation, faults, and the preload layer."""
import json
import os
import random
import re
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import BUILD, MPIEXEC, TOPOCAST, Figure, execute, topocast

BOUND = "-n 2 -bind-to core"


def against_osu() -> Iterator[Figure]:
    """mpi with --sync osu over osu_bcast, on 2 bound ranks: the medians of 9 runs each, in turns"""
    program = os.environ.get("OSU_BCAST")
    if not program:
        print("  not measured: give OSU_BCAST=PATH, built with the same MPI")
        return
    for size in (4 << 10, 1 << 20):
        ours, theirs = [], []
        for _ in range(9):
            log = execute([MPIEXEC, *BOUND.split(), program, "-m", f"{size}:{size}"]).output
            theirs.append(float(re.findall(rf"^{size}\s+(\S+)", log, re.M)[0]))
            ours.append(topocast(f"bcast --algo mpi --sync osu --sizes {size}",
                                 BOUND).rows[0]["rank_mean_us"])
        mine, other = statistics.median(ours), statistics.median(theirs)
        yield Figure(f"{size} bytes", mine / other, 0.9, 1.1, f"{mine:.2f} us against {other:.2f}")


def probe() -> Iterator[Figure]:
    """emulated 4 leaves of 4 hosts with shuffled names and one link at half rate; one switch"""
    names = [f"n{number}" for number in range(16)]
    random.shuffle(names)
    lines = ["topocast-network 1", *(f"uplink leaf{leaf} 1 spine" for leaf in range(4)),
             *(f"host leaf{i // 4} {0.5 if i == 5 else 1} {name}" for i, name in enumerate(names))]
    with tempfile.NamedTemporaryFile("w") as hidden:
        print("\n".join(lines), file=hidden, flush=True)
        run = topocast(f"emulate --network {hidden.name} -- probe")
    groups = {frozenset(row["host"] for row in run.rows if row["group"] == label)
              for label in {row["group"] for row in run.rows}}
    recovered = sum(frozenset(names[i:i + 4]) in groups for i in range(0, 16, 4))
    yield Figure("groups recovered", recovered, 4, remark=f"{run.seconds:.0f} s")
    yield Figure("fitted rate over the links'",
                 json.loads(run.output)["context"]["fit"]["link_rate"] / 100e6, 0.9, 1.1)
    slow = {row["host"]: row["relative"] for row in run.rows if row["verdict"] != "ok"}
    yield Figure("the slowed host's share of the rate", slow.pop(names[5], 1), 0.4, 0.6)
    yield Figure("other hosts called slow", len(slow), most=0)
    flat = topocast("emulate --network leafspine:1x16x1 -- probe").rows
    yield Figure("groups on one switch", len({row["group"] for row in flat} - {None}), most=0)


def simulation() -> Iterator[Figure]:
    """under SimGrid"""
    (row,) = topocast("simulate --network ring:16 -- exchange --pattern torus:4x4 --sizes 1M").rows
    yield Figure("timed of torus:4x4 on ring:16", row["timed"], 0.98 * 6, 1.02 * 6)
    run = topocast("simulate --network torus:32x32 -- bcast --algo all --sizes 64K")
    yield Figure("all broadcasts of 64K on 1,024 ranks, seconds", run.seconds, most=60,
                 remark=f"{len(run.rows)} within --budget")


def faults() -> Iterator[Figure]:
    """every single host of torus:32x32, for one tree"""
    yield Figure("seconds", topocast("faults torus:32x32 --tree entropy").seconds, most=10)


def preload() -> Iterator[Figure]:
    """an unmodified MPI_Bcast of 4 MiB on emulated ring:16, tuned from a run of bcast"""
    emulate = [TOPOCAST, "emulate", "--network", "ring:16", "--"]
    program = [str(BUILD / "apps/broadcasts"), str(4 << 20), "5"]
    with tempfile.TemporaryDirectory() as folder:
        rows, rules = Path(folder, "bcast.json"), Path(folder, "rules")
        execute([*emulate, "bcast", "--algo", "auto,mpi", "--sizes", "4M", "-o", str(rows)])
        execute([TOPOCAST, "tune", str(rows), "-o", str(rules)])
        plain = float(execute([*emulate, *program]).output)
        tuned = float(execute(["env", f"LD_PRELOAD={BUILD}/libtopocast-preload.so",
                               f"TOPOCAST_TUNING={rules}", *emulate, *program]).output)
    yield Figure("times as fast", plain / tuned, 3, remark=f"{tuned:.3f} s against {plain:.3f} s")
