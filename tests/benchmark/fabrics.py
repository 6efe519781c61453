"""Shared fabrics, and the verdicts of probe and compare, all in the emulator."""
import json
import random
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Iterator

from measuring import TOPOCAST, Figure, topocast

FABRICS = [(2, 4, 1), (4, 4, 1), (3, 4, 2), (4, 3, 3)]


def congestion() -> Iterator[Figure]:
    """a bandwidth canary's impact over its prediction, or its impact where it shares no link"""
    for network, canaries in [("leafspine:2x4x1", "0,4"), ("leafspine:4x4x2", "0,5,10"),
                              ("torus:4x4", "0,6,9"), ("leafspine:2x4x1", "0,1")]:
        for row in topocast(f"emulate --network {network} -- congest --canary bandwidth "
                            f"--canary-nodes {canaries} --time 2s").rows:
            name = f"{network}, on {canaries}, {row['congestor']}"
            if row["shared"]:
                yield Figure(name, row["impact"] / row["predicted_impact"], 0.8, 1.2,
                             f"impact {row['impact']:.2f}")
            else:
                yield Figure(f"{name}, apart", row["impact"], most=1.15)


def background() -> Iterator[Figure]:
    """a 4 MiB broadcast on torus:4x4 beside a flow, planned without it over planned with it"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "flow").write_text("5 6\n")
        for name, flags in ("blind", ""), ("aware", f"--background {folder}/flow"):
            topocast("plan --network torus:4x4 --algo multitree --size 4M --segment 32K --schedule "
                     f"{flags} -o {folder}/{name}.json")
        blind, aware = topocast(
            f"emulate --network torus:4x4 --background {folder}/flow -- bcast --sizes 4M "
            f"--repetitions 7 --algo {folder}/blind.json,{folder}/aware.json").rows
    yield Figure("time", blind["median_us"] / aware["median_us"], least=1.1)


def failing_links(words: str) -> list[set[str]]:
    """The ends of each link that probe names. A failure that names none gives one empty set."""
    done = subprocess.run(["timeout", "300", TOPOCAST, *words.split(), "--", "probe",
                           "--min-relative", "80%", "--format", "json"],
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)
    named = [set(link.split(" -> ")) for finding in json.loads(done.stdout)["context"]["slow_links"]
             if finding["verdict"] == "failed" for link in finding["links"]]
    return named or [set()] * done.returncode


def acceptance() -> Iterator[Figure]:
    """probe on 20 fabrics with one link at half rate, and on 20 sound ones"""
    named = alarms = 0
    for seed in range(20):
        draw = random.Random(seed)
        leaves, hosts, spines = draw.choice(FABRICS)
        leaf = draw.randrange(leaves)
        other = (f"spine{draw.randrange(spines)}" if seed % 2
                 else str(leaf * hosts + draw.randrange(hosts)))
        fabric = f"emulate --network leafspine:{leaves}x{hosts}x{spines} --seed {seed}"
        named += {f"leaf{leaf}", other} in failing_links(f"{fabric} --slow leaf{leaf}:{other}")
        alarms += bool(failing_links(fabric))
    yield Figure("failed, and named the link", named, least=19)
    yield Figure("sound, and failed", alarms, most=1)


def launch(folder: Path, count: int, words: str, launcher: str = "") -> list[str]:
    folder.mkdir()
    paths = [f"{folder}/{number}.json" for number in range(count)]
    for path in paths:
        topocast(f"{words} -o {path}", launcher)
    return paths


def failing_share(a: list[str], b: list[str]) -> float:
    """Of 200 comparisons, each between five launches of `a` and five other ones of `b`."""
    draw = random.Random(1)
    failures = 0
    for _ in range(200):
        before = draw.sample(a, 5)
        after = draw.sample([path for path in b if path not in before], 5)
        failures += subprocess.run([TOPOCAST, "compare", "--fail-on-regression", *before, "vs",
                                    *after], capture_output=True).returncode != 0
    return failures / 200


def gate() -> Iterator[Figure]:
    """the share of comparisons that fail, drawn from 20 launches of each set-up"""
    rows = "bcast --algo binomial,mpi --repetitions 10 --sizes"
    emulated = "emulate --network ring:4 --rate {}mbit -- " + rows + " 8,256K"
    with tempfile.TemporaryDirectory() as name:
        for state, spinners in ("idle", 0), ("busy", 2):
            folder = Path(name, state)
            folder.mkdir()
            with ExitStack() as stack:
                for _ in range(spinners):
                    spinner = stack.enter_context(subprocess.Popen(
                        ["timeout", "600", "sh", "-c", "while :; do :; done"]))
                    stack.callback(spinner.terminate)
                local = launch(folder / "local", 20, f"{rows} 8:1M", "-n 2")
                sound = launch(folder / "sound", 20, emulated.format(100))
                slower = launch(folder / "slower", 10, emulated.format(85))
            yield Figure(f"{state}, local, identical", failing_share(local, local), most=.05)
            yield Figure(f"{state}, emulated, identical", failing_share(sound, sound), most=.05)
            yield Figure(f"{state}, emulated, 15% slower", failing_share(sound, slower), least=.9)
