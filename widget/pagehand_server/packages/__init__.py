"""Resolves, locks, caches and serves the Python packages that a site lists for its pages."""

from .published import package_files, package_routes

__all__ = ["package_files", "package_routes"]
