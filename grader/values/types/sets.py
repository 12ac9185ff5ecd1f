"""Sets and frozen sets."""

from collections.abc import Iterable
from typing import Any

from grader.values.protocol import (
    AnyOrder,
    Comparison,
    MatchOutline,
    Options,
    Printer,
    ValueType,
    View,
    Writing,
)
from grader.values.types.sequences import other_length


class Sets(ValueType):
    tags = ("set", "frozenset")
    kinds = (set, frozenset)
    sorts_content = True

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        base: Any = set if issubclass(type(value), set) else frozenset
        return base.__name__, [*base.__iter__(value)]

    def read(self, tag: str, content: Any) -> Any:
        return set(content) if tag == "set" else frozenset(content)

    def parts(self, value: Any) -> Iterable[Any]:
        return list(value)

    def compare(self, expected: Any, actual: Any, options: Options) -> Comparison:
        if len(expected) != len(actual):
            return other_length(expected, actual)
        return (yield AnyOrder(list(expected), list(actual), options.inside()))

    def outline(self, value: Any, options: Options) -> MatchOutline:
        inner = options.inside()
        return MatchOutline(parts=((item, inner) for item in value), ordered=False)

    def show(self, value: Any, printer: Printer) -> str:
        if not value:
            return repr(value)
        # Sorted first too, so that the same items are left out on every run.
        texts = sorted(printer.each(_in_order(value)), key=lambda text: (len(text), text))
        items = f"{{{', '.join(texts)}}}"
        return items if type(value) is set else f"frozenset({items})"

    def view(self, value: Any) -> View:
        return View(_in_order(value), type(value))


def _in_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items, key=repr)
    except (ValueError, RecursionError):  # a number too long, or a tuple too deep, for `repr`
        return list(items)
