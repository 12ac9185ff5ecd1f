"""Keeps the figures that a student's code makes, whether it returns, shows or closes them."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from grader.values.types.plots.reading import read_plot

_MOST_KEPT = 100  # the last ones, so that a loop that makes and closes figures can free them


def close_figures() -> None:
    """What is drawn next goes on a new figure, as after a notebook's cell."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and hasattr(pyplot, "close"):
        pyplot.close("all")


class Figures:
    """While it records, `show` closes the open figures, as it does where there is a screen."""

    def __init__(self) -> None:
        # Each is a Figure, or the `Plot` that one showed before it was cleared for further use.
        self.of_top_level: list[Any] = []
        self._made: deque[Any] | None = None
        self._finished: set[int] = set()  # the ids of those that were shown or saved
        self._hooked = False

    def load(self, load_program: Callable[[], None]) -> None:
        self.of_top_level = []
        with self.recording() as made:
            load_program()
        self.of_top_level = list(made)

    @contextmanager
    def recording(self) -> Iterator[deque[Any]]:
        close_figures()
        self._hook()
        made = self._made = deque(maxlen=_MOST_KEPT)
        self._finished.clear()
        try:
            yield made
        finally:
            self._made = None
            if not self._hooked:  # pyplot may have been imported meanwhile
                made.extend(_open_figures())

    def _hook(self) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        if self._hooked or not hasattr(pyplot, "Figure"):
            return
        self._hooked = True
        figure = vars(pyplot)["Figure"]
        self._before(figure, "__init__", self._keep)
        self._before(figure, "savefig", self._finish)
        self._before(figure, "clear", self._keep_contents)
        self._before(pyplot, "cla", lambda: self._keep_contents(vars(pyplot)["gcf"]()))
        self._before(pyplot, "show", self._show)

    def _before(self, owner: Any, name: str, note: Callable[..., None]) -> None:
        """`note` is given the figure, if this is a method."""
        original = getattr(owner, name)
        count = 1 if isinstance(owner, type) else 0

        @wraps(original)
        def noted(*arguments: Any, **keywords: Any) -> Any:
            if self._made is not None:
                note(*arguments[:count])
            return original(*arguments, **keywords)

        setattr(owner, name, noted)

    def _keep(self, figure: Any) -> None:
        assert self._made is not None
        self._finished.discard(id(figure))
        self._made.append(figure)

    def _finish(self, figure: Any) -> None:
        self._finished.add(id(figure))

    def _keep_contents(self, figure: Any) -> None:
        assert self._made is not None
        if id(figure) in self._finished and figure in self._made:
            self._made.remove(figure)
            self._made.append(read_plot(figure))
            self._keep(figure)

    def _show(self) -> None:
        self._finished.update(map(id, _open_figures()))
        close_figures()


def _open_figures() -> list[Any]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not hasattr(pyplot, "get_fignums"):
        return []
    return [pyplot.figure(number) for number in pyplot.get_fignums()]


FIGURES = Figures()  # pyplot's state is the process's too
