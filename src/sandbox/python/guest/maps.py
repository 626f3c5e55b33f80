"""Here a mapped file is a copy, which is written back through the descriptor that mapped it."""

import mmap
import os
import weakref
import zlib
from contextlib import suppress
from typing import Any, Self

checksums: weakref.WeakKeyDictionary[mmap.mmap, int | None] = weakref.WeakKeyDictionary()
"""Of each map, when it was last written back."""


class Map(mmap.mmap):
    """Has a descriptor of its own, since callers such as `numpy.memmap` close theirs."""

    def __new__(cls, fileno: int, *args: Any, **options: Any) -> Self:
        if fileno == -1:
            return super().__new__(cls, fileno, *args, **options)
        own = os.dup(fileno)
        try:
            mapped = super().__new__(cls, own, *args, **options)
        except BaseException:
            os.close(own)
            raise
        mapped._descriptor = own
        checksums[mapped] = None
        return mapped

    def __del__(self) -> None:
        with suppress(AttributeError, BufferError, OSError):
            self.close()
            os.close(self._descriptor)


mmap.mmap = Map


def write_back() -> None:
    """Only those that changed, or a copy could undo an edit of its file."""
    for mapped, before in list(checksums.items()):
        with suppress(OSError, ValueError):
            checksums[mapped] = zlib.crc32(mapped)
            if checksums[mapped] != before:
                mapped.flush()
