"""The licences of everything that the built files hold. NOTICE.md says what each one covers."""

from tooling.commands import ROOT
from tooling.files import Files, read_tree
from tooling.node import MODULES, locked_packages
from tooling.page_zip import license_text, packed_distributions

NOT_BUNDLED = (
    *("esbuild", "ws", "@types/", "undici-types"),
    # onnxruntime-web needs these for WebGL only.
    *("flatbuffers", "guid-typescript", "long", "platform", "protobufjs", "@protobufjs/"),
)


def license_files() -> Files:
    files = {"pagehand.txt": (ROOT / "LICENSE").read_bytes()}
    # The texts that no installed package carries.
    files |= read_tree(ROOT / "tooling" / "licenses")
    files |= read_tree(MODULES / "@pyscript/core/src/3rd-party-licenses", "pyscript-bundled/")
    for distribution in packed_distributions():
        files[f"{distribution.name}.txt"] = license_text(distribution)
    for folder in locked_packages(dev=False):
        name = folder.rpartition("node_modules/")[2]
        if not name.startswith(NOT_BUNDLED):
            for path in sorted((ROOT / folder).glob("LICENSE*"))[:1]:
                files[f"{name.removeprefix('@').replace('/', '-')}.txt"] = path.read_bytes()
    return files
