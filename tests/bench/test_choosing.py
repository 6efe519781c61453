"""mpi:best and auto --measure. Which algorithm wins is a matter of time, so only what must hold for
any winner is asserted, unless the times are simulated."""
import json

import pytest

from harness import ON_ONE_CORE, TOPOCAST, document, needs_namespaces, needs_simgrid, row, rows
from libraries import on_hosts

OPERATIONS = ["bcast", "reduce", "allreduce", "reduce-scatter", "allgather", "alltoall"]


@needs_namespaces
@pytest.mark.parametrize("operation", OPERATIONS)
def test_the_librarys_best_is_named_so_that_it_can_be_asked_for(operation):
    """The ranks share one core, so that they see that they are crowded."""
    def measure(algorithms):
        done = on_hosts(2, 4, {}, *ON_ONE_CORE, TOPOCAST, operation, "--algo", algorithms,
                        *"--sizes 64K --time 10ms --repetitions 3 --format json".split())
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["results"]

    ours, best = measure("ring,mpi:best" if operation != "alltoall" else "shift,mpi:best")
    assert best["valid"] and best["repetitions"] == 3 and best["chosen"].startswith("mpi")
    assert ours["vs_best"] == pytest.approx(ours["median_us"] / best["median_us"], rel=1e-3)
    assert measure(best["chosen"])[0]["valid"]


@needs_namespaces
def test_the_best_avoids_a_tree_that_loads_a_link_threefold():
    default, best = rows("emulate --network linear:8 --rate 400mbit -- bcast --sizes 1M",
                         "--algo mpi:binomial,mpi:best --repetitions 2")
    assert default["counted"] > 2.9 and best["counted"] < 2


@needs_simgrid
def test_measuring_finds_the_fastest_of_all():
    words = "simulate --network ring:8 --rate 100mbit -- bcast --sizes 512K --algo"
    measured = row(words, "auto --measure")
    everything = [each for each in rows(words, "all") if each["algo"] != "auto"]
    assert measured["median_us"] <= 1.001 * min(each["median_us"] for each in everything)
    assert measured["chosen"] in {each["algo"] for each in everything}


def test_a_sender_pays_for_each_message():
    flat, binomial = rows("plan --network leafspine:1x1024x1 --size 8 --algo flat,binomial")
    assert flat["predicted_us"] > 1023 * 0.25 > 10 * binomial["predicted_us"]


@needs_namespaces
def test_the_probe_saves_the_processors_costs_for_the_model(tmp_path):
    saved, costs = tmp_path / "network", ["overhead_us", "inside_latency_us", "copy_rate",
                                          "combine_rate"]
    fit = document("emulate --network ring:2 --ranks-per-host 2 -- probe --size 256K",
                   "--save-network", saved)["context"]["fit"]
    model = document("plan --algo ring --network", saved)["context"]["model"]
    assert all(fit[cost] > 0 for cost in costs)
    assert [model[cost] for cost in costs] == pytest.approx([fit[cost] for cost in costs], rel=0.01)


@pytest.mark.parametrize("operation, vector, factor", [
    ("bcast", 1, 1), ("allreduce", 1, 4 / 3), ("reduce-scatter", 1, 2 / 3), ("allgather", 3, 2 / 3),
    ("alltoall", 3, 2 / 3)])
def test_the_bus_bandwidth_is_that_of_nccl_tests(operation, vector, factor):
    found = row(operation, "--algo mpi --sizes 24K --repetitions 3", ranks=3)
    assert found["busbw"] == pytest.approx(factor * vector * 24576 / found["median_us"] / 1e3,
                                           rel=1e-3)
