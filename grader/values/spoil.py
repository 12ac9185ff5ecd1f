"""Makes values that are a little off: wrong answers for validators, and new inputs for mutants."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from grader.values.compare import same
from grader.values.edits import interleaved, spread
from grader.values.registry import type_of

__all__ = ["interleaved", "near", "near_output"]

_DEEPEST = 24


def near(value: Any) -> Iterator[Any]:
    """Values of the same type that differ from this one in one small way."""
    return (changed for changed in _spoilt((), value) if type(changed) is type(value))


def near_output(text: str) -> Iterator[str]:
    lines = text.splitlines(keepends=True)
    for index in spread(len(lines)):
        yield "".join(lines[:index] + lines[index + 1 :])
    yield from near(text)
    yield text.translate(str.maketrans("0123456789", "1234567890"))


def _spoilt(around: tuple[int, ...], value: Any) -> Iterator[Any]:
    if id(value) in around or len(around) > _DEEPEST:
        return
    for changed in type_of(value).spoil(value, partial(_spoilt, (*around, id(value)))):
        if not same(value, changed, objects="attributes"):
            yield changed
