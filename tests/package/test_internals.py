"""Pyodide's private parts may change in any release, so an upgrade must not pass unnoticed."""

import json
import re

from tooling.commands import ROOT
from tooling.node import PYODIDE

INTERNALS = ROOT / "widget/web/page/python/internals.js"
PRIVATE = re.compile(r"[\w)]\._api\b|\{ _api\b|\.API\.|\._module\b|zipimport\._|\b_pyodide\b")


def test_they_were_checked_with_this_pyodide():
    installed = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    assert f'CHECKED_WITH = "{installed}"' in INTERNALS.read_text("utf-8"), "See that file's head."


def test_one_module_uses_them():
    patterns = ("sdk/**/*.py", "widget/web/**/*.js", "widget/web/**/*.py")
    files = (path for pattern in patterns for path in ROOT.glob(pattern))
    assert [path for path in files if PRIVATE.search(path.read_text("utf-8"))] == [INTERNALS]
