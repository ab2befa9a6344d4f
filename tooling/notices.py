"""The licences of what the built files hold, by what the bundlers say that they put in."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from tooling.commands import ROOT, BuildError
from tooling.files import Files, read_tree
from tooling.node import MODULES
from tooling.page_zip import license_text, packed_distributions

PYSCRIPT = MODULES / "@pyscript" / "core"
_PACKAGE = re.compile(r".*node_modules/((?:@[^/]+/)?[^/]+)")
# The names above each text, in a file that holds several.
_HEADING = re.compile(r"^={80}\n((?:\S+\n)+)={80}$", re.MULTILINE)
# PyScript's worker comes to it already minified, so no source map names what is inside.
_IN_PYSCRIPTS_WORKER = ("@ungap/with-resolvers",)
_ALIASES = {"onnxruntime-web": "onnxruntime.txt"}


def license_files(bundles: Mapping[str, Iterable[str]]) -> Files:
    """`bundles` has the paths of each bundle's sources. `index.txt` lists their packages."""
    # First, the texts that no installed package carries.
    files = read_tree(ROOT / "tooling" / "licenses")
    files |= read_tree(PYSCRIPT / "src" / "3rd-party-licenses", "pyscript-bundled/")
    files["pagehand.txt"] = (ROOT / "LICENSE").read_bytes()

    held = {bundle: _packages(sources) for bundle, sources in bundles.items()}
    held["pyscript/"] = {"@pyscript/core", *_IN_PYSCRIPTS_WORKER, *_packages(_pyscript_sources())}
    rows = []
    for distribution in packed_distributions():
        files[text := f"{distribution.name}.txt"] = license_text(distribution)
        rows.append(f"{distribution.name}: {text} (in pagehand.zip, jsonschema.zip)")
    for name in sorted(set().union(*held.values())):
        text = _shared_text(name, files) or _own_text(name, files)
        where = ", ".join(sorted(bundle for bundle in held if name in held[bundle]))
        rows.append(f"{name}: {text} (in {where})")
    return files | {"index.txt": "".join(f"{row}\n" for row in rows).encode()}


def _packages(sources: Iterable[str]) -> set[str]:
    return {match[1] for source in sources if (match := _PACKAGE.match(source))}


def _pyscript_sources() -> Iterator[str]:
    for path in [*PYSCRIPT.glob("dist/*.map"), *MODULES.glob("polyscript/dist/*.map")]:
        yield from json.loads(path.read_bytes())["sources"]


def _shared_text(name: str, files: Files) -> str | None:
    """For what PyScript bundles and npm does not install."""
    theirs = f"pyscript-bundled/{name.removeprefix('@').replace('/', '_')}.license.txt"
    ours = "pyscript-dependencies.txt"
    headings = _HEADING.findall(files[ours].decode().replace("\r\n", "\n"))
    return theirs if theirs in files else ours if name in "".join(headings).split() else None


def _own_text(name: str, files: Files) -> str:
    """Adds the package's licence to `files`."""
    text = _ALIASES.get(name, f"{name.removeprefix('@').replace('/', '-')}.txt")
    for path in sorted((MODULES / name).glob("LICENSE*"))[:1]:
        files[text] = path.read_bytes()
    if text not in files:
        raise BuildError(f"A bundle holds {name}, with no licence. Add tooling/licenses/{text}.")
    return text
