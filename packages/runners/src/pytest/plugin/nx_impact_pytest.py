"""Leaves out the test files that nx-impact's plan skips. Without a plan it does nothing."""

import json
import os
import shutil
import subprocess
from collections import defaultdict

import pytest

PLAN_VARIABLE = "NX_IMPACT_PLAN"
BRIDGE = os.path.join(os.path.dirname(os.path.abspath(__file__)), os.pardir, "pytest.js")


def _ask(env, *args, text=None):
    """Any failure is no answer, and then every test runs."""
    try:
        command = [shutil.which("node") or "node", BRIDGE, *args]
        output = subprocess.run(command, env=env, input=text, stdout=subprocess.PIPE, encoding="utf-8").stdout
        return json.loads(output)
    except (OSError, ValueError):
        return None


def _canonical(path):
    return os.path.normcase(os.path.realpath(str(path)))


def pytest_configure(config):
    # A worker of pytest-xdist must collect what its controller decided on.
    if hasattr(config, "workerinput"):
        claim, env = config.workerinput.get("nx_impact"), None
    else:
        env = dict(os.environ)
        # A pytest that a test starts must not find the plan.
        claim = _ask(env) if os.environ.pop(PLAN_VARIABLE, None) else None
    if claim:
        config.pluginmanager.register(Narrowing(claim, env, config))


class Narrowing:
    def __init__(self, claim, env, config):
        self.claim = claim
        self.env = env
        self.config = config
        self.skipped = {_canonical(path) for path in claim["skipped"]}
        self.results = defaultdict(lambda: {"failed": False, "milliseconds": 0})

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput["nx_impact"] = self.claim

    def pytest_sessionstart(self):
        coverage = self.config.pluginmanager.get_plugin("_cov")
        if coverage and self.skipped and self.claim.get("dropsThresholds"):
            coverage.options.cov_fail_under = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path):
        return True if _canonical(collection_path) in self.skipped else None

    def pytest_collection_modifyitems(self, items):
        # A file that the command line names is collected without asking.
        items[:] = [item for item in items if _canonical(item.path) not in self.skipped]

    def pytest_collectreport(self, report):
        if report.failed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report):
        result = self.results[os.path.realpath(self.config.rootpath / report.fspath)]
        result["failed"] |= report.failed
        result["milliseconds"] += 1000 * getattr(report, "duration", 0)

    def pytest_sessionfinish(self, session):
        if self.skipped and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_unconfigure(self):
        if self.env and self.claim["wantsOutcomes"]:
            results = [{"path": path, **result} for path, result in self.results.items()]
            _ask(self.env, "outcomes", text=json.dumps(results))
