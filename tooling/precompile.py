"""Runs inside Pyodide, whose bytecode no other Python can write. `bytecode.py` starts it."""

import importlib
import json
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER, source_hash

# PEP 552: a .pyc that is used without a look at its source.
UNCHECKED = (1).to_bytes(4, "little")


def precompile(archive: str, out: str, groups: str) -> None:
    """Sort a zip of sources, which lies where the page will have it, into one folder a group.

    A group takes the files that importing its modules loads, and the last takes all that are left.
    """
    with zipfile.ZipFile(archive) as sources, zipfile.ZipFile(out, "w") as result:
        left = {f"{archive}/{name}": name for name in sources.namelist() if name[-1] != "/"}
        for number, (imports, bytecode) in enumerate(json.loads(groups)):
            for path in sorted(left.keys() & _loaded(imports)) if imports else list(left):
                name = left.pop(path)
                content = sources.read(name)
                if bytecode and name.endswith(".py"):
                    code = compile(content, path, "exec", dont_inherit=True)
                    header = MAGIC_NUMBER + UNCHECKED + source_hash(content)
                    name, content = f"{name}c", header + marshal.dumps(code)
                result.writestr(f"{number}/{name}", content)


def _loaded(imports: list[str]) -> set[str]:
    for module in imports:
        importlib.import_module(module)
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    return {spec.origin for spec in specs if spec}
