"""The methods that Python 3 changed or removed, and Python 2's special methods."""

from collections.abc import Iterator, Mapping, MappingView
from functools import partial
from types import FunctionType
from typing import Any

from grader.worker.python2_order import COMPARISONS, Function, sort
from grader.worker.python2_text import printable, take_soft_space


def translate(method: Function, _text: str, /, table: Any, deletions: str = "") -> Any:
    if table is not None and not isinstance(table, str):
        return method(table)  # a dictionary, as for unicode
    return method(dict(enumerate(table or "")) | dict.fromkeys(map(ord, deletions)))


def _listed(method: Function, _mapping: Any, /) -> Any:
    view = method()
    return list(view) if isinstance(view, MappingView) else view  # type: ignore[call-overload]


def _format(method: Function, _text: str, /, *values: Any, **named: Any) -> Any:
    return method(*map(printable, values), **{k: printable(v) for k, v in named.items()})


def _encode(method: Function, _text: str, /, *arguments: Any, **options: Any) -> Any:
    return method(*arguments, **options).decode("latin-1")


def _write(method: Function, stream: Any, /, *arguments: Any, **options: Any) -> Any:
    take_soft_space(stream)
    return method(*arguments, **options)


def _decode(text: str, encoding: str = "ascii", errors: str = "strict") -> str:
    try:
        return text.encode("latin-1").decode(encoding, errors)
    except UnicodeError:
        return text  # text from a literal or a file is decoded already


# By name: whose method it is, and a function of that method, its owner and its arguments.
CHANGED_METHODS: dict[str, tuple[type, Function]] = {
    "sort": (list, sort),
    "keys": (dict, _listed),
    "values": (dict, _listed),
    "items": (dict, _listed),
    "translate": (str, translate),
    "format": (str, _format),
    "encode": (str, _encode),
    "write": (object, _write),
}

# By name: whose attribute it was, and a function from the owner to its value.
REMOVED_ATTRIBUTES: dict[str, tuple[type, Function]] = {
    "has_key": (Mapping, lambda mapping: mapping.__contains__),
    "iterkeys": (Mapping, lambda mapping: lambda: iter(mapping.keys())),
    "itervalues": (Mapping, lambda mapping: lambda: iter(mapping.values())),
    "iteritems": (Mapping, lambda mapping: lambda: iter(mapping.items())),
    "viewkeys": (Mapping, lambda mapping: mapping.keys),
    "viewvalues": (Mapping, lambda mapping: mapping.values),
    "viewitems": (Mapping, lambda mapping: mapping.items),
    "next": (Iterator, lambda iterator: iterator.__next__),
    "xreadlines": (Iterator, lambda file: file.__iter__),
    "decode": (str, lambda text: partial(_decode, text)),
    "message": (BaseException, lambda error: error.args[0] if len(error.args) == 1 else ""),
    "func_name": (FunctionType, lambda function: function.__name__),
}

_RENAMED_SPECIALS = {
    "__nonzero__": "__bool__",
    "__div__": "__truediv__",
    "__rdiv__": "__rtruediv__",
    "next": "__next__",
}


def adapt_method(method: Any) -> Any:
    """What to call in place of a loaded attribute. It ends by calling that very object."""
    name = getattr(method, "__name__", None) if callable(method) else None
    if name not in CHANGED_METHODS:
        return method
    kind, changed = CHANGED_METHODS[name]
    owner = getattr(method, "__self__", None)
    is_built_in = not hasattr(method, "__func__")
    if owner is not None and isinstance(owner, kind) and (is_built_in or name == "write"):
        return partial(changed, method, owner)
    if getattr(method, "__objclass__", None) is kind:  # as in `list.sort(items)`
        return lambda owner, *rest, **named: changed(partial(method, owner), owner, *rest, **named)
    return method


def old_attribute(owner: Any, name: str) -> Any:
    kind, find = REMOVED_ATTRIBUTES[name]
    if isinstance(owner, kind) and not hasattr(owner, name):
        return find(owner)
    return getattr(owner, name)


def adapt_class(cls: type) -> type:
    """Give a student's class the special methods that Python 3 looks for."""
    own = vars(cls)
    for old, new in _RENAMED_SPECIALS.items():
        if isinstance(own.get(old), FunctionType) and new not in own:
            setattr(cls, new, _truth if old == "__nonzero__" else own[old])
    if "__cmp__" in own:
        for name, compare in COMPARISONS.items():
            if name not in own:
                setattr(cls, name, _by_cmp(compare))
    if own.get("__hash__", False) is None:  # as Python 3 sets it beside an __eq__
        cls.__hash__ = cls.__mro__[1].__hash__  # type: ignore[method-assign]
    return cls


def _truth(instance: Any) -> bool:
    return bool(instance.__nonzero__())


def _by_cmp(compare: Function) -> Function:
    def method(self: Any, other: Any) -> Any:
        outcome = self.__cmp__(other)
        return outcome if outcome is NotImplemented else compare(outcome, 0)

    return method
