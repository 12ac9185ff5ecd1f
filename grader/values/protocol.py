"""What a value type must know. `members.py` lists the types, and docs/values.md describes them.

A value has two forms. The *real* one is what a program works with. The *decoded* one is what
`read` gives: it needs no package and runs nobody's code. For plain data the two are the same.
Only `claims` and `write` meet real values; every other method is given decoded ones.
"""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

Order = Literal["fixed", "any", "any-nested"]
Objects = Literal["either", "attributes", "repr"]
Classes = Mapping[str, Any]  # the names among which a real object's class is looked for
Near = Callable[[Any], Iterator[Any]]

MAX_SIZE = 2_000_000  # items and characters in one value
EXACT = frozenset({type(None), bool, int, str, bytes})  # `==` alone compares two of one type


class Oversized(Exception):
    """A value is too large to send."""


class Options(NamedTuple):
    """What a test says about comparing."""

    order: Order = "fixed"
    tolerance: float = 0.0
    objects: Objects = "either"
    relative: float = 1e-9  # the share of a float that rounding may account for
    labels: tuple[str, ...] = ()  # those of a plot that must match

    def inside(self) -> "Options":
        """The options for a collection's items, which `order: any` does not reach."""
        return self._replace(order="fixed") if self.order == "any" else self


class Difference(NamedTuple):
    """The first place at which two values differ, and what each of them holds there."""

    expected: Any
    actual: Any
    problem: str = ""  # ends a sentence about the place: "has 3 items, but should have 4"
    other_attributes: bool = False  # the object is built differently, and may yet be right
    route: tuple[Any, ...] = ()  # the first step, and then the rest of the route
    about: str = ""  # which of its type's faults this is, for the choice of advice

    def within(self, step: str) -> "Difference":
        """The same difference, seen from one level further out. A step is like `[3]` or `.x`."""
        return self._replace(route=(step, self.route))

    def steps(self) -> Iterator[str]:
        route = self.route
        while route:
            step, route = route
            yield step


class Pair(NamedTuple):
    """Asks for two parts to be compared."""

    expected: Any
    actual: Any
    options: Options


class AnyOrder(NamedTuple):
    """Asks for the items of two equally long lists to be matched one to one."""

    expected: Sequence[Any]
    actual: Sequence[Any]
    options: Options
    noun: str = "item"


# Parts are compared by yielding them, not by recursion, so that depth and cycles do no harm.
Comparison = Generator[Pair | AnyOrder, Difference | None, Difference | None]


class MatchOutline(NamedTuple):
    """What all values that match this one have in common. It narrows the search for a match."""

    exact: object = None  # hashable
    number: float = 0.0  # as it is, give or take the tolerance
    parts: Iterable[tuple[Any, Options]] = ()
    ordered: bool = True


class View(NamedTuple):
    """A value as lists, dictionaries and numbers, and the way back from an edited copy of them."""

    plain: Any
    rebuild: Callable[[Any], Any]  # raises ValueError if the edit makes no such value
    label: str = ""  # a view may be replaced by one inside it that has the same label


class Writing:
    """What a type may need to know about the whole value that is being written."""

    def __init__(self, stored: bool) -> None:
        self.stored = stored  # write all that objects store, and run none of their code
        self.outermost = True  # no object lies around this one
        self.notes: dict[str, Any] = {}  # a type's own, by its tag


class Printer(Protocol):
    def show(self, value: Any) -> str: ...

    def each(self, values: Iterable[Any]) -> Iterator[str]:
        """The text of each value, or `...` for those that there is no room for."""

    def is_first(self, value: Any) -> bool:
        """True only the first time that it is asked about this value."""


class ValueType:
    """A type gives `tags`, `kinds`, `write` and `read`, and whatever else it does differently."""

    tags: tuple[str, ...] = ()  # its names on the wire
    kinds: tuple[type | str, ...] = ()  # the classes that `read` gives
    sources: tuple[type | str, ...] = ()  # the real classes, where they are not the same
    sorts_content = False  # its items have no order of their own

    def claims(self, kind: type) -> bool:
        return any(is_a(kind, base) for base in (*self.kinds, *self.sources))

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        """A tag and its content: a string, or a list of values. Group values in tuples."""
        raise NotImplementedError

    def read(self, tag: str, content: Any) -> Any:
        """The content may be forged. Raise ValueError unless `write` could have given it."""
        raise NotImplementedError

    def revive(self, value: Any, classes: Classes) -> Any:
        """The real value, for an argument or a `check`. Its parts are real already."""
        return value

    def parts(self, value: Any) -> Iterable[Any]:
        return ()

    def compare(
        self, expected: Any, actual: Any, options: Options
    ) -> Comparison | Difference | None:
        """Both values are of the same class."""
        return None if expected == actual else Difference(expected, actual)

    def outline(self, value: Any, options: Options) -> MatchOutline:
        return MatchOutline()

    def form(self, value: Any) -> object:
        """What code that handles such a value may take for granted. It must be hashable."""
        return None

    def name(self, value: Any) -> str:
        """What a student calls its type."""
        return type(value).__name__

    def show(self, value: Any, printer: Printer) -> str:
        return repr(value)

    def import_line(self, value: Any) -> str | None:
        """What must be imported for `show`'s text to run, or None if it is not meant to run."""
        return ""

    def view(self, value: Any) -> View | None:
        """Shrinking edits this view. A value without one stays as it is."""
        return None

    def spoil(self, value: Any, near: Near) -> Iterator[Any]:
        """Values that are a little off. `near` gives those of a part."""
        view = self.view(value)
        if view is None:
            return
        for edited in near(view.plain):
            try:
                yield view.rebuild(edited)
            except ValueError:
                continue


class LinkedType(ValueType):
    """A type whose values can hold themselves, and so are made empty and filled afterwards."""

    always_linked = False  # otherwise only in a value that is too deep to write in place

    def split(self, value: Any, writing: Writing) -> tuple[tuple[Any, ...], list[Any]]:
        """A label that begins with a tag and that many values can share, and the content."""
        tag, content = self.write(value, writing)
        return (tag,), content

    def blank(self, label: tuple[Any, ...], classes: Classes | None) -> Any:
        """An empty value: a real one if there are `classes`, and otherwise a decoded one."""
        return self.read(label[0], [])

    def fill(self, blank: Any, label: tuple[Any, ...], content: list[Any]) -> None:
        raise NotImplementedError


def loaded(kind: type | str) -> Any:
    """A class named like "numpy.ndarray", or None. Nothing is imported to find it."""
    if not isinstance(kind, str):
        return kind
    module, _, name = kind.rpartition(".")
    found = getattr(sys.modules.get(module), name, None)
    return found if isinstance(found, type) else None


def is_a(kind: type, base: type | str) -> bool:
    found = loaded(base)
    return found is not None and type.__subclasscheck__(found, kind)


def checked(content: Any, *kinds: type) -> Any:
    """Content that begins with values of exactly these classes."""
    if type(content) not in (list, tuple) or tuple(map(type, content[: len(kinds)])) != kinds:
        raise ValueError("not a value: its fields are of the wrong types")
    return content
