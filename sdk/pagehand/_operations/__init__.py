"""Runs an operation of the site's API. A page downloads this package when it first runs one."""
