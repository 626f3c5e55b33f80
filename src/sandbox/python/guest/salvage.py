"""Reads what it can of pickles that do not all load, as when a module that one needs is gone."""

import pickle
from collections.abc import Callable
from typing import Any

# How many values each of the steps that can fail takes from the stack.
TAKES = {
    pickle.STACK_GLOBAL: 2,
    pickle.REDUCE: 2,
    pickle.BUILD: 2,
    pickle.NEWOBJ: 2,
    pickle.NEWOBJ_EX: 3,
}


class Lost(list):
    """Stands for what could not be made, so that the rest of its pickle can be read."""

    __hash__ = object.__hash__
    add = list.append

    def __setitem__(self, key: Any, value: Any) -> None:
        pass


class Memo(dict):
    """Notices the use of an object that belongs to a lost variable."""

    def __init__(self, reader: "Salvager") -> None:
        self.reader = reader
        self.doubtful: dict[int, str] = {}

    def __getitem__(self, index: int) -> Any:
        if index in self.doubtful:
            self.reader.problem = self.reader.problem or self.doubtful[index]
        return super().__getitem__(index)


def tolerating(step: Callable[[Any], None], takes: int) -> Callable[[Any], None]:
    def tolerant(reader: "Salvager") -> None:
        depth = len(reader.stack) - takes
        try:
            step(reader)
        except Exception as error:
            reader.problem = reader.problem or str(error)[:100]
            reader.stack[depth:] = [Lost()]

    return tolerant


class Salvager(pickle._Unpickler):
    """Much slower than the usual reader, which cannot go on after an error."""

    dispatch = pickle._Unpickler.dispatch | {
        code[0]: tolerating(pickle._Unpickler.dispatch[code[0]], takes)
        for code, takes in TAKES.items()
    }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.memo = Memo(self)
        self.problem = ""
        self.imported: set[int] = set()

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        self.imported.add(id(found))
        return found

    def load(self) -> Any:
        """Raises if any part of the next value is lost. It can be called again after that."""
        first, self.problem = len(self.memo), ""
        value = super().load()
        if not self.problem:
            return value
        for index in range(first, len(self.memo)):
            each = self.memo.get(index)
            if not isinstance(each, str | bytes | type(pickle)) and id(each) not in self.imported:
                self.memo.doubtful[index] = self.problem
        raise pickle.UnpicklingError(self.problem)
