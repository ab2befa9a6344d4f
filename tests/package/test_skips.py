"""The guard against tests that go quiet, on a small suite with the project's own settings."""

import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support.shared import ROOT

TESTS = """
import pytest

@pytest.fixture
def program(): pytest.skip("no program")

def test_passes(): pass
def test_body(): pytest.skip("no data")
def test_fixture(program): pass
def test_import(): pytest.importorskip("no_such_package")
def test_gives_up(): pytest.xfail("no data")

@pytest.mark.skipif(True, reason="no data")
def test_mark(): pass

@pytest.mark.xfail(run=False)
def test_never_run(): pass

@pytest.mark.xfail
def test_known_miss_without_data(): pytest.skip("no data")

@pytest.mark.opt_in
def test_opt_in(): pytest.skip("not asked for")

@pytest.mark.xfail
def test_known_miss(): assert False

@pytest.mark.xfail
def test_mended_miss(): pass
"""
MODULE = 'import pytest\npytest.skip("no data", allow_module_level=True)'
QUIET = "body fixture import gives_up mark never_run known_miss_without_data module"


def failures(folder, *options, ci, shared):
    root = folder / "checkout"
    (root / "tests").mkdir(parents=True)
    if shared:
        (folder / "shared").mkdir()
    shutil.copy(ROOT / "pyproject.toml", root)
    shutil.copy(ROOT / "tests/conftest.py", root / "tests")
    (root / "tests/test_some.py").write_text(TESTS)
    (root / "tests/test_module.py").write_text(MODULE)
    env = {"CI": ci, "PYTHONPATH": str(ROOT / "tests"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    options += ("--continue-on-collection-errors", "--junitxml=report.xml")
    command = [sys.executable, "-m", "pytest", *options]
    assert subprocess.run(command, cwd=root, env=os.environ | env, check=False).returncode == 1
    cases = ElementTree.parse(root / "report.xml").findall(".//testcase")
    failed = [case for case in cases if {"failure", "error"} & {part.tag for part in case}]
    return {case.get("name").partition("test_")[2] for case in failed}


@pytest.mark.parametrize("options", [(), ("-p", "xdist", "-n", "1")], ids=["alone", "xdist"])
def test_in_ci_a_skip_fails(tmp_path, options):
    assert failures(tmp_path, *options, ci="true", shared=True) == {*QUIET.split(), "mended_miss"}


@pytest.mark.parametrize(("ci", "shared"), [("", True), ("true", False)])
def test_elsewhere_only_a_miss_that_is_mended_fails(tmp_path, ci, shared):
    assert failures(tmp_path, ci=ci, shared=shared) == {"mended_miss"}
