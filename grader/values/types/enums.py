"""Members of enumerations, compared by name. One that is also an int or a string counts as that."""

from collections.abc import Iterator
from enum import Enum, EnumMeta
from typing import Any

from grader.values.protocol import (
    Classes,
    MatchOutline,
    Near,
    Options,
    Printer,
    ValueType,
    Writing,
    checked,
)


class EnumMember:
    def __init__(self, enum: str, name: str, text: str, value: Any) -> None:
        self.enum = enum
        self.name = name
        self.text = text
        self.value = value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Enum):  # as when a `check` names a member of support.py's
            return (self.enum, self.name) == (type(other).__name__, other.name)
        return type(other) is EnumMember and (self.enum, self.name) == (other.enum, other.name)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.text

    def __str__(self) -> str:
        return f"{self.enum}.{self.name}"


class Enums(ValueType):
    tags = ("enum",)
    kinds = (EnumMember,)
    sources = (Enum,)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        if type(value) is EnumMember:
            return "enum", [value.enum, value.name, value.text, value.value]
        name = value._name_ or str(value._value_)  # a combination of flags may have none
        return "enum", [type(value).__name__, name, repr(value), value._value_]

    def read(self, tag: str, content: Any) -> EnumMember:
        return EnumMember(*checked(content, str, str, str))

    def revive(self, value: EnumMember, classes: Classes) -> Any:
        enum: Any = classes.get(value.enum)
        if not isinstance(enum, EnumMeta):
            return value
        members: Any = enum.__members__
        if value.name in members:
            return members[value.name]
        try:
            return enum(value.value)
        except ValueError:
            return value

    def outline(self, value: EnumMember, options: Options) -> MatchOutline:
        return MatchOutline(value)

    def name(self, value: EnumMember) -> str:
        return value.enum

    def show(self, value: EnumMember, printer: Printer) -> str:
        return str(value)

    def spoil(self, value: EnumMember, near: Near) -> Iterator[Any]:
        name = f"NOT_{value.name}"
        yield EnumMember(value.enum, name, f"<{value.enum}.{name}>", next(near(value.value), None))
