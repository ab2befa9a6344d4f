"""`pagehand export`: the assistant as static files."""

import hashlib
import io
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2.utils import htmlsafe_json_dumps

from ..articles.ingest.folder import Vectors, load_library
from ..articles.search.embedder import (
    MAX_CHARACTERS,
    MAX_TOKENS,
    MODEL_FILE,
    TOKENIZER_FILE,
    Embedder,
    model_file,
)
from ..articles.search.library import Library
from ..config_file import load_config
from ..core.config import Config, Site
from ..core.errors import SetupError
from ..core.model import BASIC
from ..http.articles import article_page, home_of
from ..http.assets import BUILT, frame_policy, frame_site, frame_template
from ..packages import package_files
from .folder import write_folder
from .library import library_files

#: The contents of files, by their relative paths with forward slashes.
Files = dict[str, bytes]

_PACKAGE = Path(__file__).parents[1]
# The modules that `worker.py` imports, less those in _SERVER_ONLY. Their parent packages need no
# `__init__.py` in the worker.
_WORKER_CODE = ("core/*.py", "articles/search/*.py", "models/basic/*.py", "static/*.py")
_SERVER_ONLY = (
    "core/config.py",
    "search/embedder.py",
    "static/export.py",
    "static/folder.py",
    "static/documentation.py",
)
# Only files above this size count towards the progress bar, which smaller ones would not move.
_LARGE_BYTES = 100_000
# The frame fills in the words, in the page's language.
_PROGRESS = """
    <div id="download" hidden>
      <p role="status" data-text="preparing"></p>
      <p role="alert" data-text="error_offline"></p>
      <span aria-hidden="true"></span>
      <progress data-label="preparing"></progress>
      <button data-text="retry"></button>
    </div>"""


def run_export(config_path: str, out: Path) -> None:
    config = load_config(config_path)
    files = assistant_files(config, within_site=any(out.resolve().parent.glob("index.*")))
    for key, site in config.sites.items():
        if site.articles is not None:
            _check_apart(key, (config.folder / site.articles).resolve(), out.resolve(), files)
    write_folder(out, files)
    print(f"Exported the assistant to {out} ({sum(map(len, files.values())) / 1e6:.0f} MB).")
    if any(site.feedback for site in config.sites.values()):
        print("It has no feedback buttons: without a server, nobody would get the ratings.")
    if any(site.history for site in config.sites.values()):
        print("It has no History button: without a server, nobody can be signed in.")
    print("Publish that folder. If its address is /assistant/, add to each page:")
    for key in config.sites:
        print(f'  <script src="/assistant/pagehand.js" data-key="{key}" defer></script>')


def assistant_files(
    config: Config, *, libraries: Mapping[str, Library] | None = None, within_site: bool = False
) -> Files:
    """Returns all of an export's files.

    `libraries` replaces the folders of articles, by site key. `within_site` says that the export's
    folder lies beside the site's home page.
    """
    for key, site in config.sites.items():
        if site.require_identity:
            raise SetupError(
                f"sites.{key} has require_identity, but anybody can read an export's files, and "
                "nothing there can check a token. Use `pagehand serve`."
            )
        if site.api is not None:
            raise SetupError(
                f"sites.{key} has an api, whose operations a server must list and search: use "
                "`pagehand serve`, or export from a config without it."
            )
        if site.agent is not None:
            raise SetupError(
                f'An export can hold only the model "{BASIC}", but sites.{key} has an agent, '
                "which needs a server: use `pagehand serve`, or export from a config without it."
            )
    if config.model != BASIC:
        raise SetupError(
            f'An export can hold only the model "{BASIC}", but the config has "{config.model}". '
            "A language model needs a server to keep its key: use `pagehand serve`, or export "
            f'from a config with model = "{BASIC}" and no base_url.'
        )
    # Feedback and history are off, because a rating would stay in the visitor's browser, and
    # nothing there can verify a user.
    off = {"feedback": False, "history": False}
    sites = {key: site.model_copy(update=off) for key, site in config.sites.items()}
    config = config.model_copy(update={"sites": sites})
    template = frame_template()
    embedder = Embedder.load()
    # The compressed copies are left out, since a static host would not know to send them.
    web = read_folder(BUILT / "web")
    files = {name: content for name, content in web.items() if not name.endswith((".br", ".gz"))}
    # The runtime's archives are built uncompressed, for the server to send with Brotli. A static
    # host may not compress them, so they are deflated here.
    files |= {name: _deflated(files[name]) for name in files if fnmatch(name, "runtime/*.zip")}
    files |= read_folder(BUILT / "static", "static/")
    for name, source in (("model.onnx", MODEL_FILE), ("tokenizer.json", TOKENIZER_FILE)):
        files[f"static/{name}"] = Path(model_file(source)).read_bytes()
    files["static/worker.zip"] = _zip(worker_code())
    for key, site in config.sites.items():
        library = (libraries or {}).get(key)
        if site.articles is not None:
            library = load_library(config.folder / site.articles, embedder, site.articles_url)
        files |= _article_files(key, site, library, within_site)
    files |= package_files(config)
    policy = frame_policy(config.sites.values(), "'self'")
    files["frame.html"] = _frame(template, policy, _settings(config, files, embedder)).encode()
    return files


def worker_code() -> Files:
    paths = (path for pattern in _WORKER_CODE for path in _PACKAGE.glob(pattern))
    code = {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    return {name: content for name, content in code.items() if not name.endswith(_SERVER_ONLY)}


def read_folder(folder: Path, prefix: str = "") -> Files:
    """Returns a folder's files, without hidden ones and Python's caches."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        prefix + name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def _article_files(key: str, site: Site, library: Library | None, within_site: bool) -> Files:
    index = f"static/libraries/{key}.zip"
    if library is None:
        return {index: _zip({})}
    vectors = cast(Vectors, library.similarity).matrix.astype("<f4").tobytes()
    pages = {}
    for article in library.articles:
        if article.url is None:
            name = f"articles/{key}/{article.id}.html"
            # A relative link also works if the site is under a path of its origin.
            home = "../" * (name.count("/") + 1) if within_site else home_of(site)
            pages[name] = article_page(article, home).encode()
    return {index: _zip(library_files(library, vectors)), **pages}


def _settings(config: Config, files: Files, embedder: Embedder) -> dict[str, Any]:
    """Returns the settings for `worker.py`. `widget/web/static/types.js` has their shape."""
    return {
        "sites": {
            key: {"frame": frame_site(config, key), "config": _public(site)}
            for key, site in config.sites.items()
        },
        "limits": config.limits.model_dump(),
        "retentionDays": config.retention_days,
        "release": hashlib.sha256(files["static/worker.zip"]).hexdigest()[:16],
        "interpreter": next(name for name in files if name.endswith("/interpreter.js")),
        "dimensions": len(embedder("")),
        "maxTokens": MAX_TOKENS,
        "maxCharacters": MAX_CHARACTERS,
        "sizes": {name: len(file) for name, file in files.items() if len(file) > _LARGE_BYTES},
    }


def _public(site: Site) -> dict[str, Any]:
    """Returns a site's settings without its instructions or its folder of articles.

    Anyone can read an export, and `basic` uses neither.
    """
    return site.model_dump() | {"instructions": "", "articles": None}


def _frame(template: str, policy: str, settings: dict[str, Any]) -> str:
    """Returns the server's frame adapted for an export.

    Its policy is a tag, and its script is the one that needs no server.
    """
    head = f"""
    <meta http-equiv="Content-Security-Policy" content="{policy}" />
    <link rel="stylesheet" href="static/download.css" />
    <script type="application/json" id="static">{htmlsafe_json_dumps(settings)}</script>"""
    for mark, addition in (("<main>", _PROGRESS), ('<meta charset="utf-8" />', head)):
        before, after = template.split(mark)
        template = before + mark + addition + after
    return template.replace('src="frame.js"', 'src="static/main.js"')


def _zip(files: Files) -> bytes:
    """Returns a zip archive. Every entry is dated 1980, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)
    return buffer.getvalue()


def _deflated(archive: bytes) -> bytes:
    with ZipFile(io.BytesIO(archive)) as stored:
        return _zip({name: stored.read(name) for name in stored.namelist()})


def _check_apart(key: str, articles: Path, out: Path, files: Files) -> None:
    if any((out / name).is_relative_to(articles) for name in files):
        raise SetupError(
            f"The export would write into {articles}, and its files would be read as articles of "
            f'the site "{key}". Choose another folder for --out.'
        )
