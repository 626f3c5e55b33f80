"""Turns the variables into runs of bytes and back.

One pickler writes them all, so objects that two variables share stay shared. The runs are a header,
a pickle for each large variable, one run with all the other pickles, and then each large buffer,
such as an array's. What did not change gives the same bytes, and so is not stored again.
"""

import hashlib
import importlib
import io
import json
import linecache
import pickle
import site
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import __main__

from . import cells, imports, link, settings
from .pickling import Pickler
from .salvage import Salvager

LARGE_BYTES = 64 * 1024
OWN_NAMES = {*vars(__main__), "__warningregistry__", "__conditional_annotations__", "__annotate__"}
SITE = site.getsitepackages()[0]
MAX_NAMED = 30

large: list[str] = []
"""The variables with large pickles. They go first, as each one's bytes depend on those before."""

unkept: dict[str, str] = {}
"""Why each variable was left out of the last capture."""

packages: set[str] = set()
examined: set[str] = set()


class Writer:
    def __init__(self, variables: dict[str, Any], most: int) -> None:
        self.room = most
        self.most = most
        self.pieces: list[bytes] = []
        self.buffers: list[memoryview] = []
        self.pickler = Pickler(self, self.keep_inside, variables)

    def take(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise OverflowError(f"at most {self.most >> 20} MB of variables are kept")

    def write(self, piece: Any) -> None:
        self.take(memoryview(piece).nbytes)
        self.pieces.append(piece)

    def keep_inside(self, buffer: pickle.PickleBuffer) -> bool:
        view = buffer.raw()
        if view.nbytes >= LARGE_BYTES:
            self.take(view.nbytes)
            self.buffers.append(view)
        return view.nbytes < LARGE_BYTES

    def dump(self, name: str, value: Any) -> bytes | None:
        """After a failure, what it gives is of no use, but it still finds further failures."""
        self.pieces, room = [], self.room
        try:
            self.pickler.dump(value)
            return b"".join(self.pieces)
        except BaseException as error:
            self.room = room
            unkept[name] = describe(value, error)
            return None


def describe(value: Any, error: BaseException) -> str:
    if isinstance(error, OverflowError | MemoryError):
        return f"too large: {error}"
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if issubclass(type(value), io.IOBase):
        return "an open file"
    return str(error).replace("cannot pickle", "it is or holds a")[:100]


def is_closed_file(value: Any) -> bool:
    """Every `with open(...) as file` leaves one."""
    return type(value).__module__ == "_io" and getattr(value, "closed", False) is True


def capture(most: int) -> list[Any]:
    variables = {
        name: value
        for name, value in vars(__main__).items()
        if name not in OWN_NAMES and not is_closed_file(value)
    }
    suspects = [name for name in unkept if name in variables]
    unkept.clear()
    with warnings.catch_warnings(action="ignore"):
        for name in suspects:
            Writer(variables, most).dump(name, variables[name])
        writer, pickles = write_all(variables, most)

    files = sorted(file for file in writer.pickler.files if file.startswith("<cell "))
    header = {
        "names": list(pickles),
        "order": [name for name in variables if name in pickles],
        "large": large,
        "unkept": unkept,
        "cells": {file: "".join(linecache.getlines(file)) for file in files},
        "dotted": sorted(cells.dotted & sys.modules.keys()),
        "packages": packages_in_use(),
        "settings": cells.context.run(settings.capture),
    }
    small = b"".join(each for name, each in pickles.items() if name not in large)
    return [json.dumps(header).encode(), *(pickles[name] for name in large), small, *writer.buffers]


def hashes_of(runs: list[Any], size: int) -> str:
    """Chromium gives a worker with an opaque origin no `crypto.subtle`."""

    def of(run: memoryview) -> list[str]:
        chunks = (run[at : at + size] for at in range(0, len(run), size))
        return [hashlib.blake2b(chunk, digest_size=16).hexdigest() for chunk in chunks]

    return json.dumps([of(memoryview(run)) for run in runs])


def write_all(variables: dict[str, Any], most: int) -> tuple[Writer, dict[str, bytes]]:
    has_reordered = False
    while True:
        kept = {name: value for name, value in variables.items() if name not in unkept}
        large[:] = [name for name in large if name in kept]
        writer = Writer(kept, most)
        order = [*large, *(name for name in kept if name not in large)]
        pickles = {name: writer.dump(name, kept[name]) for name in order}
        if None in pickles.values():
            continue
        grown = [name for name in order[len(large) :] if len(pickles[name]) >= LARGE_BYTES]
        if has_reordered or not grown:
            return writer, pickles
        large.extend(grown)
        has_reordered = True


def packages_in_use() -> list[str]:
    for name in sys.modules.keys() - examined:
        examined.add(name)
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(SITE):
            packages.add(name.partition(".")[0])
    return sorted(packages - {__package__})


async def restore(sizes: str, fill: Callable[[list[bytearray]], None]) -> None:
    runs = [bytearray(size) for size in json.loads(sizes)]
    fill(runs)
    header = json.loads(runs.pop(0))
    large[:] = header["large"]
    stream = b"".join(runs[: len(large) + 1])
    del runs[: len(large) + 1]

    settings.restore_before_imports(header["settings"])
    await imports.provide(header["packages"])
    for name, code in header["cells"].items():
        cells.remember(name, code)
        cells.count = max(cells.count, int(name.strip("<cel >")))
    cells.dotted.update(header["dotted"])
    for name in header["dotted"]:
        with suppress(BaseException):
            importlib.import_module(name)
    lost = header["unkept"] | read_all(header["names"], stream, runs)
    space = vars(__main__)
    for name in header["order"]:
        if name in space:
            space[name] = space.pop(name)
    imports.note_loaded()
    lost |= settings.restore_after_imports(header["settings"])
    cells.notice = notice_of(lost)


def read_all(names: list[str], stream: bytes, buffers: list[bytearray]) -> dict[str, str]:
    """Sets the variables, and gives the reason for each that could not be."""
    space, lost = vars(__main__), {}
    with suppress(BaseException):
        reader = pickle.Unpickler(io.BytesIO(stream), buffers=buffers)
        for name in names:
            space[name] = reader.load()
        return lost
    reader = Salvager(io.BytesIO(stream), buffers=buffers)
    for name in names:
        space.pop(name, None)
        try:
            space[name] = reader.load()
        except pickle.UnpicklingError as error:
            lost[name] = str(error)
    return lost


def notice_of(lost: dict[str, str]) -> str:
    if not lost:
        return ""
    named = [f"{name} ({reason})" for name, reason in lost.items()]
    more = f", and {len(named) - MAX_NAMED} more" if len(named) > MAX_NAMED else ""
    listed = "; ".join(named[:MAX_NAMED]) + more
    problems = link.worker.problems()
    return f"[Python was restarted with its variables, except: {listed}. {problems}".strip() + "]\n"
