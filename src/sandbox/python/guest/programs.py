"""The `python` command."""

import ast
import atexit
import gc
import getopt
import json
import linecache
import os
import platform
import runpy
import sys
import warnings
from pathlib import Path
from types import ModuleType

import __main__

from . import imports, link
from .endings import flush, flush_files, run_to_end

USAGE = "This python takes FILE, -c CODE, -m MODULE, --version, or code on stdin."
# Its cache would be stored with the workspace.
PYTEST_OPTIONS = "-o cache_dir=/tmp/.pytest_cache"


async def run_program(request: str) -> int:
    given = json.loads(request)
    os.chdir(given["cwd"])
    os.environ.update({name: value for name, value in given["env"].items() if name != "HOME"})
    os.environ["PYTEST_ADDOPTS"] = f"{PYTEST_OPTIONS} {os.environ.get('PYTEST_ADDOPTS', '')}"
    folders = os.environ.get("PYTHONPATH", "").split(":")
    sys.path[1:1] = [os.path.abspath(folder) for folder in folders if folder]

    usual_hook = sys.excepthook

    async def work() -> None:
        try:
            await start(given["args"])
        except Exception as error:
            if sys.excepthook is usual_hook:
                raise
            sys.excepthook(type(error), error, error.__traceback__)
            raise SystemExit(1) from None

    async def advise(error: BaseException) -> str:
        return imports.advise(error)

    status = await run_to_end(work, advise)
    shut_down()
    return status


def shut_down() -> None:
    """As Python does at exit. An archive that was left open is whole only once it is dropped."""
    atexit._run_exitfuncs()
    imports.note_loaded()
    for module in [__main__, *(sys.modules[name] for name in imports.loaded)]:
        space = vars(module)
        for name in reversed([name for name in space if is_dropped(name, space[name])]):
            space.pop(name, None)
    if link.worker.isOpenForWriting():
        flush_files()
        gc.collect()
    flush(sys.stdout, sys.stderr)


def is_dropped(name: str, value: object) -> bool:
    """Modules, classes, functions and constants stay, since a `__del__` may use them."""
    is_kept = callable(value) or issubclass(type(value), ModuleType | str | int | float)
    return not is_kept and not name.startswith("__")


def refuse(message: str, status: int = 2) -> SystemExit:
    print(f"python: {message}", file=sys.stderr)
    return SystemExit(status)


def read_options(args: list[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Python's own options end with -c or -m, so the shortest start that has one is taken."""
    problem = None
    for end in range(len(args) + 1):
        try:
            options, rest = getopt.getopt(args[:end], "c:m:W:X:bBEIOPqsSuVh", ["version", "help"])
        except getopt.GetoptError as error:
            problem = error
            continue
        if rest or end == len(args) or (options and options[-1][0] in ("-c", "-m")):
            return options, rest + args[end:]
    raise refuse(f"{problem}. {USAGE}")


async def start(args: list[str]) -> None:
    pairs, rest = read_options(args)
    options = dict(pairs)
    warnings._processoptions([value for option, value in pairs if option == "-W"])
    optimize = sum(option == "-O" for option, _ in pairs)
    if "-V" in options or "--version" in options:
        print(f"Python {platform.python_version()}")
    elif "-h" in options or "--help" in options:
        print(USAGE)
    elif "-m" in options:
        await run_module(options["-m"], rest)
    elif "-c" in options:
        sys.argv = ["-c", *rest]
        await run_source(options["-c"], "<string>", optimize)
    elif rest and rest[0] != "-":
        sys.argv = rest
        await run_file(Path(rest[0]).absolute(), optimize)
    else:
        sys.argv = rest or [""]
        await run_source(sys.stdin.read(), "<stdin>", optimize)


async def run_source(source: str | bytes, name: str, optimize: int) -> None:
    if isinstance(source, str):
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    tree = ast.parse(source, name)
    await imports.provide(imports.names_in(tree))
    exec(compile(tree, name, "exec", optimize=optimize), vars(__main__))


async def run_file(path: Path, optimize: int) -> None:
    file = Path(os.path.normpath(path / "__main__.py" if path.is_dir() else path))
    try:
        source = file.read_bytes()
    except OSError as error:
        raise refuse(f"can't open file '{file}': {error.strerror}") from None
    sys.path[0] = str(file.parent)
    __main__.__file__ = str(file)
    await run_source(source, str(file), optimize)


async def run_module(name: str, args: list[str]) -> None:
    if name in ("venv", "ensurepip", "virtualenv"):
        raise refuse("there are no virtual environments. pip installs for this workspace.", 1)
    top = name.partition(".")[0]
    files = imports.workspace_files() if top in ("pytest", "unittest", "doctest") else []
    tests = [file for file in files if "test" in file.name or any(file.name in a for a in args)]
    sys.path[0] = os.getcwd()
    await imports.provide([top], tests)
    if top not in sys.modules and not imports.origin_of(top) and not os.path.isdir(top):
        advice = imports.advise(ModuleNotFoundError(name=top))
        raise refuse(f"No module named {top}\n{advice}".rstrip(), 1)
    sys.argv = [name, *args]
    runpy.run_module(name, run_name="__main__", alter_sys=True)
