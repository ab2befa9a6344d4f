"""An upgrade of Pyodide or PyScript must not leave a patch with nothing to change, unnoticed."""

import re

import pytest

from tooling import patches
from tooling.commands import BuildError
from tooling.patches import patched

SCRIPTS = {
    "pyodide.mjs": b"JSON.stringify(a)",
    "pyodide.asm.mjs": b"[...Array.from(a)];JSON.stringify(a)",
    "pyscript/core-1.js": b'new Event("py:all-done");Array.from(a);JSON.stringify(a)',
    "pyscript/other.js": b"Uint8Array.from(a);js.JSON.stringify(a);Array.fromAsync(a)",
}


def test_each_use_is_replaced_and_its_lookalikes_are_not():
    result = patched(SCRIPTS)
    assert b"function safeFrom(" in result["pyodide.asm.mjs"]
    assert result["pyodide.asm.mjs"].endswith(b"[...safeFrom(a)];safeStringify(a)")
    assert b'new CustomEvent("py:all-done")' in result["pyscript/core-1.js"]
    assert result["pyscript/other.js"] == SCRIPTS["pyscript/other.js"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pyscript/core-1.js", 'new Event("py:', "new Event(`py:"),
        ("pyscript/core-1.js", "Array.from", "globalThis.Array.from"),
        ("pyodide.asm.mjs", "Array.from", 'Array["from"]'),
        ("pyodide.mjs", "JSON.stringify", "stringify"),
    ],
)
def test_a_patch_that_misses_one_script_fails_the_build(name, old, new):
    upgraded = SCRIPTS | {name: SCRIPTS[name].replace(old.encode(), new.encode())}
    with pytest.raises(BuildError, match=re.escape(f"`{old}` matches nothing in {name[:11]}")):
        patched(upgraded)


def test_a_renamed_script_fails_the_build():
    upgraded = {name.replace("core-", "main-"): script for name, script in SCRIPTS.items()}
    with pytest.raises(BuildError, match="matches nothing in pyscript/core-"):
        patched(upgraded)


def test_stand_ins_that_cannot_be_read_fail_the_build(tmp_path, monkeypatch):
    requoted = tmp_path / "built-ins.js"
    requoted.write_text(patches.STAND_INS.read_text("utf-8").replace('"', "'"), "utf-8")
    monkeypatch.setattr(patches, "STAND_INS", requoted)
    with pytest.raises(BuildError, match="the exports of built-ins"):
        patched(SCRIPTS)
