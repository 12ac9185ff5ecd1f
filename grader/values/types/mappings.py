"""Dictionaries. The order of their keys never counts."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from grader.values.protocol import (
    EXACT,
    AnyOrder,
    Comparison,
    Difference,
    LinkedType,
    MatchOutline,
    Near,
    Options,
    Pair,
    Printer,
    ValueType,
    Writing,
)
from grader.values.types.sequences import other_length

_LONGEST_KEY = 60


class _Entry:
    """A key with its value, for matching keys that cannot simply be looked up."""

    def __init__(self, key: Any, value: Any) -> None:
        self.key = key
        self.value = value


class Mappings(LinkedType):
    tags = ("dict",)
    kinds = (dict,)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        return "dict", [*chain.from_iterable(dict.items(value))]

    def read(self, tag: str, content: Any) -> Any:
        return dict(zip(content[::2], content[1::2], strict=True))

    def fill(self, blank: Any, label: tuple[Any, ...], content: list[Any]) -> None:
        blank.update(self.read("dict", content))

    def parts(self, value: Any) -> Iterable[Any]:
        return chain(value, value.values())

    def compare(self, expected: Any, actual: Any, options: Options) -> Comparison:
        for_keys, for_values = options._replace(order="fixed"), options.inside()
        if all(type(key) in EXACT for key in expected):
            found = _other_keys(expected, actual)
            if found:
                return found
            for key, want in expected.items():
                found = yield Pair(want, actual[key], for_values)
                if found:
                    return found.within(f"[{key_text(key)}]")
            return None
        if len(expected) != len(actual):
            return other_length(expected, actual, "key")
        found = yield AnyOrder(list(expected), list(actual), for_keys, "key")
        if found:
            return found
        return (yield AnyOrder(_entries(expected), _entries(actual), for_values, "entry"))

    def outline(self, value: Any, options: Options) -> MatchOutline:
        inner = options.inside()
        return MatchOutline(parts=((entry, inner) for entry in _entries(value)), ordered=False)

    def show(self, value: Any, printer: Printer) -> str:
        return f"{{{', '.join(printer.each(_entries(value)))}}}"

    def spoil(self, value: Any, near: Near) -> Iterator[Any]:
        for key in value:
            yield {other: item for other, item in value.items() if other is not key}
            yield from (value | {key: changed} for changed in near(value[key]))


class MappingEntries(ValueType):
    """Never sent. Whatever the test's `order`, the order inside a key counts."""

    kinds = (_Entry,)

    def compare(self, expected: _Entry, actual: _Entry, options: Options) -> Comparison:
        found = yield Pair(expected.key, actual.key, options._replace(order="fixed"))
        return found or (yield Pair(expected.value, actual.value, options))

    def outline(self, value: _Entry, options: Options) -> MatchOutline:
        return MatchOutline(
            parts=[(value.key, options._replace(order="fixed")), (value.value, options)]
        )

    def show(self, value: _Entry, printer: Printer) -> str:
        return f"{printer.show(value.key)}: {printer.show(value.value)}"


def key_text(key: Any) -> str:
    try:
        text = repr(key)
    except (ValueError, RecursionError):  # a number too long, or a tuple too deep
        return "..."
    return text if len(text) <= _LONGEST_KEY else f"{text[:_LONGEST_KEY]}..."


def _entries(mapping: dict[Any, Any]) -> list[_Entry]:
    return [_Entry(key, value) for key, value in mapping.items()]


def _other_keys(expected: dict[Any, Any], actual: dict[Any, Any]) -> Difference | None:
    for key in expected:
        if key not in actual:
            return Difference(expected, actual, f"lacks the key `{key_text(key)}`")
    kinds = {key: type(key) for key in expected}  # to Python, 1 and True are one key
    for key in actual:
        if kinds.get(key) is not type(key):
            shown = f"the key `{key_text(key)}`" if type(key) in EXACT else "a key"
            return Difference(expected, actual, f"has {shown}, which it should not")
    return None
