"""Reads what it can of pickles that do not all load, as when a module that one needs is gone."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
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


def postponing(step: Callable[[Any, list], None], takes: int | None) -> Callable[[Any], None]:
    """For steps that fill a collection. In a cycle, an item may have no hash until it is whole."""

    def patient(reader: "Salvager") -> None:
        if takes is None:
            items = reader.pop_mark()
        else:
            items = reader.stack[-takes:]
            del reader.stack[-takes:]
        target = reader.stack[-1]
        fill = partial(step, target, items)
        if id(target) not in reader.postponed:
            with suppress(Exception):
                return fill()
        reader.postponed.setdefault(id(target), []).append(fill)

    return patient


def add_items(target: Any, items: list[Any]) -> None:
    for item in items:
        target.add(item)


def append_items(target: Any, items: list[Any]) -> None:
    for item in items:
        target.append(item)


def set_items(target: Any, items: list[Any]) -> None:
    for key, value in zip(items[::2], items[1::2]):
        target[key] = value


def load_frozenset(reader: "Salvager") -> None:
    items = reader.pop_mark()
    tolerating(lambda _: reader.append(frozenset(items)), 0)(reader)


class Salvager(pickle._Unpickler):
    """Much slower than the usual reader, which cannot go on after an error."""

    dispatch = pickle._Unpickler.dispatch | {
        code[0]: tolerating(pickle._Unpickler.dispatch[code[0]], takes)
        for code, takes in TAKES.items()
    }
    dispatch |= {
        pickle.ADDITEMS[0]: postponing(add_items, None),
        pickle.APPEND[0]: postponing(append_items, 1),
        pickle.APPENDS[0]: postponing(append_items, None),
        pickle.SETITEM[0]: postponing(set_items, 2),
        pickle.SETITEMS[0]: postponing(set_items, None),
        pickle.FROZENSET[0]: load_frozenset,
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
        self.postponed: dict[int, list[Callable[[], None]]] = {}
        value = super().load()
        for fills in self.postponed.values():
            try:
                for fill in fills:
                    fill()
            except Exception as error:
                self.problem = self.problem or str(error)[:100]
        if not self.problem:
            return value
        for index in range(first, len(self.memo)):
            each = self.memo.get(index)
            if not isinstance(each, str | bytes | type(pickle)) and id(each) not in self.imported:
                self.memo.doubtful[index] = self.problem
        raise pickle.UnpicklingError(self.problem)
