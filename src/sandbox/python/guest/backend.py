"""The matplotlib backend: Agg, with `show()` saving each open figure."""

import os
from typing import Any

from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from . import link
from .figures import show_figure


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        show_figure(self.canvas.figure)

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        for manager in sorted(Gcf.get_all_fig_managers(), key=lambda each: each.num):
            if isinstance(manager, cls) and manager.canvas.figure.get_axes():
                manager.show()


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager

    def print_figure(self, filename: Any, *args: Any, **options: Any) -> Any:
        result = super().print_figure(filename, *args, **options)
        if isinstance(filename, str | os.PathLike):
            path, kind = os.path.splitext(os.path.abspath(filename))
            is_png = (options.get("format") or kind[1:] or "png").lower() == "png"
            if is_png and path.startswith(f"{link.WORKSPACE}/"):
                self.figure._fumehood_saved = True
        return result
