"""Tells the watch which test file is running, and hands what it saw to the bridge, which writes the trace."""

import contextlib
import json
import os
import subprocess
from collections import defaultdict

import pytest

from nx_impact_state import State
from nx_impact_watch import COMMON, Watch

#: With one of these, a file that passes may not have passed whole, or may have changed what it is compared with.
PARTIAL_OPTIONS = ("collectonly", "setuponly", "setupplan", "update_snapshots", "snapshot_update", "force_regen")


class Recording:
    def __init__(self, config, command, env):
        """`command` starts the bridge. A worker of pytest-xdist has none, and reports to its controller."""
        self.config = config
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self.bridge = command and subprocess.Popen(command, env=env, **pipes)
        # The bridge answers once it has listed the working tree, and ends without an answer if it may not record.
        if self.bridge and not self.bridge.stdout.readline():
            self.bridge.communicate()
            raise RuntimeError("This task is not recorded.")
        self.watch = Watch(os.path.realpath(os.environ["NX_WORKSPACE_ROOT"]))
        self.watch.start()
        self.state = State(self.watch.path_of)
        self.file = None
        self.summaries = []
        self.collected = defaultdict(set)
        self.finished = set()
        self.partial = set()
        self.results = defaultdict(lambda: {"failed": False, "milliseconds": 0})

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        self.summaries.append(getattr(node, "workeroutput", {}).get("nx_impact"))

    def pytest_itemcollected(self, item):
        self.collected[os.path.realpath(item.path)].add(item.nodeid)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        previous, self.file = self.file, os.path.realpath(item.path)
        with self.breaking_on_error():
            if previous != self.file and self.state.has_changed() and previous:
                self.watch.share(previous)
        self.watch.owner = self.file
        yield
        self.finished.add(item.nodeid)
        self.watch.owner = COMMON

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        is_shared = fixturedef.scope in ("session", "package")
        yield from self.shared_if(is_shared)
        with self.breaking_on_error():
            if is_shared and fixturedef.cached_result:
                self.state.share(fixturedef, fixturedef.cached_result[0])

    def pytest_fixture_post_finalizer(self, fixturedef):
        self.state.unshare(fixturedef)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self, item, nextitem):
        # The fixtures of the session and of a package end with whichever file comes last.
        yield from self.shared_if(nextitem is None or nextitem.path.parent != item.path.parent)

    @contextlib.contextmanager
    def breaking_on_error(self):
        try:
            yield
        except Exception:
            self.watch.is_broken = True

    def shared_if(self, is_shared):
        owner = self.watch.owner
        if is_shared:
            self.watch.owner = COMMON
        yield
        self.watch.owner = owner

    def pytest_runtest_logreport(self, report):
        # The controller of pytest-xdist is sent the reports of its workers, which count them themselves.
        if not self.watch.owner:
            return
        result = self.results[self.file]
        result["failed"] |= report.failed
        result["milliseconds"] += 1000 * report.duration
        if report.outcome == "rerun":
            self.partial.add(self.file)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self):
        own = None
        # A recorder that fails leaves no record, and does not change the verdict.
        with contextlib.suppress(Exception):
            self.watch.stop()
            own = None if self.watch.is_broken else self.summary()
        self.summaries.append(own)
        getattr(self.config, "workeroutput", {})["nx_impact"] = own

    def summary(self):
        return {
            "parts": self.watch.summary(),
            "collected": {path: sorted(ids) for path, ids in self.collected.items()},
            "finished": sorted(self.finished),
            "partial": sorted(self.partial),
            "results": dict(self.results),
        }

    def pytest_unconfigure(self):
        if not self.bridge:
            return
        is_partial = any(getattr(self.config.option, name, False) for name in PARTIAL_OPTIONS)
        # A test that the command line picks out is collected without the others of its file.
        is_whole = not is_partial and not any("::" in argument for argument in self.config.args)
        summaries = self.summaries if is_whole and all(self.summaries) else []
        self.bridge.communicate(json.dumps(summaries) + "\n")
