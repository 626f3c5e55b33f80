"""How a cell or a program ends: its error, its exit code, and what it left running."""

import asyncio
import atexit
import gc
import io
import os
import sys
import traceback
import weakref
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NoReturn

from pyodide.webloop import WebLoop

from . import link, maps

# A task may catch its cancellation, and need some turns to clean up.
TURNS_TO_CLEAN_UP = 10

scheduled: weakref.WeakSet[asyncio.Handle] = weakref.WeakSet()
call_later = WebLoop.call_later


def remembering_call_later(*args: Any, **options: Any) -> asyncio.Handle:
    handle = call_later(*args, **options)
    scheduled.add(handle)
    return handle


def exit_at_once(status: int) -> NoReturn:
    """The real `os._exit` ends Pyodide, and the run's files would be lost with it."""
    atexit._clear()
    raise SystemExit(status)


WebLoop.call_later = remembering_call_later
os._exit = exit_at_once


async def run_to_end(
    work: Callable[[], Awaitable[None]], advise: Callable[[BaseException], Awaitable[str]]
) -> int:
    """Gives the exit code. `advise` may add to the report of an error."""
    streams = sys.stdout, sys.stderr
    try:
        await work()
        status = 0
    except SystemExit as ending:
        status = status_of(ending.code)
    except BaseException as error:
        flush(*streams)
        report = describe(error) + await advise(error)
        with suppress(ValueError):
            streams[1].write(report)
        status = 130 if isinstance(error, KeyboardInterrupt) else 1
    await end_tasks()
    flush(sys.stdout, sys.stderr, *streams)
    if link.worker.isOpenForWriting():
        flush_files()
    return status


def status_of(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) % 256
    print(code, file=sys.stderr)
    return 1


def describe(error: BaseException) -> str:
    """A traceback with the user's lines only."""
    report = traceback.TracebackException.from_exception(error)
    left = [report]
    while left:
        each = left.pop()
        each.stack[:] = [frame for frame in each.stack if is_users(frame.filename)]
        left += filter(None, [each.__cause__, each.__context__, *(each.exceptions or [])])
    return "".join(report.format())


def is_users(file: str) -> bool:
    return file.startswith(("<cell ", "<stdin>", "<string>", f"{link.WORKSPACE}/", "/tmp/"))


async def end_tasks() -> None:
    """Nothing runs between runs, where no limit would hold."""
    for _ in range(TURNS_TO_CLEAN_UP):
        others = asyncio.all_tasks() - {asyncio.current_task()}
        if not others:
            break
        for task in others:
            task.cancel()
        await asyncio.sleep(0)
    for handle in list(scheduled):
        handle.cancel()
    link.forget_calls()


def flush(*files: Any) -> None:
    for file in files:
        with suppress(Exception):
            file.flush()


def flush_files() -> None:
    """What was written to a file that is still open belongs to this run."""
    kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    flush(*(each for each in gc.get_objects() if type(each) in kinds))
    maps.write_back()
