"""Sees whether student code changes a case's variables, and on which line."""

import sys
from collections.abc import Container
from types import FrameType
from typing import Any


def changed_variable(variables: dict[str, Any], pristine: dict[str, Any]) -> str:
    """The name of the first variable that differs."""
    for name, value in pristine.items():
        try:
            if variables[name] is not value and variables[name] != value:
                return name
        except BaseException:
            return name
    return ""


class ChangeTracer:
    """Follows the student's code line by line, until a variable differs."""

    def __init__(
        self, variables: dict[str, Any], pristine: dict[str, Any], files: Container[str]
    ) -> None:
        self._variables = variables
        self._pristine = pristine
        self._files = files
        self.place = "", 0

    def __enter__(self) -> "ChangeTracer":
        sys.settrace(self._trace)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename not in self._files:
            return None
        if changed_variable(self._variables, self._pristine):
            sys.settrace(None)
            return None
        current = frame.f_back if event == "return" else frame
        if current is not None and current.f_code.co_filename in self._files:
            self.place = current.f_code.co_filename, current.f_lineno
        return self._trace
