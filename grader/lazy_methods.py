"""Has the methods of our dataclasses compiled on first use, in the processes that are ours alone.

Before Python 3.13, defining a frozen dataclass compiles six methods one by one. Most are never
called, and compiling them all is a third of what it costs to start a command.
"""

import dataclasses
import sys
from collections.abc import Callable
from typing import Any

_compile_method: Any = getattr(dataclasses, "_create_fn", None)


def install() -> None:
    if sys.version_info < (3, 13) and _compile_method:
        vars(dataclasses)["_create_fn"] = _compile_later


def _compile_later(name: str, *arguments: Any, **options: Any) -> Callable[..., Any]:
    module = (options.get("globals") or {}).get("__name__", "")
    if not module.startswith("grader."):
        return _compile_method(name, *arguments, **options)  # type: ignore[no-any-return]
    method: Any = None

    def stand_in(record: object, /, *given: Any, **named: Any) -> Any:
        nonlocal method
        if method is None:
            method = _compile_method(name, *arguments, **options)
            method.__qualname__ = stand_in.__qualname__
            for owner in type(record).__mro__:
                if vars(owner).get(name) is stand_in:
                    setattr(owner, name, method)
        return method(record, *given, **named)

    stand_in.__name__ = name
    return stand_in
