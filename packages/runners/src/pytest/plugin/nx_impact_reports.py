"""Lists each skipped file in the reports that are written to a file, as one skipped test that says why.

No other plugin is told, so that the summary and the records have only what really ran.
"""

import os
from contextlib import suppress

import pytest

#: By class, the plugins behind --json-report, --report-log and --html. They list only what has a setup and a teardown.
TEST_LISTERS = {
    "pytest_jsonreport.plugin.JSONReport",
    "pytest_reportlog.plugin.ReportLogPlugin",
    "pytest_html.report.Report",
    "pytest_html.selfcontained_report.SelfContainedReport",
}
JUNIT = "_pytest.junitxml.LogXML"


def list_skipped(config, reasons):
    """`reasons` is by absolute path."""
    for plugin in config.pluginmanager.get_plugins():
        kind = f"{type(plugin).__module__}.{type(plugin).__name__}"
        if kind == JUNIT or kind in TEST_LISTERS:
            for path, reason in reasons.items():
                name = os.path.relpath(path, config.rootpath).replace(os.sep, "/")
                # A hook of the user's may expect more of a report than these have, and must not fail the run for it.
                with suppress(Exception):
                    (_as_module if kind == JUNIT else _as_test)(plugin, name, reason)


def _as_module(plugin, name, reason):
    plugin.pytest_collectreport(pytest.CollectReport(name, "skipped", reason, []))


def _as_test(plugin, name, reason):
    location = (name, 0, name)
    plugin.pytest_runtest_logreport(pytest.TestReport(name, location, {}, "skipped", (name, 0, reason), "setup"))
    plugin.pytest_runtest_logreport(pytest.TestReport(name, location, {}, "passed", None, "teardown"))
