"""`pagehand init`: writes the files of a site that works at once."""

from pathlib import Path

from ...config_file import load_config
from ...core.errors import SetupError

_FILES = Path(__file__).with_name("files")
_CONFIG = "pagehand.toml"
# A file server gives out all of its folder, so the config and the database stay above this one.
_PUBLIC = "public"
_PAGE = f"{_PUBLIC}/index.html"
_TOOLS = f"{_PUBLIC}/tools.py"
_DECLARATIONS = f"{_PUBLIC}/tools.json"
_ATTRIBUTE = ' data-declarations="tools.json"'
_ORIGIN = "http://127.0.0.1:8000"

_NEXT = """
A page gets the chat with these tags:

  <script src="http://127.0.0.1:8001/pagehand.js" data-key="{key}"{attribute} defer></script>
  <script type="py" src="tools.py"></script>

Run these here, each in a terminal of its own:

  pagehand serve
  python -m http.server 8000 --bind 127.0.0.1 --directory {public}

Then open {origin} and ask the chat a question."""
_DECLARE = f"""
With tools.json, a first message does not wait for Python. When your tools change, run:

  pagehand check {_TOOLS} --declarations {_DECLARATIONS}"""


def run_init(folder: Path) -> None:
    """Writes the starter's files, but keeps any that already exist.

    If there is a config already, the page uses the key of its first site.
    """
    own = folder / _CONFIG
    key, site = next(iter(load_config(own if own.exists() else _FILES / _CONFIG).sites.items()))
    # The starter's declarations would not fit a user's own tools.py, and init does not run that
    # file to make new ones.
    ours = not (folder / _TOOLS).exists()
    attribute = _ATTRIBUTE if ours or (folder / _DECLARATIONS).exists() else ""
    for name in (_CONFIG, _PAGE, _TOOLS, *([_DECLARATIONS] if ours else [])):
        text = (_FILES / name).read_text(encoding="utf-8").replace(_ATTRIBUTE, attribute)
        written = _create(folder / name, text.replace("{{ key }}", key))
        print(f"Wrote {name}" if written else f"Kept your {name}")
    if _ORIGIN not in site.origins:
        print(f'\nTo try the chat here, add "{_ORIGIN}" to sites.{key}.origins in {_CONFIG}.')
    print(_NEXT.format(key=key, public=_PUBLIC, origin=_ORIGIN, attribute=attribute))
    if attribute:
        print(_DECLARE)


def _create(path: Path, text: str) -> bool:
    """Writes a new file, and returns whether it did. An existing file is left alone."""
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
