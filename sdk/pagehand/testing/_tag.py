"""Finds the script tags that run a tools.py, and reads what their config gives the page.

The pages are read from the project's folders. Each URL in them has to be matched to a file there,
since no web server is running.
"""

import json
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

# A template's expression, such as {% static "a.py" %} or {{ url_for("static", filename="a.py") }}.
# It is taken to stand for the last string in it.
_NAMES_A_FILE = re.compile(r"""\{[{%][^{}]*["']([^"'{}]+)["'][^"'{}]*[%}]\}""")
# Django's {% pagehand "tools.py" "module.py" keyword=… %}, unless a variable names a file.
_DJANGO_TAG = re.compile(r"""\{%\s*pagehand((?:\s+["'][^"']+["'])+)(?:\s+\w+=.*?)?\s*%\}""")
_CONFIG_FILE = re.compile(r"[^\s{]+\.(json|toml|txt)(\?\S*)?", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{.+?\}")
_OWN_PYSCRIPT = re.compile(r"pyscript.*/core\.js")


@dataclass
class Tag:
    """What the pages that run a tools.py say, taken together."""

    #: The first of those pages.
    page: Path
    #: For each entry of `files`: its path in the page, and the file here, if that was found.
    files: list[tuple[str, Path | None]] = field(default_factory=list)
    #: The entries of PyScript's `packages` key.
    packages: list[str] = field(default_factory=list)
    #: The values of `data-key`.
    sites: set[str] = field(default_factory=set)
    has_own_pyscript: bool = False


def find_tag(script: Path) -> Tag | None:
    """Reads the nearest pages that run `script`.

    Returns None if there are none, or if a config of theirs cannot be read here.
    """
    for folder in _project_folders(script):
        paths = sorted([*folder.glob("*.html"), *folder.glob("templates/**/*.html")])
        pages = [_Page(path, script) for path in paths if path.is_file()]
        if running := [page for page in pages if page.src]:
            tag = Tag(running[0].path)
            try:
                for page in running:
                    page.add_to(tag)
            except ValueError:  # A template may compute its config, which only the site can do.
                return None
            return tag
    return None


def _project_folders(script: Path) -> list[Path]:
    """Returns the script's folder and those above it, as far as the top of its project."""
    folders = list(script.parents)
    for count, folder in enumerate(folders, 1):
        if (folder / "pagehand.toml").exists() or (folder / ".git").exists():
            return folders[:count]
    return folders[:2]


class _Page(HTMLParser):
    def __init__(self, path: Path, script: Path) -> None:
        super().__init__()
        self.path, self._script = path, script
        #: The URL by which this page runs the script, or "" if it does not.
        self.src = ""
        self._scripts: list[dict[str, str]] = []
        self._configs: list[str] = []
        self._in_config = False
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if script.name in text:
            self.feed(_NAMES_A_FILE.sub(r"\1", _DJANGO_TAG.sub(_as_script_tag, text)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        self._in_config = tag == "py-config" and "src" not in given
        if tag == "py-config":
            self._configs.append(given.get("src", ""))
        elif tag == "script":
            self._scripts.append(given)
            if given.get("type") == "py":
                self._configs.append(given.get("config", ""))
                if self._is_the_script(given.get("src", "")):
                    self.src = given["src"]

    def handle_data(self, data: str) -> None:
        if self._in_config:
            self._configs[-1] += data

    def handle_endtag(self, tag: str) -> None:
        self._in_config = False

    def add_to(self, tag: Tag) -> None:
        for script in self._scripts:
            tag.has_own_pyscript |= bool(_OWN_PYSCRIPT.search(script.get("src", "")))
            if "data-key" in script:
                tag.sites.add(script["data-key"])
        for source in self._configs:
            base, config = self._read(source.strip())
            tag.packages += config.get("packages", [])
            for url, target in _entries(config.get("files", {})):
                # A file that a view serves has no place here, so a copy beside the script counts.
                found = self._find(urljoin(base, url)) or self._script.parent / target
                entry = (target, found if found.is_file() else None)
                if entry not in tag.files:
                    tag.files.append(entry)

    def _is_the_script(self, src: str) -> bool:
        beside = self.path.parent / _path(src).lstrip("/")
        if beside.is_file():
            return beside.samefile(self._script)
        return beside.name == self._script.name

    def _read(self, source: str) -> tuple[str, dict[str, Any]]:
        """Returns the URL from which a config's own URLs start, and the config."""
        base = ""
        if _CONFIG_FILE.fullmatch(source):
            if not (file := self._find(source)):
                raise ValueError(f"{source} is not among the project's files.")
            base, source = source, file.read_text(encoding="utf-8-sig").strip()
        return base, json.loads(source) if source.startswith("{") else tomllib.loads(source)

    def _find(self, url: str) -> Path | None:
        """Returns the file that lies to the script as `url` does to `src`, or is at that path."""
        wanted, script = (posixpath.join("/", _path(each)) for each in (url, self.src))
        places = [
            self.path.parent / _path(url).lstrip("/"),
            self._script.parent / posixpath.relpath(wanted, posixpath.dirname(script)),
            *(folder / wanted.lstrip("/") for folder in _project_folders(self._script)),
        ]
        return next((place for place in places if place.is_file()), None)


def _as_script_tag(django_tag: re.Match[str]) -> str:
    """Returns the script tag that `pagehand_server/django/markup.py` would write.

    That module needs Django's settings, so its rule is repeated here: each module gets the path
    that it has beside the script.
    """
    script, *modules = shlex.split(django_tag[1])
    folder = posixpath.join(posixpath.dirname(script), "")
    config = json.dumps({"files": {module: module.removeprefix(folder) for module in modules}})
    return f'<script type="py" src="{escape(script)}" config="{escape(config)}"></script>'


def _path(url: str) -> str:
    return unquote(urlsplit(url).path)


def _entries(files: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yields each file's URL and its path in the page, by PyScript's rules."""
    known: dict[str, str] = {}

    def filled(text: str) -> str:
        return _PLACEHOLDER.sub(lambda name: known.get(name[0], name[0]), text)

    for source, target in files.items():
        if _PLACEHOLDER.fullmatch(source):
            known[source] = filled(target)
        else:
            url, path = filled(source), filled(target or "./")
            yield url, path + posixpath.basename(url) if path.endswith("/") else path
