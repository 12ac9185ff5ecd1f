"""Plans of format 1 know whatever is not plain data by its type's name and the start of its repr.

An answer is put into the same terms before it is compared with theirs.
"""

from typing import Any

from grader.values.codec import revived
from grader.values.display import fits
from grader.values.nested_values import is_plain, opaque_within
from grader.values.protocol import Oversized
from grader.values.registry import type_of
from grader.values.types.opaque import LONGEST_IN_FORMAT_1, Opaque, describe


def is_from_format_1(expected: Any) -> bool:
    return any(not opaque.module for opaque in opaque_within(expected))


def as_in_format_1(actual: Any) -> Any:
    try:
        return _reduced(actual) if fits(actual) else actual
    except (ImportError, ValueError, Oversized, RecursionError):
        return actual


def _reduced(value: Any) -> Any:
    if is_plain(value):
        return value
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(_reduced, value))
    if type(value) is dict:
        return {_reduced(key): _reduced(item) for key, item in value.items()}
    text = describe(revived({"value": value}, {})["value"])
    return Opaque(type_of(value).name(value), text[:LONGEST_IN_FORMAT_1])
