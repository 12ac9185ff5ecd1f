"""Lists, tuples, deques, a dictionary's views, and ranges."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from grader.values.edits import interleaved, rearranged, spread
from grader.values.protocol import (
    EXACT,
    AnyOrder,
    Classes,
    Comparison,
    Difference,
    LinkedType,
    MatchOutline,
    Near,
    Options,
    Pair,
    Printer,
    ValueType,
    View,
    Writing,
    checked,
    is_a,
)

_VIEWS: dict[str, type] = {
    "dict_keys": type({}.keys()),
    "dict_values": type({}.values()),
    "dict_items": type({}.items()),
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def other_length(expected: Any, actual: Any, noun: str = "item") -> Difference:
    problem = f"has {counted(len(actual), noun)}, but should have {len(expected):,}"
    return Difference(expected, actual, problem)


def compare_in_order(
    expected: Iterable[Any],
    actual: Iterable[Any],
    options: Options,
    step: Callable[[int], str] = "[{}]".format,
) -> Comparison:
    for index, (want, got) in enumerate(zip(expected, actual, strict=True)):
        if type(want) in EXACT and type(want) is type(got) and want == got:
            continue
        found = yield Pair(want, got, options)
        if found:
            return found.within(step(index))
    return None


class _Sequence(ValueType):
    def parts(self, value: Any) -> Iterable[Any]:
        return list(value)

    def is_ordered(self, value: Any, options: Options) -> bool:
        return options.order == "fixed"

    def compare(self, expected: Any, actual: Any, options: Options) -> Comparison:
        if len(expected) != len(actual):
            return other_length(expected, actual)
        if self.is_ordered(expected, options):
            return (yield from compare_in_order(expected, actual, options))
        return (yield AnyOrder(list(expected), list(actual), options.inside()))

    def outline(self, value: Any, options: Options) -> MatchOutline:
        inner = options.inside()
        parts = ((item, inner) for item in value)
        return MatchOutline(parts=parts, ordered=self.is_ordered(value, options))


class Lists(_Sequence, LinkedType):
    tags = ("list",)
    kinds = (list,)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        return "", list.copy(value)

    def split(self, value: Any, writing: Writing) -> tuple[tuple[Any, ...], list[Any]]:
        return ("list",), list.copy(value)

    def read(self, tag: str, content: Any) -> Any:
        return list(content)

    def fill(self, blank: Any, label: tuple[Any, ...], content: list[Any]) -> None:
        blank.extend(content)

    def show(self, value: Any, printer: Printer) -> str:
        return f"[{', '.join(printer.each(value))}]"

    def spoil(self, value: Any, near: Near) -> Iterator[Any]:
        return _spoilt(value, near)


class Tuples(_Sequence):
    tags = ("tuple",)
    kinds = (tuple,)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        return "tuple", [*tuple.__iter__(value)]

    def read(self, tag: str, content: Any) -> Any:
        return tuple(content)

    def show(self, value: Any, printer: Printer) -> str:
        return f"({', '.join(printer.each(value))}{',' * (len(value) == 1)})"

    def spoil(self, value: Any, near: Near) -> Iterator[Any]:
        return _spoilt(value, near)


class Deques(_Sequence, LinkedType):
    """`maxlen` crosses the pipe, but is not compared, as in Python."""

    tags = ("deque",)
    kinds = (deque,)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        return "deque", [value.maxlen, *deque.__iter__(value)]

    def read(self, tag: str, content: Any) -> Any:
        return deque(content[1:], content[0])

    def split(self, value: Any, writing: Writing) -> tuple[tuple[Any, ...], list[Any]]:
        return ("deque", value.maxlen), [*deque.__iter__(value)]

    def blank(self, label: tuple[Any, ...], classes: Classes | None) -> Any:
        return deque(maxlen=label[1])

    def fill(self, blank: Any, label: tuple[Any, ...], content: list[Any]) -> None:
        blank.extend(content)

    def show(self, value: Any, printer: Printer) -> str:
        bound = "" if value.maxlen is None else f", maxlen={value.maxlen}"
        return f"deque([{', '.join(printer.each(value))}]{bound})"

    def import_line(self, value: Any) -> str | None:
        return "from collections import deque"

    def view(self, value: Any) -> View:
        return View(list(value), lambda items: deque(items, value.maxlen))


class DictView:
    """What `keys()`, `values()` or `items()` gave."""

    def __init__(self, name: str, items: Sequence[Any]) -> None:
        self.name = name
        self.items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


class DictViews(_Sequence):
    tags = tuple(_VIEWS)
    kinds = (DictView,)
    sources = tuple(_VIEWS.values())

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        if type(value) is DictView:
            return value.name, list(value)
        return next(name for name, kind in _VIEWS.items() if is_a(type(value), kind)), list(value)

    def read(self, tag: str, content: Any) -> DictView:
        if tag == "dict_items" and any(type(i) is not tuple or len(i) != 2 for i in content):
            raise ValueError("not a value: an item is no pair")
        return DictView(tag, list(content))

    def revive(self, value: DictView, classes: Classes) -> Any:
        if value.name == "dict_values":
            return dict(enumerate(value)).values()
        return (
            dict(value.items).items() if value.name == "dict_items" else dict.fromkeys(value).keys()
        )

    def is_ordered(self, value: DictView, options: Options) -> bool:
        return value.name == "dict_values" and options.order == "fixed"  # the others are sets

    def compare(self, expected: Any, actual: Any, options: Options) -> Comparison:
        if expected.name != actual.name:
            return Difference(expected, actual)
        return (yield from super().compare(expected, actual, options))

    def name(self, value: DictView) -> str:
        return value.name

    def show(self, value: DictView, printer: Printer) -> str:
        return f"{value.name}([{', '.join(printer.each(value))}])"

    def import_line(self, value: Any) -> str | None:
        return None

    def view(self, value: DictView) -> View:
        return View(list(value), lambda items: self.read(value.name, items))


class Ranges(ValueType):
    tags = ("range",)
    kinds = (range,)

    def write(self, value: range, writing: Writing) -> tuple[str, Any]:
        return "range", [value.start, value.stop, value.step]

    def read(self, tag: str, content: Any) -> range:
        return range(*checked(content, int, int, int))

    def compare(self, expected: range, actual: range, options: Options) -> Difference | None:
        if expected == actual or (options.order != "fixed" and expected == actual[::-1]):
            return None
        return Difference(expected, actual)

    def show(self, value: range, printer: Printer) -> str:
        bounds = [value.start, value.stop] + ([] if value.step == 1 else [value.step])
        return f"range({', '.join(printer.each(bounds))})"

    def view(self, value: range) -> View:
        return View((value.start, value.stop, value.step), lambda bounds: self.read("", bounds[:3]))


def _spoilt(items: Any, near: Near) -> Iterator[Any]:
    changed_items = [_with_item(items, at, near) for at in spread(len(items))]
    return interleaved([rearranged(items), *changed_items])


def _with_item(items: Any, at: int, near: Near) -> Iterator[Any]:
    for changed in chain(near(items[at]), [items[at - 1]]):
        yield items[:at] + type(items)([changed]) + items[at + 1 :]
