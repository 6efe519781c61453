"""make benchmark [ONLY="GROUP ..."]: every speed and memory figure, beside its target.

Run it on an idle machine. The exit status is 1 if a target is missed.
"""
import sys

import allocations
import applications
import clusters
import collectives
import course
import fabrics
import mapping
import networks
import planning
import race

GROUPS = {
    "exchange": collectives.exchange,
    "broadcast": race.broadcast,
    "allreduce": race.allreduce,
    "reduce-scatter": race.reduce_scatter,
    "allgather": race.allgather,
    "alltoall": race.alltoall,
    "links": planning.links,
    "simulated": planning.simulated,
    "model": collectives.cost_model,
    "executor": collectives.executor,
    "scale": planning.scale,
    "distances": networks.distances,
    "networks": networks.large_networks,
    "grids": mapping.grids,
    "irregular": mapping.irregular,
    "gaps": allocations.gaps,
    "peers": allocations.peers,
    "mapping-scale": mapping.scale,
    "gain": mapping.gain,
    "osu": clusters.against_osu,
    "probe": clusters.probe,
    "simulate": clusters.simulation,
    "faults": clusters.faults,
    "preload": clusters.preload,
    "overhead": applications.overhead,
    "advice": applications.advice,
    "congest": fabrics.congestion,
    "background": fabrics.background,
    "acceptance": fabrics.acceptance,
    "gate": fabrics.gate,
    "lab": course.answers,
}


def main(names: list[str]) -> int:
    if not set(names) <= set(GROUPS):
        print(f"the groups are: {' '.join(GROUPS)}", file=sys.stderr)
        return 2
    missed = 0
    for name in names or GROUPS:
        print(f"\n{name}: {GROUPS[name].__doc__}")
        for figure in GROUPS[name]():
            print(" ", figure, flush=True)
            missed += figure.missed
    print(f"\n{missed} targets missed")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
