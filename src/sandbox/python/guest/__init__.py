"""What the worker calls. It is imported before the memory is saved for later starts."""

import builtins
import importlib
import os
import random
import time
from typing import Any

from . import link
from .cells import run_cell
from .figures import display
from .programs import run_program
from .variables import capture, hashes_of, restore

__all__ = ["capture", "hashes_of", "restore", "run_cell", "run_program", "start"]

# The standard library comes as source, so these would be compiled again in every interpreter.
COMMON = (
    "argparse csv datetime decimal glob hashlib logging pathlib platform shutil sqlite3 "
    "statistics tempfile textwrap unittest uuid zipfile"
)

for name in COMMON.split():
    importlib.import_module(name)


def start(worker: Any) -> None:
    """Makes this interpreter differ from the others that began with the same memory."""
    link.worker = worker
    random.seed()
    if hasattr(time, "tzset"):
        time.tzset()
    os.chdir(link.WORKSPACE)
    os.environ["MPLBACKEND"] = "module://_fumehood.backend"
    vars(builtins).update(host=link.host, display=display)
