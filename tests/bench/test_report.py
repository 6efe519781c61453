"""The report, in a real browser."""
import json
import random
import re
import shutil
import time
from xml.etree import ElementTree

import pytest

from browsing import (assert_links_tell_their_loads, find, needs_chromium, open_browser, plotted,
                      point_at, press, save, visit, webdriver)
from harness import BUILD, FIXTURES, ROOT, needs_namespaces, needs_simgrid, run
from libraries import write_results

pytestmark = [needs_simgrid, needs_chromium]
HOSTILE = ["<script>alert(1)</script>", "=1+1", "a&b\"'<!--"]


@pytest.fixture(scope="module")
def browser():
    with open_browser() as driver:
        yield driver


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    path = tmp_path_factory.mktemp("ring") / "bcast.json"
    return path, save(path, "simulate --network ring:16 -- bcast --algo binomial,two-way-ring,mpi",
                      "--sizes 4K,64K,1M --repetitions 6 --samples")


def test_the_plotted_values_and_the_words_are_the_jsons(browser, ring):
    path, found = ring
    visit(browser, path)
    for algo in ("binomial", "two-way-ring", "mpi"):
        own = [result for result in found["results"] if result["algo"] == algo]
        series = f'[data-series="{algo}"]'
        assert plotted(browser, "Time", series) == [each["median_us"] for each in own]
        assert plotted(browser, "Bandwidth", series) == [e["size"] / e["median_us"] for e in own]
        assert plotted(browser, "Spread", series) == [own[-1]["median_us"]]
        assert plotted(browser, "Congestion", series) == [
            own[-1][key] for key in ("bound", "routed", "timed") if own[-1][key] is not None]
    assert plotted(browser, "Time", '[data-series="limit"]')[-1] == own[-1]["limit_us"]

    # A mark's height is the logarithm of its value.
    heights = [float(re.match(r"M\S+ ([\d.]+)", mark.get_attribute("d"))[1])
               for mark in find(browser, "Time", '[data-series="limit"] [data-value]')]
    assert heights[0] - heights[1] == pytest.approx(heights[1] - heights[2]) != 0
    winner = found["results"][-2]
    words = browser.find_element("class name", "findings").text
    for fragment in ("two-way-ring is fastest", f"{1 / winner['vs_mpi']:.3g} times as fast as "
                     "MPI_Bcast", f"{winner['median_us'] / winner['limit_us']:.3g} times the limit",
                     winner["busiest_link"]):
        assert fragment in words


def test_the_words_give_the_gain_over_the_tuned_library_too(browser, tmp_path):
    visit(browser, write_results(tmp_path / "alltoall.json", 8, {
        4096: {"mpi": 300, "mpi:best": 150, "levelled": 100}}, "alltoall"))
    assert ("levelled is fastest. It is 3 times as fast as MPI_Alltoall, and is 1.5 times as fast "
            "as the library at its best.") in browser.find_element("class name", "findings").text


def test_the_player_steps_and_a_link_names_its_users(browser, ring):
    visit(browser, ring[0])
    browser.execute_script("const s = arguments[0]; s.selectedIndex = 0; "
                           "s.dispatchEvent(new Event('change'))",
                           find(browser, "Load", "select")[0])
    assert max(plotted(browser, "Load")) == 4 and len(find(browser, "Load", ".cut")) == 2 + 1
    for step in range(1, 5):
        press(browser, "Load", "Next")
        assert find(browser, "Load", ".round")[0].text == f"Round {step} of 4"
        assert len(find(browser, "Load", ".informed")) == 2 ** step
        assert len(find(browser, "Load", ".arrow")) == 8
    press(browser, "Load", "Next")
    assert [len(find(browser, "Load", f'[display="inline"] {mark}'))
            for mark in ('[data-root="0"]', ".way", ".rounds")] == [1, 15, 15]
    assert "To 1: load 4; ranks 0→1, 0→2, 0→4, 0→8" in point_at(
        browser, find(browser, "Load", '[data-link="0"]')[0])


def test_every_figure_is_saved_as_svg(browser, ring, tmp_path):
    visit(browser, ring[0])
    browser.execute_cdp_cmd("Page.setDownloadBehavior",
                            {"behavior": "allow", "downloadPath": str(tmp_path)})
    titles = [each.get_attribute("data-title")
              for each in browser.find_elements("tag name", "figure")]
    for title in titles:
        press(browser, title, "Save as SVG")
    deadline = time.monotonic() + 60
    while len(list(tmp_path.glob("*.svg"))) < len(titles) and time.monotonic() < deadline:
        time.sleep(0.1)
    saved = [ElementTree.parse(path).getroot() for path in tmp_path.glob("run-0-*-ring-16-*.svg")]
    assert len({root.find("{http://www.w3.org/2000/svg}title").text for root in saved}) == 5


def test_a_folder_of_every_kind_of_result(browser, tmp_path):
    for ranks in (4, 8):
        save(tmp_path / f"{ranks}.json",
             f"simulate --network ring:{ranks} -- bcast --algo ring,mpi")
    probe = save(tmp_path / "probe.json", "simulate --network leafspine:2x3x1 -- probe")
    faults = save(tmp_path / "faults.json", "faults mesh:3x3 --root 4 --tree entropy")
    for number, words in enumerate([
            "topo petersen-torus:2x2 ccc:3 clos:4 tree:4 linear:1 torus:300x300", "entropy ring:5",
            "topo ring:4 --hosts", "map --pattern torus:4x4 --network ring:16 --routing free",
            "plan --network torus:4x4 --fail 5", "faults ring:6 --fail 2",
            "bcast --dry-run --ranks 4",
            "simulate --network ring:4 -- exchange --pattern ring:4 --sizes 0,1M",
            f"compare {tmp_path}/4.json {tmp_path}/4.json"]):
        save(tmp_path / f"other{number}.json", words)
    for name in ("osu.log", "imb.log", "results-1.json"):
        shutil.copy(FIXTURES / name, tmp_path)
    visit(browser, tmp_path)
    assert len(browser.find_elements("class name", "findings")) == 17
    assert len(plotted(browser, "Scaling of bcast, simulated")) == 4
    assert sorted(plotted(browser, "Pairs")) == sorted(
        pair[3] / 1e6 for pair in probe["context"]["pairs"] * 2)
    assert plotted(browser, "Repair")[0] == faults["results"][0]["cut_off"]
    assert plotted(browser, "MPI_Bcast in", '[data-series="osu.log"]') == [1.5, 4]


def test_host_names_stay_text(browser, tmp_path):
    network = tmp_path / "net"
    network.write_text("topocast-network 1\n" + "".join(f"host s 1 {n}\n" for n in HOSTILE))
    save(tmp_path / "plan.json", "plan --algo flat --network", network, "--svg", tmp_path / "a.svg")
    save(tmp_path / "probe.json", "simulate --network", network, "-- probe")
    visit(browser, tmp_path / "plan.json", tmp_path / "probe.json")
    assert len(browser.find_elements("css selector", "main script")) == 0
    text = browser.find_element("tag name", "main").get_attribute("textContent")
    titles = [each.text for each in ElementTree.parse(tmp_path / "a.svg").iter()]
    assert all(name in text and name in titles for name in HOSTILE)
    assert "\"'=1+1\"" in run("topo --hosts --format csv", network).stdout
    exported = run("topo --export dot", network).stdout
    assert run("topo - --hosts", stdin=exported).stdout.split("\n\n")[0] == run(
        "topo --hosts", network).stdout.split("\n\n")[0].rstrip("\n") + "\n"


def test_the_report_of_ten_thousand_hosts_is_small(browser, tmp_path):
    (tmp_path / "big.conf").write_text("".join(
        f"SwitchName=l{n} Nodes=n[{20 * n}-{20 * n + 19}]\n" for n in range(500))
        + "SwitchName=top Switches=l[0-499]\n")
    save(tmp_path / "1.json", "topo", tmp_path / "big.conf")
    save(tmp_path / "2.json", "topo --hosts", tmp_path / "big.conf")
    save(tmp_path / "3.json", "plan --algo binomial,flat,ring --links --schedule --size 1K",
         "--network", tmp_path / "big.conf")
    page = visit(browser, *sorted(tmp_path.glob("*.json")))
    assert page.stat().st_size < 5e6 and len(find(browser, "Load", ".node")) < 200


def test_the_browser_knows_every_declaration_of_the_style(browser):
    for sheet in (ROOT / "bench/report/page").glob("*.css"):
        for body in re.findall(r"\{([^{}]*)\}", sheet.read_text()):
            for declaration in filter(str.strip, body.split(";")):
                assert browser.execute_script("return CSS.supports(arguments[0])", declaration)


def words_of(browser):
    return browser.find_element("class name", "findings").text


def test_each_sentence_is_true_of_ties_and_of_auto(browser, tmp_path):
    path = write_results(tmp_path / "a.json", 8, {
        8: {"mpi": 102, "auto": 100, "ring": 300}, 64: {"mpi": 100, "auto": 99, "ring": 95},
        512: {"mpi": 900, "auto": 301, "ring": 300}, 4096: {"mpi": 600, "auto": 299, "ring": 300}})
    found = json.loads(path.read_text())
    for each in found["results"]:
        each["chosen"] = None if each["algo"] != "auto" else "ring" if each["size"] > 64 else "mpi"
    path.write_text(json.dumps(found))
    visit(browser, path)
    assert words_of(browser).splitlines()[1:5] == [
        "At 8, MPI_Bcast is fastest. auto makes the same call as MPI_Bcast.",
        "At 64, ring, MPI_Bcast and auto are fastest, and cannot be told apart. auto makes the "
        "same call as MPI_Bcast.",
        "At 512, ring is fastest. It is 3 times as fast as MPI_Bcast. auto chose ring.",
        "At 4K, ring is fastest. It is 2 times as fast as MPI_Bcast. auto chose ring."]


def test_the_limit_is_not_drawn_where_it_does_not_apply(browser):
    recorded = ROOT / "docs/lab/recorded/3-broadcast.json"
    sizes = {each["size"] for each in json.loads(recorded.read_text())["results"]}
    visit(browser, recorded)
    assert len(plotted(browser, "Time", '[data-series="limit"]')) == sum(
        size >= 256 << 10 for size in sizes) < len(sizes)
    assert "does not apply" in find(browser, "Time", "figcaption")[0].text


def test_a_placement_shows_its_ranks_and_all_its_busiest_links(browser, tmp_path):
    save(tmp_path / "a.json", "map --pattern ring:4 --network linear:4 --mapper identity",
         "--svg", tmp_path / "a.svg")
    visit(browser, tmp_path / "a.json")
    assert "6 links tie for busiest: 0 -> 1, 1 -> 0, 1 -> 2," in words_of(browser)
    assert [mark.text for mark in find(browser, "Load", ".ranks")] == list("0123")
    assert [step.text for step in find(browser, "Load", ".step")] == list("012")
    assert re.findall(r'class="step".*?>(.*?)<', (tmp_path / "a.svg").read_text()) == list("012")
    assert point_at(browser, find(browser, "Load", '[data-node="2"] rect')[0]) == "2\nRank 2"


def test_every_uplink_of_a_crowded_fabric_tells_its_own_load(browser, tmp_path):
    found = save(tmp_path / "a.json", "map --pattern torus:18x16 --network leafspine:16x18x9",
                 "--mapper random --links")
    visit(browser, tmp_path / "a.json")
    assert assert_links_tell_their_loads(browser, found) == 144


def test_the_nearest_mark_answers_and_no_tip_stays(browser, ring):
    visit(browser, ring[0])
    for mark in find(browser, "Time", '[data-series="two-way-ring"] [data-tip]')[1:]:
        assert point_at(browser, mark) == mark.get_attribute("data-tip")
    assert point_at(browser, find(browser, "Time", "figcaption")[0]) == ""


def test_after_back_the_selectors_and_the_pictures_agree(browser, ring):
    visit(browser, ring[0])
    for select in browser.find_elements("tag name", "select"):
        select.send_keys(webdriver.Keys.HOME)
    browser.get("data:,")
    browser.back()
    assert find(browser, "Load", "select")[0].get_attribute("value") in find(
        browser, "Load", ".heading")[0].text
    size = {"4K": 4096, "1M": 1 << 20}[find(browser, "Spread", "select")[0].get_attribute("value")]
    assert plotted(browser, "Spread") == sorted(
        each["median_us"] for each in ring[1]["results"] if each["size"] == size)


def test_a_phone_shows_large_text_and_no_overflow(browser, ring, tmp_path):
    save(tmp_path / "probe.json", "simulate --network leafspine:2x3x1 -- probe --min-relative 80%")
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    try:
        visit(browser, ring[0], tmp_path / "probe.json")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
        assert min(browser.execute_script(
            "return [...document.querySelectorAll('figure text')].map(t => Math.hypot("
            "t.getScreenCTM().a, t.getScreenCTM().b) * parseFloat(getComputedStyle(t).fontSize))"
        )) > 10.9
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_an_acceptance_page_opens_with_its_verdict(browser, tmp_path):
    (tmp_path / "net").write_text("topocast-network 1\n" + "".join(
        f"host s {0.5 if host == 2 else 1} n{host}\n" for host in range(5)))
    run("simulate --network", tmp_path / "net", "-- probe --min-relative 80% -o",
        tmp_path / "a.json")
    visit(browser, tmp_path / "a.json")
    box = browser.find_element("css selector", "main > div > :first-child").text
    assert box.startswith("FAIL") and all(
        part in box for part in ("80% of its peers", "n2 -> s"))
    again = browser.find_element("css selector", ".verdict pre").text.split()
    assert run(again[1:]).stderr.endswith("1 host failed: n2\n")


def test_a_trend_names_the_run_at_which_a_figure_changed(browser, tmp_path):
    noise = random.Random(1)
    for day in range(1, 13):
        write_results(tmp_path / f"{13 - day}.json", 8, {1024: {
            "mpi": noise.gauss(100, 3), "ring": noise.gauss(50 if day < 8 else 70, 1)}},
            date=f"2026-03-{day:02}T00:00:00Z", hostlist="n[1-8]" if day < 8 else "n[2-9]")
    visit(browser, tmp_path)
    change = words_of(browser).splitlines()[1]
    assert change.startswith("At run 8 of 12 (2026-03-08") and change.endswith("in hostlist.")
    assert "ring (1K) went from" in change and "mpi" not in change
    assert len(plotted(browser, "Trend")) == 24 and len(find(browser, "Trend", ".change")) == 1


@needs_namespaces
def test_a_profile_and_a_congestion_test_have_their_parts(browser, tmp_path):
    profile, congest = tmp_path / "profile.json", tmp_path / "congest.json"
    run("emulate --network ring:4 --rate 1gbit -- profile -o", profile, "--",
        BUILD / "apps/broadcasts")
    (impact,) = save(congest, "emulate --network ring:4 -- congest --canary bandwidth",
                     "--congestor incast --time 30ms")["results"]
    visit(browser, profile, congest)
    found = json.loads(profile.read_text())
    assert plotted(browser, "Time by call", '[data-series="MPI_Bcast"]')[0] == pytest.approx(
        sum(each["seconds"] for each in found["results"] if each["call"] == "MPI_Bcast") / 4)
    assert len(plotted(browser, "Traffic")) >= len(found["context"]["traffic"]) > 0
    assert "in MB" in find(browser, "Load", ".scale")[0].text
    advice = browser.find_element("class name", "advice").text
    assert found["context"]["advice"][0]["text"] in advice
    assert plotted(browser, "Impact")[0] == impact["impact"]
