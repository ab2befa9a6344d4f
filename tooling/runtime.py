"""`runtime/`: Pyodide, PyScript and the SDK, in folders named after their content.

A browser may keep such a folder for good. A release that changes only the SDK leaves the large one
in visitors' caches. What few pages import is in *parts*, which a page fetches after its start.
"""

import fnmatch
import json
import sys
from typing import Any

from tooling.bytecode import Group, precompiled, stored
from tooling.commands import BuildError, output
from tooling.files import Files, digest
from tooling.node import MODULES, PYODIDE
from tooling.page_zip import page_files, zipped
from tooling.patches import patched

PYSCRIPT = MODULES / "@pyscript" / "core"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
# What every start fetches of Pyodide and PyScript.
PLUGINS = ("deprecations-manager", "donkey", "error", "py-editor", "py-game", "py-terminal")
START = (
    *(*PYODIDE_FILES, "python_stdlib.zip", "pyscript/core*.js"),
    *(f"pyscript/{plugin}-*.js" for plugin in PLUGINS),
)
# Where the page's Python has the archives.
STDLIB_PATH = "/lib/python314.zip"
SDK_PATH = "/lib/pagehand.zip"
# What PyScript, the SDK and a usual tools.py import. Bytecode is a larger download than source,
# so the other standard modules stay as they are.
PRECOMPILED = (
    *("asyncio", "base64", "copy", "dataclasses", "datetime", "decimal", "difflib", "html"),
    *("json", "pathlib", "pkgutil", "random", "typing", "urllib.parse", "uuid"),
    *("pyodide.code", "pyodide.ffi.wrappers", "pyodide.http", "pyodide.webloop"),
    "fractions",
)
# Small, and often imported by a handler, or by a library as it runs.
COMMON = (
    *("calendar", "csv", "hashlib", "hmac", "mimetypes", "queue", "secrets", "statistics"),
    *("html.parser", "shlex", "sqlite3", "zoneinfo", "_ast_unparse", "_strptime"),
    *(f"encodings.{name}" for name in ("ascii", "cp1252", "latin_1", "utf_8_sig", "utf_16")),
    *("encodings.unicode_escape", "encodings.utf_16_le", "encodings.cp437"),
)
# The SDK needs these only for an unusual schema, and to word why arguments are invalid.
JSONSCHEMA = ("attr/", "attrs/", "jsonschema/", "jsonschema_specifications/", "referencing/")
FOR_JSONSCHEMA = ("platform", "pprint", "importlib.readers", "importlib.resources._adapters")
# Only a site with an API needs this part of the SDK.
OPERATIONS = "pagehand/_operations/"
PRINT_PYSCRIPT = """\
import modules from "./node_modules/@pyscript/core/src/stdlib/pyscript.js";
console.log(JSON.stringify(modules.pyscript));"""


def runtime_files(node: str) -> tuple[Files, dict[str, Any]]:
    """The files, and what `widget/web/page/python/interpreter.js` must know of them."""
    python = {name: (PYODIDE / name).read_bytes() for name in PYODIDE_FILES}
    stock = (PYODIDE / "python_stdlib.zip").read_bytes()
    tiers = [(PRECOMPILED, True), (COMMON, False), (FOR_JSONSCHEMA, True), ((), False)]
    boot, common, schemas, rest = precompiled(node, stock, STDLIB_PATH, *map(Group._make, tiers))
    python |= {"python_stdlib.zip": stored(boot | common), "rest.zip": stored(rest)}
    # core.js loads the other scripts as it needs them.
    for path in [*(PYSCRIPT / "dist").glob("*.js"), PYSCRIPT / "dist" / "core.css"]:
        python[f"pyscript/{path.name}"] = path.read_bytes()
    python |= patched({name: python[name] for name in python if name.endswith("js")})

    sources = zipped(page_files() | _pyscript_modules(node))
    [own] = precompiled(node, sources, SDK_PATH, Group((), bytecode=True))
    schemas |= {name: own.pop(name) for name in list(own) if name.startswith(JSONSCHEMA)}
    operations = {name: own.pop(name) for name in list(own) if name.startswith(OPERATIONS)}
    api = {"operations.zip": stored(operations)}
    sdk, jsonschema = {"sdk.zip": stored(own)}, {"jsonschema.zip": stored(schemas)}

    layout = {
        "version": json.loads((PYODIDE / "package.json").read_bytes())["version"],
        "python": _folder(python),
        "sdk": _folder(sdk) + "sdk.zip",
        "sdkPath": SDK_PATH,
        # What `data-load="idle"` fetches ahead.
        "start": [
            *(_folder(python) + name for each in START for name in fnmatch.filter(python, each)),
            _folder(sdk) + "sdk.zip",
        ],
        # A part may import from those before it.
        "parts": [
            {"path": _folder(jsonschema) + "jsonschema.zip", "modules": _modules(schemas)},
            {"path": _folder(python) + "rest.zip", "modules": _modules(rest)},
            {"path": _folder(api) + "operations.zip", "modules": _modules(operations)},
        ],
        # This many parts, from the first, serve any page. The others wait until they are needed.
        "commonParts": 2,
        # The rest of Pyodide's lock file lists packages that are not here.
        "lock": json.loads((PYODIDE / "pyodide-lock.json").read_bytes()) | {"packages": {}},
    }
    files = {
        f"runtime/{folder}{name}": content
        for group in (python, sdk, jsonschema, api)
        for folder in [_folder(group)]
        for name, content in group.items()
    }
    return files | {"built-ins.json": _built_ins()}, layout


def _folder(files: Files) -> str:
    """`pagehand_server.http.assets` knows such a folder by its 16 hexadecimal digits."""
    parts = (part for name in sorted(files) for part in (name.encode(), files[name]))
    return f"{digest(*parts)[:16]}/"


def _modules(files: Files) -> list[str]:
    """Without those that Python finds by itself, once it has their package."""
    paths = (name.rpartition(".")[0] for name in files if name.endswith((".py", ".pyc")))
    names = {path.removesuffix("/__init__").replace("/", ".") for path in paths}
    return sorted(name for name in names if name.rpartition(".")[0] not in names)


def _built_ins() -> bytes:
    printed = output(sys.executable, "-B", "-m", "tooling.built_ins")
    if printed is None:
        raise BuildError("`python -m tooling.built_ins` failed. Run it to see why.")
    return printed.encode()


def _pyscript_modules(node: str) -> Files:
    """The package `pyscript`, which PyScript writes out as source on every load."""
    printed = output(node, "--input-type=module", "--eval", PRINT_PYSCRIPT)
    if printed is None:
        raise BuildError("PyScript's Python modules could not be read. Run `npm ci`.")
    return {f"first/pyscript/{name}": text.encode() for name, text in json.loads(printed).items()}
