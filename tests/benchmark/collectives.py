"""Times of collectives. The emulated ones are on 16 hosts at 100 Mbit/s."""
from collections.abc import Iterator
from statistics import median

from measuring import BUILD, Figure, Row, execute, topocast

TARGETS = {"ring:16": 0.70, "torus:4x4": 0.45, "leafspine:4x4x1": 1.20}


def link_times(row: Row) -> float:
    return float(row["median_us"] / (row["size"] * 8 / 100))


def exchange() -> Iterator[Figure]:
    """emulated congestion at 1 MiB"""
    for network, routed in (("ring:16", 6), ("leafspine:4x4x1", 8)):
        (row,) = topocast(f"emulate --network {network} -- exchange --pattern torus:4x4 "
                          "--sizes 1M").rows
        yield Figure(f"torus:4x4 on {network}, counted", row["counted"],
                     routed * .98, routed * 1.02)
        yield Figure(f"torus:4x4 on {network}, timed", row["timed"], routed * .85, routed * 1.15)
    (row,) = topocast("emulate --network ring:16 -- bcast --algo binomial --sizes 1M").rows
    yield Figure("binomial on ring:16, timed", row["timed"], most=4 * 1.15)


def broadcast() -> Iterator[Figure]:
    """emulated, 4 MiB, in units of size / link rate"""
    for network, target in TARGETS.items():
        auto, mpi = topocast(f"emulate --network {network} -- bcast --algo auto,mpi "
                             "--sizes 4M").rows
        yield Figure(f"{network}, MPI_Bcast", link_times(mpi))
        yield Figure(f"{network}, auto", link_times(auto), most=target,
                     remark=f"{auto['chosen']}, {1 / auto['vs_mpi']:.1f} times faster")


def auto_against_mpi() -> Iterator[Figure]:
    """emulated, auto's time over MPI_Bcast's, at its worst from 8 B to 4 MiB"""
    for network in TARGETS:
        rows = topocast(f"emulate --network {network} -- bcast --algo auto,mpi --sizes 8:4M "
                        "--time 500ms").rows[::2]
        # Where auto chose mpi both rows ran the same call, so their difference is the noise.
        noise = max(abs(row["vs_mpi"] - 1) for row in rows if row["chosen"] == "mpi")
        worst = max((row for row in rows if row["chosen"] != "mpi"),
                    key=lambda row: float(row["vs_mpi"]))
        yield Figure(f"{network}, where it chose mpi: largest difference", noise)
        yield Figure(f"{network}, where it chose ours", worst["vs_mpi"], most=1.05,
                     remark=f"at {worst['size']} B")


def cost_model() -> Iterator[Figure]:
    """emulated, predicted over measured time, the furthest from 1 of all our broadcasts"""
    for network in TARGETS:
        ours = ",".join(row["algo"] for row in topocast(f"plan --network {network}").rows)
        for size, repetitions in (("1M", 7), ("4M", 3)):
            rows = topocast(f"emulate --network {network} -- bcast --algo {ours} --sizes {size} "
                            f"--repetitions {repetitions}").rows
            ratio, name = max(((row["predicted_us"] / row["median_us"], row["algo"])
                               for row in rows), key=lambda pair: abs(float(pair[0]) - 1))
            yield Figure(f"{network}, {size}", ratio, 0.85, 1.15, name)


def executor() -> Iterator[Figure]:
    """hardware, 2 bound ranks in shared memory: binomial over MPI_Bcast, median of 5 launches"""
    runs = [topocast("bcast --algo binomial,mpi --sizes 8,1M --repetitions 2000",
                     "-n 2 -bind-to core").rows for _ in range(5)]
    yield Figure("8 B", median(rows[0]["vs_mpi"] for rows in runs), most=1.10)
    yield Figure("1 MiB", median(rows[2]["vs_mpi"] for rows in runs), most=1.03)


def scale() -> Iterator[Figure]:
    """planning for large machines"""
    run = topocast("plan --algo binomial --network torus:100x100x100")
    yield Figure("binomial on a million hosts, seconds", run.seconds, most=5)
    yield Figure("binomial on a million hosts, MB", run.megabytes, most=1000)
    names = [row["algo"] for row in topocast("plan --network ring:4").rows]
    for network in ("leafspine:25x20x4", "torus:5x10x10"):
        peak, name = max((execute([str(BUILD / "rank-part"), network, "128", name]).megabytes, name)
                         for name in names)
        yield Figure(f"a rank's part of 64 MiB, 128 ranks a host of {network}, MB", peak, most=50,
                     remark=name)
