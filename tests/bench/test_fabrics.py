"""Hashed routes in the kernel, and congest. No emulated time is asserted."""
import pytest

from harness import EXHAUSTIVE, assert_refused, document, needs_namespaces, row, rows, run


@needs_namespaces
def test_hashed_routes_are_read_back_and_differ_by_seed():
    routes = set()
    for seed in range(1, 6 if EXHAUSTIVE else 3):
        found = row(f"emulate --network leafspine:4x4x4 --routing hashed --seed {seed} -- exchange "
                    "--pattern pairs:16 --mapper identity --sizes 256K --repetitions 2 --links")
        assert found["counted"] == pytest.approx(found["routed"], rel=0.02)
        for link in found["links"]:
            assert link["counted"] == pytest.approx(link["routed"], abs=0.05)
        routes.add(tuple((link["from"], link["to"], link["routed"]) for link in found["links"]))
    assert len(routes) > 1


def test_an_impact_is_predicted_from_the_flows_that_share_a_link():
    words = ("congest --dry-run --network leafspine:2x2x1 --canary bandwidth --congestor alltoall "
             "--canary-nodes")
    across, within = row(words, "0,2"), row(words, "0,1")
    assert across["predicted_impact"] == pytest.approx(2, rel=0.02)
    assert sorted(across["shared_links"]) == [
        "leaf0 -> spine0", "leaf1 -> spine0", "spine0 -> leaf0", "spine0 -> leaf1"]
    assert (within["predicted_impact"], within["shared_links"]) == (1, [])


@needs_namespaces
def test_each_canary_is_timed_beside_each_congestor():
    canaries = ["latency", "bandwidth", "allreduce", "bcast:ring", "exchange:ring:2"]
    found = rows("emulate --network leafspine:2x3x1 --rate 1gbit -- congest --time 30ms "
                 "--congestor incast,ring:4 --canary", ",".join(canaries))
    assert [(each["canary"], each["congestor"]) for each in found] == [
        (canary, congestor) for canary in canaries for congestor in ("incast", "ring:4")]
    for each in found:
        assert each["impact"] == pytest.approx(each["loaded_us"] / each["isolated_us"])
        assert each["impact_p99"] > 0


@needs_namespaces
def test_the_limit_stops_the_congestors():
    found = document("emulate --network ring:4 -- congest --canary latency --congestor alltoall "
                     "--time 300ms --limit 1ms")
    (only,) = found["results"]
    assert only["impact"] is None and "--limit" in only["reasons"]["impact"]


@pytest.mark.parametrize("words, complaint", [
    ("--canary latancy", "latency"), ("--congestor incats", "incast"),
    ("--canary-nodes 0", "at least 2 hosts"), ("--canary exchange:ring:9", "9 ranks")])
def test_bad_teams_are_refused(words, complaint):
    assert_refused(run("congest --dry-run --network leafspine:2x4x1", words), complaint)


def test_the_help_warns_of_other_users():
    assert "slow other users" in run("congest --help").stdout
