"""Runs programs under topocast profile."""
import json

from harness import BUILD, run

TRAFFIC = BUILD / "apps/traffic"
YIELDING = {"LD_PRELOAD": BUILD / "yielding.so"}


def profiled(folder, *program, flags="", **env):
    """The finished job on 4 ranks, and its profile."""
    done = run("profile -o", folder / "run.json", flags, "--", *program, ranks=4,
               env=YIELDING | env)
    assert [path.name for path in folder.glob("run.json*")] == ["run.json"], done.stderr
    return done, json.loads((folder / "run.json").read_text())


def counts(profile):
    """{call: (calls, bytes)}"""
    totals = {}
    for row in profile["results"]:
        calls, size = totals.get(row["call"], (0, 0))
        totals[row["call"]] = (calls + row["calls"], size + row["bytes"])
    return totals


def matrix(profile):
    return {(sender, receiver): size for sender, receiver, size in profile["context"]["traffic"]}
