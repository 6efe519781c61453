"""Runs each cmocka test as a test of its own, and ends the run with one line of totals."""
import fcntl
import os
import subprocess

import pytest

from harness import BUILD, ROOT

UNIT_TESTS = BUILD / "unit-tests"


class UnitFile(pytest.File):
    def collect(self):
        listing = subprocess.run([UNIT_TESTS], capture_output=True, text=True, check=True).stdout
        names = [name for path, name in map(str.split, listing.splitlines())
                 if ROOT / path == self.path]
        assert names, "no test of this file is in the unit-test program"
        return [UnitTest.from_parent(self, name=name) for name in names]


class UnitTest(pytest.Item):
    def runtest(self):
        done = subprocess.run([UNIT_TESTS, self.name], capture_output=True, text=True,
                              errors="replace", cwd=ROOT, timeout=600)
        if done.returncode != 0:
            pytest.fail(done.stdout + done.stderr, pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.name


def pytest_collect_file(parent, file_path):
    if file_path.suffix == ".c" and file_path.name.startswith("test_"):
        return UnitFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    """Tests run side by side, but ranks that spin get the machine to themselves."""
    with open(BUILD / "tests.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if item.get_closest_marker("alone") else fcntl.LOCK_SH)
        yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"nothing may be skipped in CI: {report.longrepr}"


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (len(stats.get(outcome, []))
                                       for outcome in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
