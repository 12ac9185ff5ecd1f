"""The one list of value types."""

from functools import lru_cache
from typing import Any

from grader.values.protocol import ValueType, loaded
from grader.values.types.arrays import Arrays
from grader.values.types.enums import Enums
from grader.values.types.frames import Frames
from grader.values.types.mappings import MappingEntries, Mappings
from grader.values.types.objects import Instances
from grader.values.types.opaque import Opaques
from grader.values.types.plots.value_type import Plots
from grader.values.types.scalars import Scalars
from grader.values.types.sequences import Deques, DictViews, Lists, Ranges, Tuples
from grader.values.types.sets import Sets
from grader.values.types.standard import ExactNumbers, Times

# The first that claims a value writes it. The last two take whatever is left.
MEMBERS: list[ValueType] = [
    Scalars(),
    Lists(),
    Tuples(),
    Mappings(),
    MappingEntries(),
    Sets(),
    Deques(),
    DictViews(),
    Ranges(),
    Enums(),
    Arrays(),
    Frames(),
    Plots(),
    ExactNumbers(),
    Times(),
    Instances(),
    Opaques(),
]


def type_that_writes(kind: type) -> ValueType:
    return next(member for member in MEMBERS if member.claims(kind))


@lru_cache(maxsize=256)
def type_that_reads(tag: str) -> ValueType:
    for member in MEMBERS:
        if tag in member.tags:
            return member
    raise ValueError("not a value: its tag is unknown")


def type_of(value: Any) -> ValueType:
    """The type of a decoded value. Any other value is known only by its repr."""
    return _type_that_gives(type(value))  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _type_that_gives(kind: type) -> ValueType:
    for member in MEMBERS:
        if kind in map(loaded, member.kinds):
            return member
    return MEMBERS[-1]
