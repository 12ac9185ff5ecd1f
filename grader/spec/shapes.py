"""The shapes that a key's value can have. Each reads a node, and describes itself in JSON Schema.

Reading never stops at a fault: it records the fault and gives None, so one run finds them all.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from grader.errors import Fault, Place
from grader.spec.nodes import Entries, Items, Node, Text
from grader.spec.wording import listed, nearest, quoted

Schema = dict[str, Any]

_COMMAS_SPLIT = "Inside [ ] or { } a comma ends a value, so put the value in quotes."


class Shape(Protocol):
    def read(self, node: Node, key: str, faults: list[Fault]) -> Any: ...

    def schema(self) -> Schema: ...


class Scalar(NamedTuple):
    """Text that `convert` turns into a value, or refuses with a ValueError or a SyntaxError."""

    wanted: str
    convert: Callable[[str], Any]
    json: Schema

    def read(self, node: Node, key: str, faults: list[Fault]) -> Any:
        if not isinstance(node, Text) or not node.text.strip():
            faults.append(_misfit(node, key, self.wanted))
            return None
        try:
            return self.convert(node.text.rstrip() if node.style == "|" else node.text.strip())
        except SyntaxError as error:
            place, cause = node.line(error.lineno or 1), error.msg
        except ValueError as error:
            place, cause = node.place, str(error)
        if node.in_brackets and not node.style and node.text.count("(") != node.text.count(")"):
            cause += f" {_COMMAS_SPLIT}"
        faults.append(Fault(place, f"In {quoted(key)}: {cause}"))
        return None

    def schema(self) -> Schema:
        return dict(self.json)


class Expression(Scalar):
    """Python, where `[a, b]` is meant as written although YAML takes it for a list of its own."""

    def read(self, node: Node, key: str, faults: list[Fault]) -> Any:
        if isinstance(node, Items) and node.source:
            node = Text(node.place, node.source)
        return super().read(node, key, faults)


class Block(Scalar):
    """Text whose line breaks matter."""

    def read(self, node: Node, key: str, faults: list[Fault]) -> Any:
        if isinstance(node, Text) and node.style == ">":
            faults.append(Fault(node.place, f"`>` joins lines. Write `{key}: |` to keep them."))
            return None
        return super().read(node, key, faults)


class ListOf(NamedTuple):
    """A list. Where items can be plain values, a lone item stands for a list of one."""

    item: Shape
    may_be_empty: bool = False

    def read(self, node: Node, key: str, faults: list[Fault]) -> tuple[Any, ...] | None:
        is_lone = bool(node.text) if isinstance(node, Text) else isinstance(node, Entries)
        if is_lone and self._takes_lone_item:
            node = Items(node.place, [node], "")
        if not isinstance(node, Items) or not (node.items or self.may_be_empty):
            faults.append(_misfit(node, key, "a list, with `- ` before each item"))
            return None
        values = [self.item.read(item, key, faults) for item in node.items]
        return tuple(value for value in values if value is not None)

    def schema(self) -> Schema:
        items = self.item.schema()
        array = {"type": "array", "items": items, "minItems": 0 if self.may_be_empty else 1}
        return {"anyOf": [array, items]} if self._takes_lone_item else array

    @property
    def _takes_lone_item(self) -> bool:
        if isinstance(self.item, Record):
            return bool(self.item.short)
        return not isinstance(self.item, OneOf)


class WithPlace(NamedTuple):
    """Gives a value with its place, for checks that need more than the value itself."""

    shape: Shape

    def read(self, node: Node, key: str, faults: list[Fault]) -> tuple[Any, Place] | None:
        value = self.shape.read(node, key, faults)
        return None if value is None else (value, node.place)

    def schema(self) -> Schema:
        return self.shape.schema()


class MapOf(NamedTuple):
    """Names that the author chooses, each with a value."""

    name: Scalar
    value: Shape

    def read(self, node: Node, key: str, faults: list[Fault]) -> dict[str, Any] | None:
        if not isinstance(node, Entries) or not node.entries:
            faults.append(_misfit(node, key, f"entries, each {self.name.wanted} and a colon"))
            return None
        values = {}
        for name, (name_node, content) in node.entries.items():
            self.name.read(name_node, key, faults)
            if isinstance(content, Entries):  # an author looks for it where its name stands
                content = Entries(name_node.place, content.entries)
            if (value := self.value.read(content, name, faults)) is not None:
                values[name] = value
        return values

    def schema(self) -> Schema:
        return {
            "type": "object",
            "minProperties": 1,
            "propertyNames": self.name.schema(),
            "additionalProperties": self.value.schema(),
        }


class Key(NamedTuple):
    shape: Shape
    description: str
    required: bool = False


@dataclass
class Fields:
    """A record as read. A key is `in` it if it was written, even with a faulty value."""

    place: Place
    faults: list[Fault]
    values: dict[str, Any] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    faulty: set[str] = field(default_factory=set)

    def __contains__(self, key: str) -> bool:
        return key in self.places

    def get(self, key: str, default: Any = None) -> Any:
        return self.values.get(key, default)

    def only(self, *keys: str) -> dict[str, Any]:
        """The values of those `keys` that have one, so that a record's defaults fill the rest."""
        return {key: self.values[key] for key in keys if key in self.values}

    def written(self, *keys: str) -> Iterator[str]:
        return (key for key in keys if key in self.places)

    def refuse(self, key: str, cause: str) -> None:
        self.faults.append(Fault(self.places.get(key, self.place), cause))


class Record(NamedTuple):
    """Known keys. With `short`, a plain value stands for the record with only that key."""

    noun: str
    keys: dict[str, Key]
    short: str = ""

    def read(self, node: Node, key: str, faults: list[Fault]) -> Fields | None:
        fields = Fields(node.place, faults)
        if isinstance(node, Text) and self.short:
            self._read_key(fields, self.short, node.place, node, label=key)
            return fields
        if not isinstance(node, Entries):
            faults.append(_misfit(node, key, f"keys, such as `{next(iter(self.keys))}: ...`"))
            return None
        for name, (name_node, content) in node.entries.items():
            if name in self.keys:
                self._read_key(fields, name, name_node.place, content, label=name)
            else:
                self._refuse_unknown(fields, name_node)
        for name, known in self.keys.items():
            if known.required and name not in fields:
                fields.faulty.add(name)
                fields.refuse(name, f"This {self.noun} needs `{name}`. {known.description}")
        return fields

    def schema(self) -> Schema:
        keys = self.keys.items()
        long = {
            "type": "object",
            "properties": {
                name: {**key.shape.schema(), "description": key.description} for name, key in keys
            },
            "required": [name for name, key in keys if key.required],
            "additionalProperties": False,
        }
        return {"anyOf": [self.keys[self.short].shape.schema(), long]} if self.short else long

    def _read_key(self, fields: Fields, name: str, place: Place, node: Node, label: str) -> None:
        faults_before = len(fields.faults)
        fields.places[name] = place
        if (value := self.keys[name].shape.read(node, label, fields.faults)) is not None:
            fields.values[name] = value
        if len(fields.faults) > faults_before:
            fields.faulty.add(name)

    def _refuse_unknown(self, fields: Fields, key: Text) -> None:
        if key.in_brackets and not key.text.replace("-", "_").isidentifier():
            advice = _COMMAS_SPLIT
        elif meant := nearest(key.text, self.keys):
            advice = f"Did you mean `{meant}`?"
            # One slip is one fault: the key that was meant is not also missing.
            fields.places.setdefault(meant, key.place)
            fields.faulty.add(meant)
        else:
            advice = f"Check its indentation. The keys here are {listed(self.keys, 'and')}."
        cause = f"This {self.noun} has no key {quoted(key.text)}. {advice}"
        fields.faults.append(Fault(key.place, cause))


class OneOf(NamedTuple):
    """One of several records, each marked by a key of its own. The first needs no mark."""

    records: dict[str, Record]

    def chosen(self, written: Container[str]) -> str:
        default, *others = self.records
        return next((mark for mark in others if mark in written), default)

    def read(self, node: Node, key: str, faults: list[Fault]) -> Fields | None:
        mark = self.chosen(node.entries if isinstance(node, Entries) else ())
        own = self.records[mark]
        foreign = {}
        for record in self.records.values():
            for name, known in record.keys.items():
                if name not in own.keys:
                    foreign[name] = known._replace(required=False)
        fields = own._replace(keys=own.keys | foreign).read(node, key, faults)
        if fields is not None:
            for name in fields.values.keys() & foreign:
                fields.refuse(name, f"A {own.noun} with `{mark}` takes no `{name}`. Keep one.")
        return fields

    def schema(self) -> Schema:
        return {"anyOf": [record.schema() for record in self.records.values()]}


def _misfit(node: Node, key: str, wanted: str) -> Fault:
    if isinstance(node, Text):
        found = quoted(node.text) if node.text.strip() else "nothing"
    elif isinstance(node, Items):
        found = "a list" if node.items else "an empty list"
    else:
        found = f"the key {quoted(next(iter(node.entries)))}" if node.entries else "nothing"
    cause = f"{quoted(key)} takes {wanted}, but here it has {found}."
    if not isinstance(node, Text) and not wanted.startswith(("keys", "entries", "a list")):
        cause += " If that is meant as one value, put it in quotes."
    return Fault(node.place, cause)
