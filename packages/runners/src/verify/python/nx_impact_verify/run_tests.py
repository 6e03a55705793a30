"""Runs test files under pytest, and reports how each ends."""

import importlib.util
import os
from typing import Any

from . import encode, guard
from .channel import report
from .recorder import Recorder


class Plugin:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.failures: list = []

    def pytest_collectstart(self, collector: Any) -> None:
        self.recorder.test = str(collector.path)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            _tested(self.recorder.test, ["the file"])

    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> None:
        self.recorder.test = str(item.path)
        self.ends_file = nextitem is None or nextitem.path != item.path

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.failures.append(report.nodeid)

    def pytest_runtest_logfinish(self) -> None:
        if self.ends_file:
            _tested(self.recorder.test, self.failures)
            self.failures = []


def _tested(test: str, failures: list) -> None:
    report("tested", test=test, failures=failures)


def run(root: str, tests: list) -> None:
    import pytest

    encode.root = root + os.sep
    recorder = Recorder()
    guard.on_stop = lambda attempt: report("stopped", test=recorder.test or "")
    # These plugins would start processes and write reports.
    switches = {"xdist": "-n0", "pytest_cov": "--no-cov"}
    off = [switch for plugin, switch in switches.items() if importlib.util.find_spec(plugin)]
    files = [os.path.join(root, test) for test in tests]
    pytest.main(
        [*files, "-q", "--maxfail=0", "--continue-on-collection-errors", *off], plugins=[Plugin(recorder)]
    )
    report("done")
