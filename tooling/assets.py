"""Builds what the server sends to browsers. Run it with `python -m tooling.assets`."""

import json
import sys
import tempfile
from pathlib import Path

from tooling.commands import ROOT, BuildError, run, say
from tooling.compress import compressed_copies
from tooling.files import Files, mirror, read_tree
from tooling.node import MODULES, PYODIDE, find_node
from tooling.notices import license_files
from tooling.page_zip import build_zip
from tooling.runtime import runtime_files

BUILT = ROOT / "widget" / "pagehand_server" / "_built"
ONNXRUNTIME = MODULES / "onnxruntime-web" / "dist" / "ort-wasm-simd-threaded.wasm"


def build_assets() -> int:
    """Bring the built files up to date, and count those that changed.

    Nothing is written until all of it has been built, so a failure leaves the last build whole.
    """
    node = find_node()
    if not PYODIDE.is_dir():
        raise BuildError("The npm packages are not installed. Run `npm ci`.")
    # Only an export needs these, so the server does not offer them.
    static, sources = _bundles(node, "static/")
    static["static/onnxruntime.wasm"] = ONNXRUNTIME.read_bytes()
    runtime, layout = runtime_files(node)
    bundles, more_sources = _bundles(node, "", json.dumps(layout))
    web = runtime | bundles | {"pagehand.zip": build_zip()}
    web |= read_tree(ROOT / "widget" / "web" / "types")
    web |= compressed_copies(node, web)
    web |= {
        f"licenses/{name}": text for name, text in license_files(sources | more_sources).items()
    }
    files = {f"web/{name}": content for name, content in web.items()}
    # The server resolves a site's packages for this Python.
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes()) | {"version": layout["version"]}
    files["pyodide-lock.json"] = json.dumps(lock).encode()
    return mirror(BUILT, files | static | read_tree(ROOT / "demo", "demo/"))


def _bundles(node: str, part: str, *arguments: str) -> tuple[Files, dict[str, list[str]]]:
    """The files, and the sources that each holds."""
    with tempfile.TemporaryDirectory() as folder:
        run(node, ROOT / "widget" / "web" / part / "build.mjs", folder, *arguments)
        files = read_tree(Path(folder), part)
    outputs = json.loads(files.pop(f"{part}outputs.json"))
    names = {path: part + path.partition(f"{Path(folder).name}/")[2] for path in outputs}
    return files, {name: list(outputs[path]["inputs"]) for path, name in names.items()}


if __name__ == "__main__":
    try:
        changed = build_assets()
    except BuildError as error:
        sys.exit(f"error: {error}")
    say(f"Built files changed: {changed}" if changed else "The built files are current")
