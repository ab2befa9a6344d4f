"""Finds the imports that work on this machine, but would fail in the page.

It reads the source, so it also sees the imports inside handlers, which a check does not run.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ...core.contract import Declaration
from ...packages.target import page_modules, page_target

# An import under one of these may be meant to fail, or never to run, in the page.
_CATCHES = re.compile(r"\b(ImportError|ModuleNotFoundError)\b")
_CONDITION = re.compile(r"\b(TYPE_CHECKING|platform|version_info)\b")


@dataclass(frozen=True)
class Import:
    module: str
    file: Path
    line: int
    #: The page loads a package for an import only if that is outside any function.
    in_function: bool

    @property
    def top(self) -> str:
        return self.module.partition(".")[0]


def imports_of(script: Path, folders: Sequence[Path]) -> list[Import]:
    """Returns the imports of a script, and of the modules in `folders` that it reaches."""
    files, found = [script], []
    for file in files:
        try:
            tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError):
            continue  # The page's Python is newer, and may accept the file.
        for module, line, in_function in _imported(tree, False):
            found.append(Import(module, file, line, in_function))
            files += (own for own in _own_files(module, folders) if own not in files)
    return found


def is_in(folder: Path, module: str) -> bool:
    return (folder / f"{module}.py").is_file() or any((folder / module).glob("**/*.py"))


def not_in_python(imports: Iterable[Import]) -> list[Import]:
    """Returns the imports of modules that do not come with the page's Python."""
    return [each for each in imports if each.top not in page_modules()]


def package_problems(
    imports: Sequence[Import], listed: Iterable[str], by_tag: Iterable[str], by_tools: Iterable[str]
) -> Iterator[tuple[Import, str]]:
    """Yields each import that the page cannot serve, and why.

    `listed` are the site's requirements. `by_tag` and `by_tools` are those that the script's tag
    and the tools ask for.
    """
    if not imports:
        return
    providers = metadata.packages_distributions()

    def packages_of(each: Import) -> set[str]:
        return {canonicalize_name(name) for name in providers.get(each.top, [each.top])}

    available = _with_dependencies(listed)
    # A page that has loaded one package can fetch any other at its import. A tool's packages do
    # not count for that, since another tool may be called first.
    loads_at_start = any(by_tag) or not all(each.in_function for each in imports)
    for_tools = _with_dependencies(by_tools)
    # The modules of a package that is not installed here cannot be known.
    has_unknown = not all(map(_is_installed, available))
    for each in imports:
        packages = packages_of(each)
        name = min(packages & available or packages)
        if each.top in sys.stdlib_module_names:
            yield each, f"The page's Python does not have the standard module {each.top}."
        elif not packages & available:
            if each.top in providers or not has_unknown:
                advice = f'Add "{name}" to the site\'s `packages` in pagehand.toml.'
                yield each, f"The page cannot import {each.top}. {advice}"
        elif not (loads_at_start or packages & for_tools):
            advice = f'Give the tool packages=["{name}"], or import it at the top of the file.'
            yield each, f"The page does not load {name} for an import in a function. {advice}"


def unlisted(tool: Declaration, listed: Iterable[str]) -> list[str]:
    """Returns the names in a tool's `packages` that the site does not have."""
    if not tool.packages:
        return []
    return sorted(names_of(tool.packages) - _with_dependencies(listed))


def names_of(requirements: Iterable[str]) -> set[str]:
    return {canonicalize_name(requirement.name) for requirement in _parsed(requirements)}


def _parsed(requirements: Iterable[str]) -> Iterator[Requirement]:
    for text in requirements:
        # PyScript's `packages` may give a wheel's address, and a wheel's name starts with its own.
        name = text.rpartition("/")[2].partition("-")[0] if text.endswith(".whl") else text
        try:
            yield Requirement(name.strip())
        except InvalidRequirement:
            continue  # The server reports it when it starts.


def _with_dependencies(requirements: Iterable[str]) -> set[str]:
    """Returns the names of these packages, and of all that their copies on this machine need."""
    due, seen = list(_parsed(requirements)), set()
    for requirement in due:
        name = str(canonicalize_name(requirement.name))
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = _parsed(metadata.requires(name) or []) if _is_installed(name) else []
                due += (need for need in needs if page_target().needs(need, extra))
    return {name for name, _ in seen}


def _is_installed(name: str) -> bool:
    return any(True for _ in metadata.distributions(name=name))


def _own_files(module: str, folders: Sequence[Path]) -> Iterator[Path]:
    parts = module.split(".")
    for count in range(1, len(parts) + 1):
        path = "/".join(parts[:count])
        files = (f / name for f in folders for name in (f"{path}.py", f"{path}/__init__.py"))
        if file := next(filter(Path.is_file, files), None):
            yield file


def _imported(node: ast.AST, in_function: bool) -> Iterator[tuple[str, int, bool]]:
    match node:
        case ast.Import(names):
            yield from ((alias.name, node.lineno, in_function) for alias in names)
        case ast.ImportFrom(str(module), names, level=0):
            yield from ((f"{module}.{alias.name}", node.lineno, in_function) for alias in names)
        case ast.If(test) if _CONDITION.search(ast.unparse(test)):
            pass
        case ast.Try(_, handlers) if any(h.type and _catches(h.type) for h in handlers):
            pass
        case ast.With(items) if any(map(_catches, items)):
            pass
        case _:
            in_function |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.expr):
                    yield from _imported(child, in_function)


def _catches(node: ast.AST) -> bool:
    return bool(_CATCHES.search(ast.unparse(node)))
