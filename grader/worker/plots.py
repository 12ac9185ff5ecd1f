"""The drivers whose result is what was drawn."""

import contextlib
import importlib
from types import CodeType
from typing import Any

from grader.values.codec import Oversized, encode
from grader.values.protocol import is_a
from grader.values.types.plots.model import Plot
from grader.values.types.plots.reading import AXES, FIGURE, read_plot
from grader.worker.figures import FIGURES
from grader.worker.outcomes import caught, effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call
from grader.worker.statements import CaseNames, StatementDriver

_MOST_TEXT = 8_000_000  # characters for all the figures of a top level


class PlotDriver(StatementDriver):
    """Gives the figures that an expression returns, and failing that, all that it drew."""

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        with contextlib.suppress(ImportError):  # the code's own import will tell of it
            importlib.import_module("matplotlib.pyplot")
        with FIGURES.recording() as self._made:
            return super().run(call, variables)

    def evaluate(self, code: CodeType, scope: CaseNames) -> str:
        try:
            plot = _joined(self._returned(eval(code, scope)))
            if not plot.charts:
                plot = _joined(list(self._made))
            return effect(self._program, encode(plot))
        except BaseException as raised:
            return effect(self._program, error=caught(self._program, raised))

    def _returned(self, result: Any) -> list[Any]:
        """An Axes stands for its whole figure, unless that was there before the call."""
        if is_a(type(result), "numpy.ndarray") and result.dtype == object:
            result = list(result.flat)
        drawings = {}
        for item in result if type(result) in (list, tuple) else [result]:
            if is_a(type(item), "seaborn.axisgrid._BaseGrid"):
                item = item.figure
            if is_a(type(item), AXES) and (item.figure in self._made or item is not result):
                item = item.figure
            if is_a(type(item), FIGURE) or is_a(type(item), AXES):
                drawings[id(item)] = item
        return list(drawings.values())


class TopLevelFigures:
    """Gives a list of the plots that loading drew: all of them, or the one with this `number`."""

    def __init__(self, program: LoadedProgram, *, number: int) -> None:
        self._program = program
        self._number = number

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        texts = []
        for figure in FIGURES.of_top_level:
            # A figure that cannot be read must not cost the others their points.
            with contextlib.suppress(Oversized, ValueError, TypeError):
                plot = _joined([figure])
                if plot.charts:
                    texts.append(encode(plot))
        if self._number:
            texts = texts[self._number - 1 : self._number]
        while sum(map(len, texts)) > _MOST_TEXT and len(texts) > 1:
            texts.remove(max(texts, key=len))
        return outcome_line([effect(self._program, f"[{','.join(texts)}]")])


def _joined(drawings: list[Any]) -> Plot:
    plots = [each if type(each) is Plot else read_plot(each) for each in drawings]
    shown = [plot for plot in plots if plot.charts]
    charts = tuple(chart for plot in shown for chart in plot.charts)
    return Plot(charts, shown[0].title if shown else "")
