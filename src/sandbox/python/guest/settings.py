"""What code sets that is no variable. Some of it is kept, and the loss of the rest is noticed."""

import decimal
import importlib
import json
import logging
import os
import random
import reprlib
import sys
import zlib
from contextlib import suppress
from typing import Any

from . import cells, imports, link

DECIMAL_FIELDS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")
PLAIN = (bool, int, float, str)
SETTERS = {
    "pandas": lambda name, value: importlib.import_module("pandas").set_option(name, value),
    "plots": lambda name, value: importlib.import_module("matplotlib").rcParams.update(
        {name: value}
    ),
}


class Sketcher(reprlib.Repr):
    """Describes the start of a value, in words that are the same in every interpreter."""

    def repr1(self, value: Any, level: int) -> str:
        kind = type(value)
        if value is None or kind in PLAIN:
            return super().repr1(value, level)
        for plain in (dict, list, tuple, set):
            if issubclass(kind, plain):
                return f"{len(value)}{getattr(self, f'repr_{plain.__name__}')(value, level)}"
        if kind.__module__ in imports.loaded and hasattr(value, "__dict__"):
            return self.repr_dict(vars(value), level)
        return kind.__name__


sketcher = Sketcher(maxlevel=3, maxdict=30, maxlist=30, maxtuple=30, maxset=30, maxstring=1000)


def capture() -> dict[str, Any]:
    context = decimal.getcontext()
    found = {
        "path": [str(each) for each in sys.path],
        "environ": dict(os.environ),
        "depth": sys.getrecursionlimit(),
        "decimal": {field: getattr(context, field) for field in DECIMAL_FIELDS},
        "traps": [signal.__name__ for signal, is_on in context.traps.items() if is_on],
        "random": random.getstate(),
        "modules": {name: sketches_of(name) for name in sorted(imports.loaded)},
        "sources": {name: zlib.crc32(source or b"") for name, source in imports.loaded.items()},
        "has_handlers": bool(logging.root.handlers),
    }
    with suppress(OSError):
        found["cwd"] = os.getcwd()
        found["is_cwd_empty"] = not os.listdir()
    with suppress(OSError):
        found["temporary"] = sorted(os.listdir("/tmp"))
    if generator := sys.modules.get("numpy.random"):
        with suppress(Exception):
            found["numpy"] = json.loads(json.dumps(generator.get_state(), default=link.plain))
    if numpy := sys.modules.get("numpy"):
        with suppress(Exception):
            options = numpy.get_printoptions().items()
            found["printing"] = {name: each for name, each in options if type(each) in PLAIN}
            found["errors"] = numpy.geterr()
    with suppress(Exception):
        config = sys.modules["pandas._config.config"]
        usual = {name: each.defval for name, each in config._registered_options.items()}
        found["pandas"] = changed({name: config.get_option(name) for name in usual}, usual)
    with suppress(Exception):
        plots = sys.modules["matplotlib"]
        found["plots"] = changed(dict(dict.items(plots.rcParams)), plots.rcParamsOrig)
    return found


def changed(options: dict[str, Any], usual: Any) -> dict[str, Any]:
    """What JSON cannot hold goes as its text, which is how matplotlib reads a cycle of colours."""
    names = [name for name in options if name != "backend" and options[name] != usual[name]]
    return json.loads(json.dumps({name: options[name] for name in names}, default=str))


def sketches_of(module: str) -> dict[str, int]:
    sketches = {}
    for name, value in list(getattr(sys.modules.get(module), "__dict__", {}).items()):
        with suppress(Exception):
            if not name.startswith("__") and not isinstance(value, type(sys)):
                sketches[name] = zlib.crc32(sketcher.repr(value).encode())
    return sketches


def restore_before_imports(found: dict[str, Any]) -> None:
    sys.path[:] = found["path"]
    sys.setrecursionlimit(found["depth"])
    os.environ.clear()
    os.environ.update(found["environ"])
    with suppress(KeyError, OSError):
        os.chdir(found["cwd"])


def restore_after_imports(found: dict[str, Any]) -> dict[str, str]:
    """Gives the reason for each setting that is lost."""
    version, state, gauss = found["random"]
    random.setstate((version, tuple(state), gauss))
    with suppress(Exception):
        state = tuple(found["numpy"])
        importlib.import_module("numpy.random").set_state(state)
    traps = [getattr(decimal, name) for name in found["traps"]]
    decimal.setcontext(decimal.Context(**found["decimal"], traps=traps))
    with suppress(Exception):
        sys.modules["numpy"].set_printoptions(**found["printing"])
        sys.modules["numpy"].seterr(**found["errors"])
    cells.keep_context()

    lost = {f"/tmp/{name}": "only the workspace is kept" for name in found.get("temporary", [])}
    for library, name in [(each, name) for each in SETTERS for name in found.get(each, {})]:
        try:
            SETTERS[library](name, found[library][name])
        except Exception:
            lost[f"the option {name}"] = "set it again"
    if "cwd" in found and not os.path.isdir(found["cwd"]):
        if found.get("is_cwd_empty"):
            cells.folder_to_make = found["cwd"]
        else:
            lost["the working directory"] = f"{found['cwd']} is gone"
    if found["has_handlers"] and not logging.root.handlers:
        lost["logging's handlers"] = "set them up again"
    for module, source in imports.loaded.items():
        if found["sources"].get(module) == zlib.crc32(source or b""):
            now = sketches_of(module)
            for name, sketch in found["modules"][module].items():
                if now.get(name) != sketch:
                    lost[f"{module}.{name}"] = "its module was imported again"
    return lost
