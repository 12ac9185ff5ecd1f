"""Sees whether student code changes a case's variables, and on which line."""

import sys
from collections.abc import Container
from types import FrameType
from typing import Any

from grader.values.snapshot import Snapshot


class ChangeTracer:
    """Follows the student's code line by line, until a variable differs."""

    def __init__(self, snapshot: Snapshot, files: Container[str]) -> None:
        self._snapshot = snapshot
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
        if self._snapshot.changed_variable():
            sys.settrace(None)
            return None
        current = frame.f_back if event == "return" else frame
        if current is not None and current.f_code.co_filename in self._files:
            self.place = current.f_code.co_filename, current.f_lineno
        return self._trace
