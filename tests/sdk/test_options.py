import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pagehand

USES = """\
import pagehand
chat = pagehand.init({"key": "a"}, maskErrors=True, built_in_tools={"navigate": True})
@chat.tool(read_only=True, displayName="A", description="B", parameters={}, examples=["C"])
def double(number: int) -> int: return number * 2
chat.register_tool({"name": "a"}, execute=print, confirm="Sure?", timeout=2)
double("2")  # wrong
chat.tool(confrim=True)  # wrong
chat.tool(double, timeout="2")  # wrong
chat.register_tool(handlr=print)  # wrong
chat.register_tool(read_only="yes")  # wrong
pagehand.init(tool=[])  # wrong
pagehand.init(mask_errors="yes")  # wrong
"""


def test_a_type_checker_refuses_a_misspelt_or_mistyped_keyword(tmp_path, monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(Path(pagehand.__file__).parents[1]))
    monkeypatch.chdir(tmp_path)
    # In this process, mypy would raise the recursion limit for every later test.
    mypy = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages"]
    report = subprocess.run([*mypy, "-c", USES], capture_output=True, text=True).stdout
    refused = {int(line) for line in re.findall(r"<string>:(\d+): error", report)}
    assert refused == {at for at, line in enumerate(USES.splitlines(), 1) if "# wrong" in line}


@pytest.mark.parametrize(
    ("function", "some"),
    [
        (pagehand.Chat.tool, {"name", "description", "confirm", "read_only", "readOnly"}),
        (pagehand.Chat.register_tool, {"parameters", "handler", "execute", "timeout"}),
        (pagehand.init, {"key", "tools", "on_navigate", "maskErrors"}),
    ],
)
def test_the_signature_lists_the_keywords(function, some):
    parameters = inspect.signature(function).parameters.values()
    assert some <= {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    assert all(each.kind is not each.VAR_KEYWORD for each in parameters)


def test_the_errors_that_callers_catch_are_public():
    with pytest.raises(pagehand.RegistrationError):
        pagehand.get_instance().register_tool(name="1st")
    assert issubclass(pagehand.RequestError, pagehand.ToolError)
