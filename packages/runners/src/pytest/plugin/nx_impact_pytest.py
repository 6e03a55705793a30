"""Leaves out the test files that nx-impact's plan skips, and records the others. Outside a task of Nx it does nothing."""

import glob
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict

import pytest

PLAN_VARIABLE = "NX_IMPACT_PLAN"
#: The bridge is given this beside the task's own variables, so that a record holds only under the same interpreter.
INTERPRETER_VARIABLE = "PYTHON_INSTALLATION"
BRIDGE = [shutil.which("node") or "node", os.path.join(os.path.dirname(os.path.abspath(__file__)), os.pardir, "pytest.js")]


def _ask(env, *args, text=None):
    """Any failure is no answer, and then every test runs."""
    try:
        output = subprocess.run([*BRIDGE, *args], env=env, input=text, stdout=subprocess.PIPE, encoding="utf-8").stdout
        return json.loads(output)
    except (OSError, ValueError):
        return None


def _canonical(path):
    return os.path.normcase(os.path.realpath(str(path)))


def _environment():
    installed = sorted(name for folder in sys.path for name in map(os.path.basename, glob.glob(os.path.join(glob.escape(folder), "*.dist-info"))))
    return {**os.environ, INTERPRETER_VARIABLE: hashlib.sha1(repr([sys.version_info, installed]).encode()).hexdigest()}


def _record(config, command):
    """A recorder that cannot start leaves the run as it is."""
    try:
        from nx_impact_record import Recording

        config.pluginmanager.register(Recording(config, command, _environment()))
    except Exception:
        pass


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    # Neither a worker of pytest-xdist nor a pytest that a test starts is the task's own runner.
    is_inner = "PYTEST_XDIST_WORKER" in os.environ or "PYTEST_CURRENT_TEST" in os.environ
    if hasattr(sys, "monitoring") and "NX_TASK_TARGET_PROJECT" in os.environ and not is_inner:
        _record(early_config, [*BRIDGE, "record"])


def pytest_configure(config):
    # A worker of pytest-xdist must collect what its controller decided on.
    if hasattr(config, "workerinput"):
        claim, env = config.workerinput.get("nx_impact"), None
        if config.workerinput.get("nx_impact_records"):
            _record(config, None)
    else:
        env = _environment()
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
