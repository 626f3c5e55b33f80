"""Turns figures into files of the workspace, which the chat shows."""

import io
import itertools
import os
import sys
from pathlib import Path

from . import link

FOLDER = Path(link.WORKSPACE, "figures")
DOTS_PER_INCH = 110


def display(*values: object) -> None:
    """Shows each value as a notebook would."""
    for value in values:
        kind = type(value)
        if hasattr(kind, "savefig") and hasattr(value, "canvas"):
            show_figure(value)
        elif hasattr(kind, "_repr_png_") and isinstance(png := value._repr_png_(), bytes):
            show_png(png)
        else:
            sys.displayhook(value)


def show_png(png: bytes) -> None:
    FOLDER.mkdir(exist_ok=True)
    paths = (FOLDER / f"figure-{number}.png" for number in itertools.count(1))
    path = next(path for path in paths if not path.exists())
    path.write_bytes(png)
    link.worker.show(os.path.relpath(path, link.WORKSPACE))


def show_figure(figure: object) -> None:
    # One that the code saved as a PNG in the workspace is shown under that name.
    if not vars(figure).pop("_fumehood_saved", False):
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight")
        show_png(png.getvalue())
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def show_open() -> None:
    """With a backend of its own choice, code gets only the files that it saves."""
    if backend := sys.modules.get("_fumehood.backend"):
        backend.FigureManager.pyplot_show()
