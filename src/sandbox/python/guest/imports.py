"""Finds what code imports, so that the page can fetch those packages before it runs."""

import ast
import importlib.util
import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from typing import Any

from . import link

# The first needs the second, and does not declare it.
ALSO = {"zoneinfo": "tzdata"}
SKIPPED_FOLDERS = {"node_modules", "site-packages", "__pycache__"}
MAX_SCANNED = 500
MAX_NAMES = 1000

loaded: dict[str, bytes | None] = {}
"""The source of each workspace module, as it was imported."""

examined: set[str] = set()
"""The modules that `note_loaded` has looked at."""

compiled: dict[str, bytes] = {}
"""The same by path, from the moment of the import, since the cell may go on to edit the file."""

get_data = SourceFileLoader.get_data


def remembering_get_data(loader: SourceFileLoader, path: Any) -> bytes:
    data = get_data(loader, path)
    if path == loader.path and str(path).startswith(f"{link.WORKSPACE}/"):
        compiled[path] = data
    return data


SourceFileLoader.get_data = remembering_get_data


def names_in(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def dotted_in(tree: ast.AST) -> set[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Import))
    return {alias.name for node in nodes for alias in node.names if "." in alias.name}


def names_in_file(path: Path) -> set[str]:
    try:
        return names_in(ast.parse(path.read_bytes()))
    except (OSError, SyntaxError, ValueError):
        return set()


def workspace_files() -> list[Path]:
    files = []
    for folder, folders, names in os.walk(link.WORKSPACE):
        folders[:] = [name for name in folders if name not in SKIPPED_FOLDERS and name != ".git"]
        files += [Path(folder, name) for name in names if name.endswith(".py")]
    return files


async def provide(names: Iterable[str], start: Iterable[Path] = ()) -> None:
    """Fetches what these modules and files need, and what the workspace modules among them need."""
    refresh()
    files: list[Path] | None = None
    unread, read = list(start), set()
    waiting, seen, missing = set(names), set(), []
    while waiting or (unread and len(read) < MAX_SCANNED):
        if not waiting:
            path = unread.pop()
            if path not in read:
                read.add(path)
                waiting = names_in_file(path) - seen
            continue
        name = waiting.pop()
        seen.add(name)
        name = ALSO.get(name, name)
        if name in sys.modules or name in sys.stdlib_module_names:
            continue
        origin = origin_of(name)
        if not origin:
            missing.append(name)
        if not origin or origin.startswith(link.WORKSPACE):
            # By name, wherever it is, since code may add to sys.path before it imports.
            files = workspace_files() if files is None else files
            unread += [path for path in files if name in (path.stem, *path.parts[2:-1])]
    await fetch(missing)


async def fetch(names: list[str]) -> None:
    # micropip has no network here, and would only mislead.
    wanted = sorted(name for name in names if name != "micropip" and len(name) < 100)
    if wanted:
        await link.worker.need(json.dumps(wanted[:MAX_NAMES]))
        refresh()


def origin_of(name: str) -> str | None:
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(name)
        return spec and spec.origin
    return None


def refresh() -> None:
    """As `importlib.invalidate_caches`, without having the standard library's zip read again."""
    for path, finder in list(sys.path_importer_cache.items()):
        if finder is None:
            del sys.path_importer_cache[path]
        elif isinstance(finder, FileFinder):
            finder.invalidate_caches()


def missing_module(error: BaseException | None) -> str | None:
    """A library may turn the failure of an import of its own into another error."""
    for _ in range(10):
        if isinstance(error, ModuleNotFoundError) and error.name:
            name = error.name.partition(".")[0]
            return None if name in sys.stdlib_module_names or origin_of(name) else name
        error = error and (error.__cause__ or error.__context__)
    return None


def advise(error: BaseException) -> str:
    if not missing_module(error):
        return ""
    problems = dict.fromkeys(link.worker.problems().splitlines())
    return "\n".join(problems or ["If that is a package, install it first."]) + "\n"


async def advise_cell(error: BaseException) -> str:
    name = missing_module(error)
    if name and not link.worker.problems():
        await fetch([name])
        if origin_of(name):
            return f"{name} has now been fetched. Run the code again.\n"
    return advise(error)


def source_of(name: str) -> bytes | None:
    with suppress(AttributeError, KeyError, OSError):
        return Path(sys.modules[name].__file__).read_bytes()
    return None


def note_loaded() -> None:
    for name in sys.modules.keys() - examined:
        examined.add(name)
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(f"{link.WORKSPACE}/"):
            loaded[name] = compiled[file] if file in compiled else source_of(name)
    compiled.clear()


def forget_edited() -> None:
    """After an edit, all workspace modules are read again, since one may import another."""
    if any(source_of(name) != source for name, source in loaded.items()):
        for name in loaded:
            sys.modules.pop(name, None)
            examined.discard(name)
        loaded.clear()
