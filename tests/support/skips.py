"""A pytest plugin: where everything is at hand, a test that does not run is a failure.

That is in CI, with `../shared` beside the checkout. Otherwise a lost data set or program would
leave the suite green.
"""

import os

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "opt_in: runs only on request, so it may skip in CI")
    if os.environ.get("CI") and (config.rootpath.parent / "shared").is_dir():
        config.pluginmanager.register(NoSkips())


class NoSkips:
    # Outermost, so that pytest has already told an expected failure from a skip.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        if not item.get_closest_marker("opt_in") and not _failed_as_expected(item, report):
            _fail_if_skipped(report)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self):
        report = yield
        _fail_if_skipped(report)
        return report


def _failed_as_expected(item, report):
    """`pytest.xfail()` and `xfail(run=False)` are skips by another name."""
    mark = item.get_closest_marker("xfail")
    return hasattr(report, "wasxfail") and mark and mark.kwargs.get("run", True)


def _fail_if_skipped(report):
    if report.skipped:
        reason = vars(report).pop("wasxfail", None)
        reason = report.longrepr[2] if reason is None else reason
        report.outcome = "failed"
        report.longrepr = f"In CI only a test marked opt_in may skip. {reason}"
