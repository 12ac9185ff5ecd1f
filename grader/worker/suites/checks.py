"""Watches a suite's comparisons: keeps both values, and notices an object that equals anything.

`grader.kinds.suite.assertions` compiles a suite so that it calls the hooks here.
"""

import builtins
import re
from collections.abc import Container
from types import FunctionType
from typing import Any

from grader.worker.errors import without_home
from grader.worker.program import LoadedProgram
from grader.worker.suites import ASSERTED, COMPARED, OPERAND

_SCALARS = frozenset({int, float, complex, str, bytes, bool, type(None)})
_CONTAINERS = (list, tuple, set, frozenset)
_MOST_ITEMS = 2000
_ASIDE_STEPS = 200_000
_LONGEST_OPERAND, _LONGEST_VARIABLE = 20_000, 400
_MOST_VARIABLES = 40
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+(?=>)|(?<= id=')\d+(?='>)")


class Checks:
    def __init__(self, program: LoadedProgram, suite_files: Container[str]) -> None:
        self._program = program
        self._suite_files = suite_files
        self.reset()
        hooks = {OPERAND: self._operand, COMPARED: self._compared, ASSERTED: self._asserted}
        vars(builtins).update(hooks)
        program.builtins.update(hooks)

    def reset(self) -> None:
        self._operands: dict[tuple[int, int], object] = {}  # by line and position
        self._probed: set[type] = set()
        self.always_equal = ""  # the name of the class, once such an object has been compared

    def evidence(self, error: BaseException) -> dict[str, Any]:
        """Where in the suite an error arose, and the values that were at hand."""
        places: list[tuple[str, int]] = []
        variables = {}
        link = error.__traceback__
        while link is not None:
            file = link.tb_frame.f_code.co_filename
            if file in self._suite_files:
                if not places:
                    variables = self._plain_variables(dict(link.tb_frame.f_locals))
                places.append((file, link.tb_lineno or 0))
            link = link.tb_next
        operands = [
            [line, position, self._shown(value)[:_LONGEST_OPERAND]]
            for (line, position), value in list(self._operands.items())[-4:]
        ]
        return {
            "places": places[:1] + places[1:][-1:],
            "variables": variables,
            "operands": operands,
        }

    def _operand(self, value: object, line: int, position: int) -> object:
        self._operands[line, position] = value
        return self._compared(value)

    def _asserted(self, line: int) -> None:
        """Let go of the values, since a test may be about how long they live."""
        self._operands.pop((line, 0), None)
        self._operands.pop((line, 1), None)

    def _compared(self, value: object) -> object:
        if type(value) in _SCALARS:
            return value
        pending: list[Any] = [value]
        for item in pending:
            kind = type(item)
            if kind in _SCALARS:
                continue
            if type(kind.__eq__) is FunctionType and kind not in self._probed:
                self._probe(item)
            elif len(pending) < _MOST_ITEMS and kind in _CONTAINERS:
                pending += list(item)[:_MOST_ITEMS]
            elif len(pending) < _MOST_ITEMS and kind is dict:
                pending += list(item.values())[:_MOST_ITEMS]
        return value

    def _probe(self, value: object) -> None:
        kind: Any = type(value)
        self._probed.add(kind)
        if kind.__eq__.__code__.co_filename in self._suite_files:
            return
        with self._program.meter.aside(_ASIDE_STEPS):
            equals_text_and_number = _equals(value, "\0unlike") and _equals(value, -7_654_321)
            if equals_text_and_number or _equals(value, object()):
                self.always_equal = kind.__name__

    def _plain_variables(self, variables: dict[str, object]) -> dict[str, str]:
        plain = {}
        for name, value in list(variables.items())[:_MOST_VARIABLES]:
            if type(value) in _SCALARS or type(value) in (*_CONTAINERS, dict):
                text = self._shown(value)
                if len(text) <= _LONGEST_VARIABLE:
                    plain[name] = text
        return plain

    def _shown(self, value: object) -> str:
        """The same on every run."""
        with self._program.meter.aside(_ASIDE_STEPS):
            try:
                return without_addresses(without_home(str.__str__(repr(value))))
            except BaseException:
                return f"<{type(value).__name__}>"


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("...", text)


def _equals(value: object, other: object) -> bool:
    try:
        return bool(value == other)
    except BaseException:
        return False
