"""`pagehand init`: writes the files of a site that works at once."""

from pathlib import Path

from ...config_file import load_config
from ...core.errors import SetupError

_FILES = Path(__file__).with_name("files")
_CONFIG = "pagehand.toml"
# A file server gives out all of its folder, so the config and the database stay above this one.
_PUBLIC = "public"
_PAGE = f"{_PUBLIC}/index.html"
_NAMES = (_CONFIG, _PAGE, f"{_PUBLIC}/tools.py")
_ORIGIN = "http://127.0.0.1:8000"

_NEXT = """
A page gets the chat with these tags:

  <script src="http://127.0.0.1:8001/pagehand.js" data-key="{key}" defer></script>
  <script type="py" src="tools.py"></script>

Run these here, each in a terminal of its own:

  pagehand serve
  python -m http.server 8000 --bind 127.0.0.1 --directory {public}

Then open {origin} and ask the chat a question."""


def run_init(folder: Path) -> None:
    """A file that exists is kept. If that is the config, the page takes its first site's key."""
    own = folder / _CONFIG
    key, site = next(iter(load_config(own if own.exists() else _FILES / _CONFIG).sites.items()))
    for name in _NAMES:
        text = (_FILES / name).read_text(encoding="utf-8")
        written = _create(folder / name, text.replace("{{ key }}", key))
        print(f"Wrote {name}" if written else f"Kept your {name}")
    if _ORIGIN not in site.origins:
        print(f'\nTo try the chat here, add "{_ORIGIN}" to sites.{key}.origins in {_CONFIG}.')
    print(_NEXT.format(key=key, public=_PUBLIC, origin=_ORIGIN))


def _create(path: Path, text: str) -> bool:
    """Whether the file was written: not if something has its name already."""
    try:
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot make the folder {path.parent}: {error.strerror}.") from None
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from None
    return True
