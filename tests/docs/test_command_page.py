"""docs/command.md says what the parser does: no more, and no less."""

import argparse
import re
import shlex

import pytest

from pagehand_server.cli.parser import _parser
from support.manual import blocks
from support.shared import ROOT

PAGE = (ROOT / "docs/command.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## `(pagehand .*?)`\n(.*?)(?=^## |\Z)", PAGE, re.M | re.S))


def commands(parser):
    """Yields the parser of each command that can be run, however deeply it is nested."""
    groups = [one for one in parser._actions if isinstance(one, argparse._SubParsersAction)]
    if not groups:
        yield parser
    for group in groups:
        for command in group.choices.values():
            yield from commands(command)


COMMANDS = {command.prog: command for command in commands(_parser())}


def test_each_command_has_a_section():
    assert SECTIONS.keys() == COMMANDS.keys()


@pytest.mark.parametrize("name", COMMANDS)
def test_each_argument_has_a_row_with_its_default(name):
    rows = dict(re.findall(r"^\| `(\S+)` \|(.*?)\|", SECTIONS[name], re.M))
    actions = [action for action in COMMANDS[name]._actions if action.dest != "help"]
    arguments = {(action.option_strings or [action.dest])[-1]: action for action in actions}
    assert rows.keys() == arguments.keys()
    for argument, action in arguments.items():
        assert (rows[argument].strip() == "Required") == action.required, argument
        if action.default:
            assert rows[argument].strip() == f"`{action.default}`"


@pytest.mark.parametrize("example", blocks("command.md", "sh"))
def test_the_parser_takes_each_example(example):
    for line in example.splitlines():
        assert _parser().parse_args(shlex.split(line, comments=True)[1:]).command
