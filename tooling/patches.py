"""Changes to the scripts of Pyodide and PyScript, so that they start beside an old library.

Libraries such as Prototype and MooTools replace built-ins. `build.mjs` guards our own code.
"""

import re
from fnmatch import fnmatchcase

from tooling.commands import ROOT, BuildError
from tooling.files import Files

STAND_INS = ROOT / "widget/web/protocol/built-ins.js"
# MooTools takes the name `Event`, and PyScript would never say that it is done.
DONE_EVENT = 'new Event("py:'
#: The scripts in which each patch must find something to change.
EXPECTED = {
    DONE_EVENT: ["pyscript/core-*.js"],
    "Array.from": ["pyodide.asm.mjs", "pyscript/core-*.js"],
    "JSON.stringify": ["pyodide.mjs", "pyodide.asm.mjs", "pyscript/core-*.js"],
}


def patched(scripts: Files) -> Files:
    """The scripts, by name, with every patch made. A patch that misses fails the build."""
    functions, _, exports = STAND_INS.read_text("utf-8").partition("export {")
    patches = {DONE_EVENT: (re.escape(DONE_EVENT), 'new CustomEvent("py:')}
    for stand_in, built_in in re.findall(r'(\w+) as "([\w.]+)"', exports):
        patches[built_in] = (rf"(?<![\w$])(?<!\w\.){re.escape(built_in)}\b", stand_in)
    if patches.keys() != EXPECTED.keys():
        raise BuildError(
            f"tooling/patches.py expects the patches {sorted(EXPECTED)}, but the exports of "
            f"{STAND_INS.name} give {sorted(patches)}. Bring the two into line."
        )

    result = dict(scripts)
    for target, (pattern, replacement) in patches.items():
        changed = []
        for name, script in result.items():
            result[name], count = re.subn(pattern.encode(), replacement.encode(), script)
            if count:
                changed.append(name)
        _check_reach(target, changed)
    return {
        name: script if script == scripts[name] else functions.encode() + script
        for name, script in result.items()
    }


def _check_reach(target: str, changed: list[str]) -> None:
    for expected in EXPECTED[target]:
        if not any(fnmatchcase(name, expected) for name in changed):
            raise BuildError(
                f"The patch of `{target}` matches nothing in {expected}. See how this version of "
                "Pyodide or PyScript writes it, and update tooling/patches.py."
            )
