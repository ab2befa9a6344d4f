"""Exports the demo as a static site. `python build.py` runs this with the folder to write."""

import sys
from pathlib import Path

from ..core.config import parse_config
from ..core.errors import SetupError
from ..http.assets import BUILT
from ..static.export import assistant_files, read_folder
from ..static.folder import write_folder
from .demo import DEFAULT_PORT, HOST, shop_site


def export_demo(out: Path) -> None:
    # The shop shares its origin with the assistant, so it also works at any other address.
    config = parse_config({"sites": {"shop": shop_site([f"http://{HOST}:{DEFAULT_PORT}"])}})
    exported = assistant_files(config, within_site=True)
    assistant = {f"assistant/{name}": file for name, file in exported.items()}
    shop = {n: file for n, file in read_folder(BUILT / "demo").items() if not n.startswith("help/")}
    # `.nojekyll` keeps GitHub Pages from rewriting the site.
    write_folder(out, shop | assistant | {".nojekyll": b""})


if __name__ == "__main__":
    try:
        export_demo(Path(sys.argv[1]))
    except SetupError as error:
        sys.exit(f"error: {error}")
