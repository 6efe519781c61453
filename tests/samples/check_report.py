"""make test-samples: the report of a real fabric, in a real browser."""
import os
from pathlib import Path

from browsing import assert_links_tell_their_loads, needs_chromium, open_browser, save, visit

SAMPLES = Path(os.environ["TOPOCAST_SAMPLES"])


@needs_chromium
def test_every_uplink_of_avakas_tells_its_own_load(tmp_path):
    found = save(tmp_path / "a.json", "map --pattern torus:16x14 --ranks 224 --mapper random",
                 "--links --nodes node[001-236] --network", SAMPLES / "ibnetdiscover-p/avakas.txt",
                 "--routes", SAMPLES / "ib-lft/avakas.ibroute.txt")
    with open_browser() as browser:
        visit(browser, tmp_path / "a.json")
        assert assert_links_tell_their_loads(browser, found) == 144
