"""Connects the SDK to the real page, and sends requests to its site.

Only this package imports js, pyodide or pyscript.
"""
