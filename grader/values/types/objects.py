"""Objects of the student's, the reference's or support.py's classes, dataclasses included."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import Any

from grader.values.edits import interleaved
from grader.values.protocol import (
    EXACT,
    Classes,
    Comparison,
    Difference,
    LinkedType,
    MatchOutline,
    Near,
    Options,
    Pair,
    Printer,
    View,
    Writing,
    checked,
)
from grader.values.types.attributes import MOST_DEFAULTS, Inspector, is_course_class
from grader.values.types.opaque import describe


class Instance:
    """An object without its class. Its own fields are private, to leave room for its attributes."""

    __slots__ = ("__dict__", "_by_value", "_defaults", "_name", "_secretive", "_text")

    def __init__(self, name: str, by_value: bool, secretive: bool, defaults: Any = ()) -> None:
        self._name = name  # of its class
        self._by_value = by_value  # its class defines `==`
        self._secretive = secretive  # it stores something, but nothing in public
        self._defaults: tuple[tuple[str, Any], ...] = defaults
        self._text = ""  # its repr, if its class defines one and it may be needed

    def __repr__(self) -> str:
        scalars = [f"{name}={item!r}" for name, item in _scalars(self)]
        return self._text or f"{self._name}({', '.join(scalars)})"


class StandIn(Instance):
    """What code is given for an object whose class is not at hand: attributes, but no methods."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in dict(self._defaults):
            return dict(self._defaults)[name]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __eq__(self, other: object) -> bool:
        if type(other).__name__ != self._name:
            return NotImplemented
        if self is other:
            return True
        if self._by_value:
            absent = object()
            return all(getattr(other, name, absent) == item for name, item in vars(self).items())
        return bool(self._text) and self._text == describe(other)

    def __hash__(self) -> int:
        if self._by_value:
            return hash(frozenset(_scalars(self)))
        return hash(self._text) if self._text else id(self)


class Instances(LinkedType):
    tags = ("object",)
    kinds = (Instance,)
    always_linked = True

    def claims(self, kind: type) -> bool:
        return kind is Instance or is_course_class(kind)

    def split(self, value: Any, writing: Writing) -> tuple[tuple[Any, ...], list[Any]]:
        instance = value if issubclass(type(value), Instance) else _inspected(value, writing)
        attributes = vars(instance)
        traits = instance._name, instance._by_value, instance._secretive, instance._defaults
        return ("object", *traits, tuple(attributes)), [instance._text, *attributes.values()]

    def blank(self, label: tuple[Any, ...], classes: Classes | None) -> Any:
        _, name, by_value, secretive, defaults, _ = checked(
            label, str, str, bool, bool, tuple, tuple
        )
        if classes is None:
            return Instance(name, by_value, secretive, defaults)
        kind = SimpleNamespace if name == "SimpleNamespace" else classes.get(name)
        if kind is SimpleNamespace:
            return SimpleNamespace()
        if isinstance(kind, type) and is_course_class(kind):
            try:
                return object.__new__(kind)
            except TypeError:
                pass  # it is abstract, or built on a type of Python's own
        return _stand_in_class(name)(name, by_value, secretive, defaults)

    def fill(self, blank: Any, label: tuple[Any, ...], content: list[Any]) -> None:
        text, *items = checked(content, str)
        attributes = dict(zip(map(str.__str__, label[-1]), items, strict=True))
        if issubclass(type(blank), Instance):
            _check_defaults(blank._defaults)
            blank._text = text
            vars(blank).update(attributes)
            return
        for name, item in attributes.items():
            try:
                object.__setattr__(blank, name, item)
            except Exception:
                continue  # the student's class has no place for it, as their code will find

    def revive(self, value: Any, classes: Classes) -> Any:
        return value  # `blank` has chosen its class

    def parts(self, value: Instance) -> Iterable[Any]:
        return vars(value).values()

    def compare(self, expected: Instance, actual: Instance, options: Options) -> Comparison:
        if expected._name != actual._name:
            return Difference(expected, actual, other_attributes=True)
        same_text = expected._text == actual._text
        if expected._text and (options.objects == "repr" or not attributes_of(expected)):
            return None if same_text else _other_text(expected, actual)
        found = yield from _compare_attributes(expected, actual, options)
        if found and found.other_attributes and expected._text and options.objects == "either":
            return None if same_text else found
        return found

    def outline(self, value: Instance, options: Options) -> MatchOutline:
        return MatchOutline(value._name)

    def form(self, value: Instance) -> object:
        return frozenset(vars(value))

    def name(self, value: Instance) -> str:
        return value._name

    def show(self, value: Instance, printer: Printer) -> str:
        if not vars(value) and value._text:
            return value._text
        if not printer.is_first(value) and len(_scalars(value)) < len(vars(value)):
            return f"{value._name}(...)"
        shown = zip(vars(value), printer.each(vars(value).values()), strict=False)
        return f"{value._name}({', '.join(f'{name}={text}' for name, text in shown)})"

    def import_line(self, value: Any) -> str | None:
        return None  # its class may not take its attributes as arguments

    def view(self, value: Instance) -> View | None:
        link, nodes = _chain(value)
        if len(nodes) < 2:
            return View(dict(vars(value)), partial(_with_attributes, value), value._name)
        end = vars(nodes[-1])[link]

        def rebuild(rows: list[dict[str, Any]]) -> Any:
            rest = end
            for row in reversed(rows):
                rest = _with_attributes(value, row | {link: rest})
            return rest

        return View([vars(node) | {link: None} for node in nodes], rebuild, value._name)

    def spoil(self, value: Instance, near: Near) -> Iterator[Instance]:
        def changing(name: str, item: Any) -> Iterator[Instance]:
            for changed in near(item):
                yield _with_attributes(value, vars(value) | {name: changed})

        return interleaved([changing(name, item) for name, item in vars(value).items()])


def attributes_of(instance: Instance) -> dict[str, Any]:
    return {name: item for name, item in vars(instance).items() if not name.startswith("_")}


def _inspected(value: object, writing: Writing) -> Instance:
    if "object" not in writing.notes:
        writing.notes["object"] = Inspector()
    inspector, kind = writing.notes["object"], type(value)
    attributes = inspector.stored(value) if writing.stored else inspector.public(value)
    secretive = not attributes and bool(inspector.stored(value))
    by_value = kind.__eq__ is not object.__eq__
    instance = Instance(str(kind.__name__), by_value, secretive, inspector.layout(kind).defaults)
    vars(instance).update(attributes)
    # The repr of every node of a long list would take quadratic time.
    needs_text = not writing.stored and (writing.outermost or not attributes)
    if needs_text and kind.__repr__ is not object.__repr__:
        text = describe(value)
        instance._text = "" if text == f"<{kind.__name__} object>" else text
    return instance


def _compare_attributes(expected: Instance, actual: Instance, options: Options) -> Comparison:
    # A default in the reference's class counts where the student's object has its own value.
    overridden = {name: item for name, item in expected._defaults if name in vars(actual)}
    wanted = overridden | attributes_of(expected)
    given = dict(actual._defaults) | vars(actual)
    for name in wanted:
        if name not in given:
            return Difference(expected, actual, f"has no attribute `{name}`", other_attributes=True)
    for name, want in wanted.items():
        found = yield Pair(want, given[name], options)
        if found:
            return found.within(f".{name}")
    return None


def _other_text(expected: Instance, actual: Instance) -> Difference:
    if not actual._text:
        return Difference(expected, actual, "has no `__repr__` that works")
    return Difference(expected._text, actual._text).within(".__repr__()")


def _chain(head: Instance) -> tuple[str, list[Instance]]:
    """The one attribute that leads from node to node of a linked list, and the nodes."""
    links = _links(head)
    if len(links) != 1:
        return "", []
    nodes = {id(head): head}
    node = head
    while _links(node) == links:
        node = vars(node)[links[0]]
        if id(node) in nodes:
            return "", []
        nodes[id(node)] = node
    is_list = links[0] in vars(node) and not _links(node)
    return links[0], list(nodes.values()) if is_list else []


def _links(node: Instance) -> list[str]:
    objects = {name: item for name, item in vars(node).items() if type(item) is Instance}
    return [name for name, item in objects.items() if item._name == node._name]


def _with_attributes(model: Instance, attributes: dict[str, Any]) -> Instance:
    instance = Instance(model._name, model._by_value, model._secretive, model._defaults)
    vars(instance).update(attributes)
    return instance


def _scalars(instance: Instance) -> list[tuple[str, Any]]:
    attributes = vars(instance).items()
    return [(name, item) for name, item in attributes if type(item) in EXACT or type(item) is float]


def _check_defaults(defaults: tuple[Any, ...]) -> None:
    if len(defaults) > MOST_DEFAULTS or any(len(checked(pair, str)) != 2 for pair in defaults):
        raise ValueError("not a value: no such class")


@lru_cache(maxsize=256)
def _stand_in_class(name: str) -> type[StandIn]:
    return type(name, (StandIn,), {"__slots__": ()})
