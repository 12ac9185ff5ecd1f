"""How values cross between the tests' process and the code's, and stay the same objects.

Values that cannot change are copied. Lists, dictionaries and sets are copied too, and later changes
follow them. Anything else stays where it is, and the other process gets a proxy.
"""

from collections.abc import Container, Iterator
from itertools import chain
from operator import is_
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FrameType,
    FunctionType,
    MethodType,
    TracebackType,
)
from typing import Any

from grader.values.registry import type_that_writes
from grader.values.types.arrays import Arrays
from grader.values.types.frames import Frames
from grader.values.types.sequences import Ranges
from grader.values.types.standard import ExactNumbers, Times
from grader.worker.forwarding import sent_by_name
from grader.worker.forwarding.proxies import (
    SPECIAL_METHODS,
    ProxyClass,
    Request,
    class_proxy,
    function_proxy,
    object_proxy,
    special_methods_of,
)

_SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})
_FIXED = {"tuple": tuple, "frozenset": frozenset}
_CHANGEABLE = {"list": list, "dict": dict, "set": set}
_CODE_ITSELF = (CodeType, FrameType, TracebackType, CellType)
_FUNCTIONS = (FunctionType, MethodType, BuiltinFunctionType)
# Every message looks for changes in those that crossed lately, and in all of the present call's.
_MOST_FOLLOWED, _MOST_ITEMS_FOLLOWED = 64, 10_000


class SharedValues:
    """One process's record of what has crossed. The same number means the same thing in both."""

    def __init__(
        self, request: Request, module: object, own_modules: Container[str], *, has_code: bool
    ) -> None:
        self._request = request
        self._own_modules = own_modules
        self._has_code = has_code
        self._values: dict[int, Any] = {0: module}
        self._numbers = {id(module): 0}
        self._last_number = 0
        self._shapes: dict[object, ProxyClass] = {}
        self._followed: dict[int, list[object]] = {}  # the contents that the other process has
        self._in_message: set[int] = set()
        self._unpacking = 0

    def pack_message(self, content: object) -> list[object]:
        """The content, and then each container that has changed since it last crossed."""
        self._in_message = set()
        packed = [self._pack(content)]
        # Hashing a proxy may send a message while another one's containers are half filled.
        for number in () if self._unpacking else list(self._changed()):
            packed.append(self._pack(self._values[number]))
        return packed

    def unpack_message(self, packed: list[object]) -> Any:
        self._unpacking += 1
        try:
            content, *_ = map(self._unpack, packed)
        finally:
            self._unpacking -= 1
        return content

    def stop_following_old(self) -> None:
        room = _MOST_ITEMS_FOLLOWED
        for age, number in enumerate(reversed(list(self._followed))):
            room -= len(self._followed[number])
            if age >= _MOST_FOLLOWED or room < 0:
                del self._followed[number]

    def _changed(self) -> Iterator[int]:
        for number, before in self._followed.items():
            now = _contents(self._values[number])
            if len(now) != len(before) or not all(map(is_, now, before)):
                yield number

    def _follow(self, number: int) -> None:
        self._followed.pop(number, None)
        self._followed[number] = _contents(self._values[number])

    def _keep(self, value: Any, number: int | None = None) -> int:
        if number is None:
            number = self._last_number = self._last_number + (1 if self._has_code else -1)
        self._values[number], self._numbers[id(value)] = value, number
        return number

    def _pack(self, value: Any) -> object:
        kind = type(value)
        if kind in _SCALARS:
            return value
        if kind in _FIXED.values():
            return kind.__name__, [*map(self._pack, value)]
        if kind in _CHANGEABLE.values():
            return self._pack_container(value)
        if id(value) in self._numbers:
            return "known", self._numbers[id(value)]
        if kind in _CODE_ITSELF:
            return None
        if kind is slice:
            return "slice", self._pack((value.start, value.stop, value.step))
        if name := self._name(value):
            return "named", name
        if self._library_name(kind) and _is_copied(kind):
            return "copy", value
        if kind in _FUNCTIONS:
            return "function", self._keep(value), str(getattr(value, "__name__", "function"))
        if issubclass(kind, type):
            return self._pack_class(value)
        is_error = issubclass(kind, BaseException)
        if is_error and self._name(kind):
            return "error", self._pack(kind), self._pack(value.__reduce__()[1])
        packed_kind = self._pack_class(kind)
        return "object", self._keep(value), packed_kind, self._pack(value.args if is_error else ())

    def _pack_container(self, value: Any) -> object:
        number = self._numbers.get(id(value)) or self._keep(value)
        if number in self._in_message:
            return "known", number
        self._in_message.add(number)
        self._follow(number)
        return type(value).__name__, number, [*map(self._pack, self._followed[number])]

    def _pack_class(self, kind: type) -> object:
        if id(kind) in self._numbers:
            return "known", self._numbers[id(kind)]
        methods = tuple(special_methods_of(kind))
        basic = next((base for base in kind.__mro__ if base in sent_by_name.BASIC_TYPES), None)
        if self._has_code and not self._is_own_or_error(kind):
            # It gets no number, so the tests cannot make a library's objects in this process.
            like = kind if self._name(kind) else basic
            return "shape", kind.__name__, methods, self._pack(like)
        bases = [self._pack(base) for base in kind.__bases__ if self._is_own_or_error(base)]
        return "class", self._keep(kind), kind.__name__, bases, methods, self._pack(basic)

    def _is_own_or_error(self, kind: type) -> bool:
        return issubclass(kind, BaseException) or kind.__module__ in self._own_modules

    def _library_name(self, value: object) -> sent_by_name.Name | None:
        return sent_by_name.library_name(value, self._own_modules)

    def _name(self, value: object) -> sent_by_name.Name | None:
        return (
            self._library_name(value) if self._has_code or sent_by_name.is_harmless(value) else None
        )

    def _named(self, name: sent_by_name.Name) -> object:
        if not self._has_code:
            return sent_by_name.imported(name)
        found = sent_by_name.loaded(name)
        return found if sent_by_name.is_harmless(found) else Exception

    def _unpack(self, packed: Any) -> Any:
        if type(packed) is not tuple:
            return packed
        match packed:
            case ("tuple" | "frozenset") as kind, items:
                return _FIXED[kind](map(self._unpack, items))
            case ("list" | "dict" | "set") as kind, number, items:
                return self._unpack_container(_CHANGEABLE[kind], number, items)
            case "known", number:
                return self._values[number]
            case "slice", parts:
                return slice(*self._unpack(parts))
            case "named", name:
                return self._named(name)
            case "copy", value:
                return value
            case "error", kind, arguments:
                return _error(self._unpack(kind), self._unpack(arguments))
            case "shape", name, methods, like:
                if packed not in self._shapes:
                    self._shapes[packed] = self._class(name, [], methods, like)
                return self._shapes[packed]
            case "function", number, name:
                proxy: object = function_proxy(self._request, name)
            case "class", number, name, bases, methods, like:
                proxy = self._class(name, bases, methods, like)
            case "object", number, kind, arguments:
                proxy = object_proxy(self._unpack(kind), self._unpack(arguments))
            case _:
                raise ValueError("not a value")
        self._keep(proxy, number)
        return proxy

    def _unpack_container(self, kind: type, number: int, items: list[object]) -> object:
        if number not in self._values:
            self._keep(kind(), number)
        container = self._values[number]
        if type(container) is not kind:
            raise ValueError("not a value")
        _refill(container, [*map(self._unpack, items)])
        self._follow(number)
        return container

    def _class(
        self, name: str, bases: list[object], methods: list[str], like: object
    ) -> ProxyClass:
        methods = [method for method in methods if method in SPECIAL_METHODS]
        kept_bases = [self._unpack(base) or Exception for base in bases]
        return class_proxy(self._request, name, kept_bases, methods, self._unpack(like))


def _is_copied(kind: type) -> bool:
    return isinstance(type_that_writes(kind), Ranges | Arrays | Frames | ExactNumbers | Times)


def _contents(container: Any) -> list[object]:
    return list(chain.from_iterable(container.items()) if type(container) is dict else container)


def _refill(container: Any, contents: list[object]) -> None:
    if type(container) is list:
        container[:] = contents
        return
    pairs = zip(contents[::2], contents[1::2], strict=False)
    filled = dict(pairs) if type(container) is dict else set(contents)
    container.clear()
    container.update(filled)


def _error(kind: Any, arguments: tuple[object, ...]) -> BaseException:
    if not (isinstance(kind, type) and issubclass(kind, BaseException)):
        return Exception(*arguments)
    try:
        return kind(*arguments)
    except Exception:  # its `__init__` takes something other than what it stores
        return kind.__new__(kind, *arguments)
