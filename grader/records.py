"""Frozen records as JSON and back, driven by their annotations.

Written here so that judging needs only the standard library, which is all that an autograder
bundle can count on. A field left at its default is not stored, so a record can gain fields with
defaults and still open what an earlier release wrote.
"""

import base64
import dataclasses
import importlib
import json
import types
import typing
from collections.abc import Callable
from datetime import datetime
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, TypeVar

Record = TypeVar("Record")
_Reader = Callable[[Any], Any]


_TAG = "kind"


class NewerFormat(ValueError):
    """A record has a field, a tag or a choice that only a later release knows."""


class Tagged:
    """A record with a subclass for each variant. A variant names its `TAG`, which is stored."""

    TAG: ClassVar[str] = ""
    VARIANT_MODULES: ClassVar[dict[str, str]] = {}  # by tag: those that are imported when needed


def to_json(record: object) -> str:
    return json.dumps(record, default=_plain, separators=(",", ":"))


def from_json(kind: type[Record], text: str | bytes) -> Record:
    """Raises ValueError unless `text` holds a record of this kind."""
    try:
        record: Record = _reader(typing.cast(Any, kind))(json.loads(text))
    except (TypeError, KeyError, AttributeError, ZeroDivisionError, RecursionError) as error:
        raise ValueError(f"not a {kind.__name__}: {error}") from error
    return record


def _plain(value: object) -> object:
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode("ascii")
    stored: dict[str, object] = {}
    if isinstance(value, Tagged) and value.TAG:
        stored[_TAG] = value.TAG
    for name, default in _defaults(typing.cast(Any, type(value))):
        content = getattr(value, name)
        if content != default:
            stored[name] = content
    return stored


@cache
def _defaults(kind: Any) -> tuple[tuple[str, object], ...]:
    return tuple((field.name, field.default) for field in dataclasses.fields(kind))


_SCALAR_READERS: dict[object, _Reader] = {
    Fraction: Fraction,
    datetime: datetime.fromisoformat,
    bytes: base64.b64decode,
    float: float,
}


@cache
def _reader(kind: Any) -> _Reader:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is None and isinstance(kind, type) and issubclass(kind, Tagged):
        return _variant_reader(kind)
    if dataclasses.is_dataclass(kind):
        return _record_reader(typing.cast(Any, kind))
    if origin in (types.UnionType, typing.Union):
        (present,) = (_reader(option) for option in arguments if option is not type(None))
        return lambda data: None if data is None else present(data)
    if origin is tuple and arguments[-1] is ...:
        item = _reader(arguments[0])
        return lambda data: tuple(map(item, data))
    if origin is tuple:
        items = [_reader(argument) for argument in arguments]
        return lambda data: tuple(read(item) for read, item in zip(items, data, strict=True))
    if origin is dict:
        value = _reader(arguments[1])
        return lambda data: {key: value(item) for key, item in data.items()}
    if origin is typing.Literal:
        return _choice_reader(arguments)
    return _SCALAR_READERS.get(kind) or _exactly(kind)


@cache
def _record_reader(kind: Any) -> _Reader:
    hints = typing.get_type_hints(kind)
    readers = {field.name: _reader(hints[field.name]) for field in dataclasses.fields(kind)}

    def read(data: dict[str, Any]) -> object:
        if unknown := data.keys() - readers.keys():
            # Only what is sound otherwise can be a later release's, and not something else.
            read({name: data[name] for name in data.keys() - unknown})
            raise NewerFormat(f"a {kind.__name__} has no field {min(unknown)!r}")
        return kind(**{name: readers[name](content) for name, content in data.items()})

    return read


def _variant_reader(base: Any) -> _Reader:
    def read(data: dict[str, Any]) -> object:
        fields = dict(data.items())
        return _record_reader(_variant(base, fields.pop(_TAG, base.TAG)))(fields)

    return read


@cache
def _variant(base: Any, tag: str) -> Any:
    """The module that defines the variant must be imported, or among some `VARIANT_MODULES`."""
    family = [base]
    for member in family:
        if tag == member.TAG:
            return member
        if tag in member.VARIANT_MODULES:
            importlib.import_module(member.VARIANT_MODULES[tag])
        family += member.__subclasses__()
    raise NewerFormat(f"there is no {base.__name__} of the kind {tag!r}")


def _choice_reader(choices: tuple[object, ...]) -> _Reader:
    def read(data: object) -> object:
        if data in choices:
            return choices[choices.index(data)]
        if type(data) is str:
            raise NewerFormat(f"{data!r} is none of {choices}")
        raise TypeError(f"expected one of {choices}")

    return read


def _exactly(kind: type) -> _Reader:
    def read(data: object) -> object:
        if type(data) is not kind:
            raise TypeError(f"expected {kind.__name__}, found {type(data).__name__}")
        return data

    return read
