"""Also keeps what cells define, where `pickle` stores only the name of a function or class."""

import abc
import annotationlib
import ast
import builtins
import dataclasses
import enum
import functools
import gc
import importlib
import itertools
import marshal
import pickle
import re
import sys
import types
import typing
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

type Reduced = tuple[Any, ...]

CachedFunction = type(functools.cache(len))
DISPATCHER_CODE = functools.singledispatch(len).__code__
FUNCTION_PARTS = (
    "__defaults__ __kwdefaults__ __dict__ __doc__ __module__ __name__ __qualname__ __type_params__"
).split()
# What a class needs at its creation, and what creating it makes anew.
EARLY = ("__module__", "__qualname__", "__doc__", "__slots__", "__orig_bases__", "__type_params__")
REMADE = {"_abc_impl", "__annotate_func__", "__annotations_cache__", "__slotnames__"}

# Libraries compare with these by identity.
SINGLETONS = {
    id(getattr(module, name)): (getattr, (module, name))
    for module, names in [
        (dataclasses, "MISSING KW_ONLY _FIELD _FIELD_CLASSVAR _FIELD_INITVAR _HAS_DEFAULT_FACTORY"),
        (sys, "stdin stdout stderr"),
    ]
    for name in names.split()
}
TYPES_BY_NAME = {kind: name for name, kind in vars(types).items() if isinstance(kind, type)}


class Pickler(pickle.Pickler):
    def __init__(self, file: Any, keep_buffer: Any, variables: dict[str, Any]) -> None:
        super().__init__(file, 5, buffer_callback=keep_buffer)
        self.files: set[str] = set()
        """Where the code that it stored was written."""
        self.spaces: dict[int, dict[str, Any]] = {}
        self.array_type = getattr(sys.modules.get("numpy"), "ndarray", None)
        arrays = filter(self.is_plain_array, near(variables) if self.array_type else [])
        solid = sorted((each for each in arrays if each.flags.forc), key=lambda each: each.nbytes)
        self.whole_arrays = {id(owner_of(each)): each for each in solid}

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if kind is types.FunctionType:
            return NotImplemented if is_importable(value) else self.reduce_function(value)
        if kind is types.CodeType:
            self.files.add(value.co_filename)
            return marshal.loads, (marshal.dumps(value, 2),)
        if kind is self.array_type:
            return self.reduce_view(value)
        if kind.__name__ == "memmap" and getattr(value, "mode", None) in ("r+", "w+"):
            raise TypeError("a mapped file")
        if kind in REDUCERS:
            return REDUCERS[kind](value)
        if issubclass(kind, type):
            return reduce_class(value)
        if issubclass(kind, types.ModuleType):
            return importlib.import_module, (value.__name__,)
        if issubclass(kind, defaultdict) and kind.__reduce__ is defaultdict.__reduce__:
            # Its own way drops a subclass's attributes, as those of openpyxl's sheets.
            state = dict(value), value.default_factory, getattr(value, "__dict__", {})
            return defaultdict.__new__, (kind,), state, None, None, fill_defaultdict
        if issubclass(kind, enum.Enum) and not is_importable(kind):
            return make_member, (kind, value._name_, value._value_), vars(value)
        if issubclass(kind, BaseException) and not is_importable(kind):
            # Its __init__ may take other arguments than it passes on.
            return make_error, (kind, value.args), vars(value)
        return SINGLETONS.get(id(value), NotImplemented)

    def reduce_function(self, function: types.FunctionType) -> Reduced:
        if function.__code__ is DISPATCHER_CODE:
            return make_dispatcher, (dict(function.registry),)
        space, used = function.__globals__, {}
        module = sys.modules.get(space.get("__name__"))
        if getattr(module, "__dict__", None) is not space:
            # It was made by `exec`, or its module has been edited since.
            used = {name: space[name] for name in names_of(function.__code__) if name in space}
            module = self.spaces.setdefault(id(space), {"__name__": space.get("__name__")})
        parts = {name: getattr(function, name) for name in FUNCTION_PARTS}
        parts["__annotations__"] = annotations_of(function)
        made = function.__code__, module, function.__closure__
        return make_function, made, (parts, used), None, None, fill_function

    def is_plain_array(self, value: Any) -> bool:
        return type(value) is self.array_type and not value.dtype.hasobject and value.size > 0

    def reduce_view(self, array: Any) -> Any:
        """A view of another variable stays one, so a change to either is seen in both."""
        whole = self.whole_arrays.get(id(owner_of(array)))
        if whole is None or whole is array or not self.is_plain_array(array):
            return NotImplemented
        # pandas hands out read-only views of its columns, which must not become the columns.
        if array.flags.writeable and not whole.flags.writeable:
            return NotImplemented
        offset = array.ctypes.data - whole.ctypes.data
        made = array.shape, array.dtype, whole, offset, array.strides
        try:
            self.array_type(*made)
        except (TypeError, ValueError):
            return NotImplemented
        return self.array_type, made, array.flags.writeable, None, None, set_writeable


def near(variables: dict[str, Any]) -> Iterator[Any]:
    """The variables, and the first items of those that are plain collections."""
    for value in variables.values():
        yield value
        if type(value) in (dict, list, tuple):
            yield from itertools.islice(value.values() if type(value) is dict else value, 1000)


def set_writeable(array: Any, is_writeable: bool) -> None:
    array.flags.writeable = is_writeable


def owner_of(array: Any) -> Any:
    while isinstance(array.base, type(array)):
        array = array.base
    return array


def is_importable(value: Any) -> bool:
    name = getattr(value, "__module__", None)
    found = sys.modules.get(name) if name != "__main__" else None
    for part in getattr(value, "__qualname__", getattr(value, "__name__", "")).split("."):
        found = getattr(found, part, None)
    return found is value


def names_of(code: types.CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return [*code.co_names, *(name for each in inner for name in names_of(each))]


def annotations_of(value: Any) -> dict[str, Any]:
    try:
        return annotationlib.get_annotations(value)
    except Exception:
        return annotationlib.get_annotations(value, format=annotationlib.Format.STRING)


def make_function(code: types.CodeType, module: Any, closure: Any) -> types.FunctionType:
    space = module if isinstance(module, dict) else vars(module)
    space.setdefault("__builtins__", builtins)
    return types.FunctionType(code, space, closure=closure)


def fill_function(function: types.FunctionType, state: tuple[dict, dict]) -> None:
    parts, used = state
    function.__globals__.update(used)
    for name, value in parts.items():
        setattr(function, name, value)


def reduce_class(kind: type) -> Any:
    if is_importable(kind):
        return NotImplemented
    if kind in TYPES_BY_NAME:
        return getattr, (types, TYPES_BY_NAME[kind])
    if home := home_of(kind):
        return getattr, (home, kind.__name__)
    is_written_in_python = kind.__flags__ & 1 << 9 and not kind.__flags__ & 1 << 8
    if not is_written_in_python:
        return NotImplemented
    slots = (types.MemberDescriptorType, types.GetSetDescriptorType)
    own = {
        name: value
        for name, value in vars(kind).items()
        if name not in REMADE and not (isinstance(value, slots) and value.__objclass__ is kind)
    }
    early = {name: own.pop(name) for name in EARLY if name in own}
    early["__qualname__"] = kind.__qualname__
    own["__annotations__"] = annotations_of(kind)
    made = type(kind), kind.__name__, kind.__bases__, early
    return make_class, made, own, None, None, fill_class


def home_of(kind: type) -> types.ModuleType | None:
    """A class that is written in Rust often does not name its module."""
    others = (each for name, each in list(sys.modules.items()) if name != "__main__")
    holders = (each for each in others if getattr(each, "__dict__", {}).get(kind.__name__) is kind)
    return next(holders, None) if kind.__module__ == "builtins" else None


def make_class(meta: type, name: str, bases: tuple[type, ...], early: dict[str, Any]) -> type:
    """Past its metaclass, whose work is in the attributes that follow."""
    plain = abc.ABCMeta if issubclass(meta, abc.ABCMeta) else type
    return plain.__new__(meta, name, bases, early)


def fill_class(kind: type, own: dict[str, Any]) -> None:
    for name, value in own.items():
        type.__setattr__(kind, name, value)


def make_member(kind: Any, name: str, value: Any) -> enum.Enum:
    base = next(each for each in kind.__mro__ if each in (int, str, float, bytes, tuple, object))
    member = object.__new__(kind) if base is object else base.__new__(kind, value)
    vars(member).update(_name_=name, _value_=value)
    return member


def make_error(kind: type[BaseException], args: tuple[Any, ...]) -> BaseException:
    error = kind.__new__(kind)
    error.args = args
    return error


def fill_defaultdict(value: defaultdict, state: tuple[dict, Any, dict]) -> None:
    items, value.default_factory, own = state
    dict.update(value, items)
    getattr(value, "__dict__", {}).update(own)


def reduce_cell(cell: types.CellType) -> Reduced:
    try:
        return types.CellType, (), [cell.cell_contents], None, None, fill_cell
    except ValueError:
        return types.CellType, ()


def fill_cell(cell: types.CellType, contents: list[Any]) -> None:
    [cell.cell_contents] = contents


def reduce_cached(cached: Any) -> Any:
    if is_importable(cached):
        return NotImplemented
    return make_cached, (cached.__wrapped__, cached.cache_parameters())


def make_cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def make_dispatcher(registry: dict[type, Any]) -> Any:
    dispatcher = functools.singledispatch(registry[object])
    for kind, function in registry.items():
        dispatcher.register(kind, function)
    return dispatcher


def reduce_match(match: re.Match) -> Any:
    """It does not say which call made it, so each is tried."""
    for find in (match.re.search, match.re.fullmatch):
        for start in (match.pos, match.start()):
            again = find(match.string, start, match.endpos)
            if again and again.regs == match.regs:
                return find, (match.string, start, match.endpos)
    return NotImplemented


def reduce_dict_view(view: Any) -> Reduced:
    [owner] = gc.get_referents(view)
    return getattr(dict, type(view).__name__.removeprefix("dict_")), (owner,)


def reduce_type_variable(variable: typing.TypeVar) -> Any:
    if is_importable(variable):
        return NotImplemented
    make = functools.partial(typing.TypeVar, bound=variable.__bound__)
    return make, (variable.__name__, *variable.__constraints__)


def reduce_count(count: itertools.count) -> Reduced:
    """Each bar chart holds one. Only its text tells how far it has come."""
    return itertools.count, ast.literal_eval(f"{repr(count).removeprefix('count')[:-1]},)")


def reduce_alias(alias: typing.TypeAliasType) -> Any:
    if is_importable(alias):
        return NotImplemented
    make = functools.partial(typing.TypeAliasType, type_params=alias.__type_params__)
    return make, (alias.__name__, alias.__value__)


REDUCERS = {
    types.CellType: reduce_cell,
    CachedFunction: reduce_cached,
    itertools.count: reduce_count,
    re.Match: reduce_match,
    **{type(view): reduce_dict_view for view in ({}.keys(), {}.values(), {}.items())},
    typing.TypeAliasType: reduce_alias,
    typing.TypeVar: reduce_type_variable,
    types.MappingProxyType: lambda view: (types.MappingProxyType, (dict(view),)),
    types.MethodType: lambda method: (types.MethodType, (method.__func__, method.__self__)),
    property: lambda each: (property, (each.fget, each.fset, each.fdel, each.__doc__)),
    classmethod: lambda method: (classmethod, (method.__func__,)),
    staticmethod: lambda method: (staticmethod, (method.__func__,)),
}
