"""A value as one line of JSON, and back. The only thing that leaves a student's process."""

import json
from collections.abc import Mapping
from typing import Any

from grader.values.nested_values import needs_reviving
from grader.values.protocol import Classes, Oversized
from grader.values.reader import read
from grader.values.types.opaque import Opaque, describe
from grader.values.writer import NotCommon, flatten, flatten_common

__all__ = [
    "Opaque",
    "Oversized",
    "decode",
    "describe",
    "encode",
    "encode_common",
    "revived",
]

_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_MALFORMED = (TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def encode(value: object, *, stored: bool = False) -> str:
    """An object is written as a result: its public attributes and properties, and its repr.

    With `stored` it is written as an argument: all that it stores, with none of its code run.
    """
    return encode_common(value) or _dumps(flatten(value, stored))


def encode_common(value: object) -> str:
    """The text of nested lists, tuples, dictionaries and scalars, or "" for any other value."""
    if type(value) is bool:  # the commonest answer, for which json is slow to get ready
        return "true" if value else "false"
    try:
        return _dumps(flatten_common(value))
    except NotCommon:
        return ""


def decode(text: str, classes: Classes | None = None) -> Any:
    """Raises ValueError for anything that `encode` could not have written.

    With `classes` the values are real ones, and an object is made of the class of its name there,
    if any. Names in a student's text must not choose among the trusted side's classes: give `{}`.
    """
    try:
        return read(text, classes)
    except _MALFORMED as error:
        raise ValueError(f"not a value: {error!r}") from error


def revived(variables: Mapping[str, Any], classes: Classes) -> dict[str, Any]:
    """The variables with real values in place of decoded ones. What they shared, they share."""
    decoded = {name: value for name, value in variables.items() if needs_reviving(value)}
    real = decode(encode(decoded), classes) if decoded else {}
    return {**variables, **real}
