"""Publishes what a page fetches: its site's manifest of packages, and the files that it lists."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from ..core.config import Config
from .sites import Package, site_packages

_PUBLIC = {
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Resource-Policy": "cross-origin",
    "X-Content-Type-Options": "nosniff",
}


def package_routes(config: Config) -> list[BaseRoute]:
    """Returns the route that serves the packages. Raises SetupError if one cannot be had."""
    published = _published(config)

    async def send(request: Request) -> Response:
        found = published.get(request.path_params["path"])
        if isinstance(found, bytes):
            return Response(found, 200, _PUBLIC | {"Cache-Control": "no-cache"}, "application/json")
        if found is None:
            raise HTTPException(404, headers=_PUBLIC)
        # The file's address holds its hash, so it can be cached for good. It is an archive, and so
        # is compressed already.
        lasting = {"Cache-Control": "public, max-age=31536000, immutable"}
        return FileResponse(found, 200, _PUBLIC | lasting, "application/zip")

    return [Route("/packages/{path:path}", send)]


def package_files(config: Config) -> dict[str, bytes]:
    """Returns the files that `package_routes` would serve, by their path in a static export."""
    return {
        f"packages/{path}": found if isinstance(found, bytes) else found.read_bytes()
        for path, found in _published(config).items()
    }


def _published(config: Config) -> dict[str, bytes | Path]:
    sites = site_packages(config)
    manifests = {
        f"sites/{key}.json": {name: _entry(package) for name, package in packages.items()}
        for key, packages in sites.items()
    }
    manifests["any-site.json"] = _agreed(list(manifests.values()))
    files = {_address(p): p.path for site in sites.values() for p in site.values() if p.path}
    return {**files, **{path: json.dumps(entries).encode() for path, entries in manifests.items()}}


def _agreed(manifests: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns all sites' manifests merged, or {} if two of them disagree about a package.

    This is for a script that gives its site's key to `init`, and so imports packages before its
    site is known.
    """
    merged = {name: entry for manifest in manifests for name, entry in manifest.items()}
    return merged if all(manifest.items() <= merged.items() for manifest in manifests) else {}


def _address(package: Package) -> str:
    assert package.pin
    return f"{package.pin.sha256[:16]}/{package.pin.file}"


def _entry(package: Package) -> dict[str, Any]:
    """Returns a package's entry in the manifest, which `widget/web/page/python/wheels.js` reads."""
    if package.pin is None or package.path is None:
        return {"needs": package.needs, "imports": []}
    with ZipFile(package.path) as archive:
        imports = [] if package.pin.shared_library else _imports(archive.namelist())
    file = {
        "path": _address(package),
        "bytes": package.path.stat().st_size,
        "sharedLibrary": package.pin.shared_library,
    }
    return {"needs": package.needs, "imports": imports, "file": file}


def _imports(paths: Iterable[str]) -> list[str]:
    """Returns a wheel's top-level modules, whose names may differ from the package's."""
    tops = (path.partition("/") for path in paths if path.endswith((".py", ".pyc", ".so")))
    names = {top if slash else top.partition(".")[0] for top, slash, _ in tops}
    return sorted(name for name in names if name.isidentifier())
