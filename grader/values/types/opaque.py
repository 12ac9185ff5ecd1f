"""Whatever no other type knows: functions, generators and the objects of libraries."""

import re
from typing import Any

from grader.values.protocol import (
    Difference,
    MatchOutline,
    Options,
    Printer,
    ValueType,
    Writing,
    checked,
)

LONGEST_IN_FORMAT_1 = 2000  # characters of a repr
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Opaque:
    """A value that is known only by its type and its repr."""

    def __init__(self, type_name: str, text: str, module: str = "") -> None:
        self.type_name = type_name
        self.text = text
        self.module = module  # the top-level one; plans of format 1 have none

    def is_telling(self) -> bool:
        """Whether the repr says what the value holds, and all of it."""
        is_default = self.text.startswith("<") and ":" not in self.text
        is_cut = re.search(r"[\s,\[]\.\.\.[\s,\]]", self.text) is not None
        return not (is_default or is_cut)

    def fields(self) -> tuple[str, str, str]:
        return self.type_name, self.text, self.module

    def __eq__(self, other: object) -> bool:
        if type(other) is Opaque:
            return self.fields() == other.fields()
        # In a plan of format 1, a `check` may compare one of these with a real value.
        return not self.module and describe(other)[:LONGEST_IN_FORMAT_1] == self.text

    def __hash__(self) -> int:
        return hash(self.fields())

    def __repr__(self) -> str:
        return self.text


class Opaques(ValueType):
    tags = ("opaque",)
    kinds = (Opaque,)

    def claims(self, kind: type) -> bool:
        return True

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        kind = type(value)
        if kind is Opaque:
            return "opaque", [*value.fields()]
        module = str(kind.__module__).partition(".")[0]
        return "opaque", [str(kind.__name__), describe(value), module or "?"]

    def read(self, tag: str, content: Any) -> Opaque:
        return Opaque(*map(str.__str__, checked(content)))

    def compare(self, expected: Any, actual: Any, options: Options) -> Difference | None:
        if expected == actual:
            return None
        # A function in an attribute says nothing, so the repr of the object around it may decide.
        says_nothing = type(expected) is Opaque and not expected.is_telling()
        return Difference(expected, actual, other_attributes=says_nothing)

    def outline(self, value: Any, options: Options) -> MatchOutline:
        return MatchOutline(value if type(value) is Opaque else None)

    def name(self, value: Any) -> str:
        return value.type_name if type(value) is Opaque else type(value).__name__

    def show(self, value: Any, printer: Printer) -> str:
        return describe(value)


def describe(value: object) -> str:
    """A repr that is the same on every run, whatever the object does."""
    try:
        return _ADDRESS.sub("", str.__str__(repr(value)))
    except Exception:
        return f"<{type(value).__name__} object>"
