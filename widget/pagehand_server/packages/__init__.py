"""The Python packages that a site lists for its pages: resolved, locked, cached and served."""

from .published import package_files, package_routes

__all__ = ["package_files", "package_routes"]
