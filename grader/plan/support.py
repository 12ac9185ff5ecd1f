"""Evaluates the author's expressions on the trusted side, with the names of support.py."""

import ast
import random
import sys
import threading
from collections.abc import Mapping
from functools import cache, cached_property
from types import CodeType, ModuleType
from typing import Any

from grader.plan.case import Case
from grader.source.text import decode
from grader.spec.inputs import READY_MADE
from grader.spec.model import Test
from grader.values.codec import Oversized, encode

SUPPORT = "support.py"
_LOADING = threading.Lock()  # a process's threads share one `random`


class Support:
    def __init__(self, source: str, provided: Mapping[str, bytes]) -> None:
        self._source = source
        self._provided = provided

    @cached_property
    def names(self) -> dict[str, Any]:
        with _LOADING:
            # Registered, since a dataclass looks its module up.
            module = sys.modules["<support>"] = ModuleType("<support>")
            vars(module).update(READY_MADE, provided=self._read_provided)
            state = random.getstate()
            random.seed(0)
            try:
                exec(compile(self._source, SUPPORT, "exec", dont_inherit=True), vars(module))
            finally:
                random.setstate(state)
        return vars(module)

    def evaluate(self, expression: str, variables: Mapping[str, Any]) -> Any:
        return eval(_compiled(expression), self.names | dict(variables))

    def case(self, test: Test, variables: dict[str, Any], wanted: tuple[str, ...] = ()) -> Case:
        """A case with no expected outcome yet. Raises TypeError unless it is all plain data."""
        named = names_in(test.call)
        private = {name: value for name, value in variables.items() if name not in named}
        return Case(
            variables=_plain({name: value for name, value in variables.items() if name in named}),
            private=_plain(private) if private else "",
            typed=_typed(self.evaluate(test.input, variables)) if test.input else "",
            wanted=_plain({key: self.evaluate(key, variables) for key in wanted}) if wanted else "",
        )

    def _read_provided(self, name: str) -> str:
        if name not in self._provided:
            raise FileNotFoundError(f"provided/{name}")
        return decode(self._provided[name])


@cache
def names_in(source: str) -> tuple[str, ...]:
    """The names in some code, in the order in which they are written."""
    names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    return tuple(dict.fromkeys(node.id for node in names))


@cache
def _compiled(expression: str) -> CodeType:
    return compile(f"({expression}\n)", "<spec>", "eval")


def _plain(variables: dict[str, Any]) -> str:
    try:
        text = encode(variables)
    except Oversized:
        raise TypeError("a case is too large, or too deeply nested, to send") from None
    if '{"opaque":["' in text:
        kind = text.partition('{"opaque":["')[2].partition('"')[0]
        raise TypeError(
            f"a case holds a {kind}, but only plain data can be sent to the student's code. "
            "Turn it into a list, or build it inside `call`"
        )
    return text


def _typed(lines: Any) -> str:
    if isinstance(lines, str):
        return lines if lines.endswith("\n") or not lines else f"{lines}\n"
    if not isinstance(lines, list | tuple):
        raise TypeError("`input` must give a string or a list of lines")
    return "".join(f"{line}\n" for line in lines)
