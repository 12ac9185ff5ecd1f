"""A stand-in for a watched function or class."""

from collections.abc import Callable
from operator import getitem
from typing import Any

# Given the function that is called, and its arguments.
OnCall = Callable[[Any, tuple[Any, ...]], None]


class Watched:
    """Passes for a function or class, and tells the watch when it is called."""

    __slots__ = ("_on_call", "_value")

    def __init__(self, value: Any, on_call: OnCall) -> None:
        self._value, self._on_call = value, on_call

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        self._on_call(self._value, arguments)
        return self._value(*arguments, **options)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if not hasattr(self._value, "__get__"):
            return self
        return Watched(self._value.__get__(instance, owner), self._on_call)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_value"), name)

    def __getitem__(self, parameters: object) -> Any:
        return self._value[parameters]

    def __eq__(self, other: object) -> bool:
        return bool(self._value == other)

    def __repr__(self) -> str:
        return repr(self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the real thing."""
        return getitem, ((self._value,), 0)

    def __deepcopy__(self, memo: object) -> "Watched":
        return self

    def __hash__(self) -> int:
        return hash(self._value)

    def __or__(self, other: object) -> Any:
        return self._value | other

    def __ror__(self, other: object) -> Any:
        return other | self._value

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self._value)

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self._value)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (self._value,)
