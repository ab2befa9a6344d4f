"""The page: the only code that imports js, pyodide or pyscript; and requests to its site."""
