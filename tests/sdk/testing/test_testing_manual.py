"""The examples in docs/testing.md, in a project of their own, and the pytest plugin."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from pagehand_server.cli.check import run_check
from support.shared import ROOT

MANUAL = (ROOT / "docs" / "testing.md").read_text(encoding="utf-8")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["pagehand"]

CHEAP = """
import sys

def test_the_plugin_imports_nothing_heavy():
    assert not {"pagehand", "jsonschema", "pydantic", "jwt", "numpy"} & sys.modules.keys()
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    for source, name in re.findall(r"```python\n(# (\S+)\n.*?)```", MANUAL, re.DOTALL):
        (tmp_path / name).write_text(source, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error", "-p", PLUGIN, *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_the_example_tests_pass(project):
    assert "4 passed" in run_pytest().stdout


def test_the_plugin_is_cheap(project):
    (project / "test_cheap.py").write_text(CHEAP)
    assert "1 passed" in run_pytest("test_cheap.py").stdout


def test_check_prints_what_the_manual_shows(project, capsys):
    assert run_check(Path("tools.py")) == 0
    shown = re.search(r"\$ pagehand check tools.py\n(.*?)```", MANUAL, re.DOTALL)[1]
    assert re.fullmatch(re.escape(shown).replace("…", ".*"), capsys.readouterr().out, re.DOTALL)
