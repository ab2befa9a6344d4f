"""Publishes what a page fetches: its site's manifest of packages, and the files that it lists."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from ..core.config import Config
from .modules import modules_of, modules_used_by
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
    used_by = cache(lambda address: modules_used_by(files[address]))
    manifests = {path: _with_uses(manifest, used_by) for path, manifest in manifests.items()}
    return {**files, **{path: json.dumps(entries).encode() for path, entries in manifests.items()}}


def _agreed(manifests: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns all sites' manifests merged, or {} if two of them disagree about a package.

    This is for a script that gives its site's key to `init`, and so imports packages before its
    site is known.
    """
    merged = {name: entry for manifest in manifests for name, entry in manifest.items()}
    return merged if all(manifest.items() <= merged.items() for manifest in manifests) else {}


def _with_uses(manifest: dict[str, Any], used_by: Callable[[str], set[str]]) -> dict[str, Any]:
    """Adds to each entry the site's packages that its code may import without depending on them.

    The sandbox has no network, so it must be given those beforehand.
    """

    def may_use(name: str, entry: dict[str, Any]) -> list[str]:
        others = sorted(manifest.keys() - {name, *entry["needs"]}) if "file" in entry else []
        return [n for n in others if used_by(entry["file"]["path"]) & {*manifest[n]["imports"]}]

    return {name: entry | {"mayUse": may_use(name, entry)} for name, entry in manifest.items()}


def _address(package: Package) -> str:
    assert package.pin
    return f"{package.pin.sha256[:16]}/{package.pin.file}"


def _entry(package: Package) -> dict[str, Any]:
    """Returns a package's entry in the manifest, which `widget/web/page/python/wheels.js` reads."""
    if package.pin is None or package.path is None:
        return {"needs": package.needs, "imports": []}
    imports = [] if package.pin.shared_library else modules_of(package.path)
    file = {
        "path": _address(package),
        "bytes": package.path.stat().st_size,
        "sharedLibrary": package.pin.shared_library,
    }
    return {"needs": package.needs, "imports": imports, "file": file}
