"""Objects, functions and classes that pass on whatever is done with them to the real ones."""

from collections.abc import Callable, Iterable
from typing import Any

Request = Callable[..., Any]  # has the other process do one of `link.OPERATIONS`

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow and or xor lshift rshift"
_OTHERS = (
    "eq ne lt le gt ge hash bool str repr format bytes int float complex index round trunc floor "
    "ceil neg pos abs invert len iter next reversed contains getitem setitem delitem enter exit "
    "fspath call"
)
SPECIAL_METHODS = (
    *(f"__{name}__" for name in _OTHERS.split()),
    *(f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")),
)


def is_special(name: str) -> bool:
    """Such attributes lead to code and to the interpreter, so none of them is passed on."""
    return name.startswith("__") and name.endswith("__")


def special_methods_of(kind: type) -> list[str]:
    """Those that are not `object`'s own."""
    defined: dict[str, object] = {}
    for base in reversed(kind.__mro__[:-1]):
        defined |= vars(base)
    return [name for name in SPECIAL_METHODS if defined.get(name) is not None]


def _request(proxy: Any, operation: str, *arguments: object) -> Any:
    return proxy.__request__(operation, proxy, *arguments)


def _special_method(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *arguments: object, **named: object) -> Any:
        return _request(self, "special", name, arguments, tuple(named.items()))

    return method


class ProxyClass(type):
    """The class of the proxies of one class's objects, and itself the proxy of that class."""

    def __call__(cls, /, *arguments: object, **named: object) -> Any:
        if "__request__" not in vars(cls):
            raise TypeError("a class of the tests cannot extend one of the code under test")
        return _request(cls, "call", arguments, tuple(named.items()))

    def __getattr__(cls, name: str) -> Any:
        if is_special(name) or "__request__" not in vars(cls):
            raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")
        return _request(cls, "get", name)

    def __setattr__(cls, name: str, value: object) -> None:
        _request(cls, "set", name, value)

    def __delattr__(cls, name: str) -> None:
        _request(cls, "delete", name)

    def __bool__(cls) -> bool:
        return True

    # For enumerations.
    __iter__ = _special_method("__iter__")
    __len__ = _special_method("__len__")
    __getitem__ = _special_method("__getitem__")
    __contains__ = _special_method("__contains__")


class Proxy:
    def __getattr__(self, name: str) -> Any:
        if is_special(name):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return _request(self, "get", name)

    def __setattr__(self, name: str, value: object) -> None:
        if is_special(name):
            super().__setattr__(name, value)
        else:
            _request(self, "set", name, value)

    def __delattr__(self, name: str) -> None:
        _request(self, "delete", name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"

    def __copy__(self) -> Any:
        return _request(self, "copy")

    def __deepcopy__(self, memo: object) -> Any:
        return _request(self, "deepcopy")


def class_proxy(
    request: Request, name: str, bases: Iterable[type], methods: Iterable[str], like: type | None
) -> ProxyClass:
    """`isinstance` takes its objects for those of the class `like` too."""
    members: dict[str, object] = {method: _special_method(method) for method in methods}
    members |= {"__request__": staticmethod(request), "__module__": ""}
    if like:
        members["__class__"] = property(lambda self: like)
    bases = tuple(bases)
    if not any(isinstance(base, ProxyClass) for base in bases):
        bases = (Proxy, *bases)
    return ProxyClass(name, bases, members)


def object_proxy(kind: Any, arguments: tuple[object, ...]) -> object:
    """An exception keeps its `arguments` at hand."""
    proxy = kind.__new__(kind)
    if issubclass(kind, BaseException):
        BaseException.__init__(proxy, *arguments)
    return proxy


def function_proxy(request: Request, name: str) -> Callable[..., Any]:
    def forwarded(*arguments: object, **named: object) -> Any:
        return request("call", forwarded, arguments, tuple(named.items()))

    forwarded.__name__ = forwarded.__qualname__ = name
    return forwarded
