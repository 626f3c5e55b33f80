"""Runs code as a notebook runs a cell."""

import ast
import contextvars
import inspect
import linecache
import os
import re
import sys
from contextlib import suppress
from types import CodeType

import __main__

from . import figures, imports
from .endings import run_to_end

FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
MAGIC = re.compile(r"\s*[%!]")
NO_MAGIC = "There are no % or ! commands. Install packages and run commands with the other tools.\n"

count = 0
"""The number of the last cell."""

dotted: set[str] = set()
"""Modules such as `os.path` that cells imported, since no variable names them."""

notice = ""
"""Said before the next cell."""

context = contextvars.Context()
"""Each cell is a new task, which would forget the settings of `decimal` and numpy."""

folder_to_make = ""
"""The working directory, if it was empty and so not stored. Only a cell's changes reach the page."""


def remember(name: str, code: str) -> None:
    """For tracebacks and `inspect.getsource`."""
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)


async def run_cell(code: str) -> int:
    global count, notice, folder_to_make
    count += 1
    name = f"<cell {count}>"
    remember(name, code)
    for variable, value in context.items():
        variable.set(value)
    mend_streams()
    sys.stderr.write(notice)
    notice = ""
    if folder_to_make:
        with suppress(OSError):
            os.makedirs(folder_to_make, exist_ok=True)
            os.chdir(folder_to_make)
        folder_to_make = ""
    # pandas fits its tables to this.
    os.environ.setdefault("COLUMNS", "160")

    async def work() -> None:
        tree = compile(code, name, "exec", FLAGS | ast.PyCF_ONLY_AST)
        imports.forget_edited()
        await imports.provide(imports.names_in(tree))
        dotted.update(imports.dotted_in(tree))
        is_shown = tree.body and isinstance(tree.body[-1], ast.Expr)
        last = tree.body.pop() if is_shown and not code.rstrip().endswith(";") else None
        statements = compile(tree, name, "exec", FLAGS)
        expression = last and compile(ast.Expression(last.value), name, "eval", FLAGS)
        try:
            await evaluate(statements)
            if expression:
                figures.display(await evaluate(expression))
        finally:
            imports.note_loaded()
            figures.show_open()

    async def advise(error: BaseException) -> str:
        if isinstance(error, SyntaxError) and MAGIC.match(error.text or ""):
            return NO_MAGIC
        return await imports.advise_cell(error)

    status = await run_to_end(work, advise)
    keep_context()
    return status


def keep_context() -> None:
    global context
    context = contextvars.copy_context()


async def evaluate(code: CodeType) -> object:
    value = eval(code, vars(__main__))
    return await value if code.co_flags & inspect.CO_COROUTINE else value


def mend_streams() -> None:
    """An earlier cell may have closed them, as `exit()` does."""
    for descriptor, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
        if getattr(getattr(sys, name), "closed", False):
            stream = open(descriptor, mode, buffering=1, encoding="utf-8", closefd=False)
            setattr(sys, name, stream)
