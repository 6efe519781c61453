"""Opens reports in Chromium, and points and types as a user would."""
import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from harness import run

webdriver = pytest.importorskip("selenium.webdriver")
needs_chromium = pytest.mark.skipif(
    not shutil.which("chromium") or not shutil.which("chromedriver"), reason="no Chromium")
PAGES = tempfile.TemporaryDirectory()


def open_browser():
    from selenium.webdriver.chrome.service import Service
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND",
                 "window-size=1100,1400", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def save(path, *words):
    done = run(*words, "-o", path)
    assert done.returncode == 0, done.stderr
    return json.loads(path.read_text()) if path.suffix == ".json" else None


def visit(browser, *results):
    """Opens the report of these, which must log nothing and ask for nothing."""
    page = Path(PAGES.name, f"{time.monotonic_ns()}.html")
    save(page, "report", *results)
    browser.get_log("performance")
    browser.get(page.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    assert {event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"} - {"data:,"} == {page.as_uri()}
    assert browser.get_log("browser") == []
    return page


def find(browser, title, selector):
    return browser.find_elements("css selector", f'figure[data-title^="{title}"] {selector}')


def plotted(browser, title, selector=""):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => Number(e.dataset.value))",
        f'figure[data-title^="{title}"] {selector} [data-value]')


def press(browser, title, text):
    next(button for button in find(browser, title, "button") if button.text == text).click()


def move_to(browser, x, y):
    browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
    return browser.execute_script("return document.getElementById('tip').textContent")


def bring_into_view(browser, element):
    browser.execute_async_script("arguments[0].scrollIntoView({block: 'center'});"
                                 "requestAnimationFrame(() => setTimeout(arguments[1]))", element)


def point_at(browser, element):
    """Returns the tip at its middle."""
    bring_into_view(browser, element)
    return move_to(browser, *browser.execute_script(
        "const r = arguments[0].getBoundingClientRect();"
        "return [r.x + r.width / 2, r.y + r.height / 2]", element))


def assert_links_tell_their_loads(browser, found):
    """Points at each line between switches, then walks the table. Returns how many lines."""
    drawing, loads = found["context"]["drawings"][0], {}
    for link in found["results"][0]["links"]:
        loads.setdefault((link["from"], link["to"]), []).append(link["routed"])
    bring_into_view(browser, find(browser, "Load", "svg")[0])
    points = dict(browser.execute_script(
        "return [...document.querySelectorAll('figure .link')].map(p => [Number(p.dataset.link),"
        "[0.37, 0.71, 0.23].map(t => DOMPoint.fromPoint(p.getPointAtLength(t * p.getTotalLength()))"
        ".matrixTransform(p.getScreenCTM())).map(at => [at.x, at.y])])"))
    uplinks = {line: [drawing["nodes"][end]["name"] for end in link[:2]]
               for line, link in enumerate(drawing["links"])
               if all(drawing["nodes"][end]["kind"] == "switch" for end in link[:2])}
    for line, (a, b) in uplinks.items():
        tips = (move_to(browser, *point) for point in points[line])
        tip = next(tip for tip in tips if re.match(re.escape(f"{a} – {b}") + "[,\n]", tip))
        assert [float(load) for load in re.findall(r": load ([\d.]+)", tip)] == [
            max(loads.get(ends, [0])) for ends in ((a, b), (b, a))], tip

    rows = [row.split("\t") for row in browser.execute_script(
        "return [...document.querySelectorAll('.busiest tbody tr')].map(row => row.innerText)")]
    assert sorted((re.sub(r" \(cable.*", "", name), float(load)) for name, load in rows) == sorted(
        (f"{a} -> {b}", load) for (a, b), own in loads.items() for load in own if load > 0)
    keys = webdriver.Keys
    find(browser, "Load", "th button")[-1].send_keys(keys.TAB)
    for key, (name, load) in ((keys.DOWN, rows[1]), (keys.END, rows[-1])):
        browser.switch_to.active_element.send_keys(key)
        assert find(browser, "Load", ".details")[0].text.startswith(f"{name} has load {load}.")
        assert find(browser, "Load", ".halo")[0].get_attribute("d")
    find(browser, "Load", "th button")[-1].send_keys(keys.ENTER)
    assert find(browser, "Load", "tbody td")[1].text == rows[-1][1]
    return len(uplinks)
