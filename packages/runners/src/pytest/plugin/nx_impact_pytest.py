"""Leaves out the test files that nx-impact's plan skips, and records the others, in a task of Nx."""

import glob
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict

import pytest
from nx_impact_reports import list_skipped

PLAN_VARIABLE = "NX_IMPACT_PLAN"
#: The bridge is given this beside the task's own variables, so that a record holds only under the same interpreter.
INTERPRETER_VARIABLE = "PYTHON_INSTALLATION"
FOLDER = os.path.dirname(os.path.abspath(__file__))
BRIDGE = [shutil.which("node") or "node", os.path.join(FOLDER, os.pardir, "pytest.js")]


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
    patterns = [os.path.join(glob.escape(folder), "*.dist-info") for folder in sys.path]
    installed = sorted({os.path.basename(path) for pattern in patterns for path in glob.glob(pattern)})
    digest = hashlib.sha1(repr([sys.version_info, installed]).encode()).hexdigest()
    return {**os.environ, INTERPRETER_VARIABLE: digest}


def _record(config, command):
    """A recorder that cannot start leaves the run as it is."""
    try:
        from nx_impact_record import Recording

        config.pluginmanager.register(Recording(config, command, _environment()))
    except Exception:
        pass


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    is_off = "off" in (os.environ.get("NX_IMPACT"), os.environ.get("NX_IMPACT_RECORD"))
    # A pytest that a test starts is not the task's own runner.
    is_task = "NX_TASK_TARGET_PROJECT" in os.environ and "PYTEST_CURRENT_TEST" not in os.environ
    if hasattr(sys, "monitoring") and is_task and not is_off:
        _record(early_config, None if "PYTEST_XDIST_WORKER" in os.environ else [*BRIDGE, "record"])


def pytest_configure(config):
    # A worker of pytest-xdist must collect what its controller decided on.
    if hasattr(config, "workerinput"):
        claim, env = config.workerinput.get("nx_impact"), None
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

    # A wrapper comes before every plugin that writes its report in this hook.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_sessionfinish(self, session):
        list_skipped(self.config, self.claim["skipped"])
        if self.skipped and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK
        yield

    def pytest_unconfigure(self):
        if self.env and self.claim["wantsOutcomes"]:
            results = [{"path": path, **result} for path, result in self.results.items()]
            _ask(self.env, "outcomes", text=json.dumps(results))
