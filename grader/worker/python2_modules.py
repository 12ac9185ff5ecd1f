"""The standard library under Python 2's names. The real modules are never changed."""

import sys
from collections.abc import Callable
from importlib import import_module as _import
from types import ModuleType
from typing import Any

from grader.worker.python2_methods import translate

Names = dict[str, Any]

_RENAMED = {
    "ConfigParser": "configparser",
    "HTMLParser": "html.parser",
    "Queue": "queue",
    "ScrolledText": "tkinter.scrolledtext",
    "Tkconstants": "tkinter.constants",
    "Tkinter": "tkinter",
    "UserDict": "collections",
    "UserList": "collections",
    "UserString": "collections",
    "StringIO": "io",
    "cPickle": "pickle",
    "cStringIO": "io",
    "copy_reg": "copyreg",
    "exceptions": "builtins",
    "tkColorChooser": "tkinter.colorchooser",
    "tkFileDialog": "tkinter.filedialog",
    "tkFont": "tkinter.font",
    "tkMessageBox": "tkinter.messagebox",
    "tkSimpleDialog": "tkinter.simpledialog",
    "ttk": "tkinter.ttk",
}
_STRING_FUNCTIONS = (
    "capitalize center count expandtabs find index ljust lower lstrip replace rfind rindex rjust "
    "rsplit rstrip split strip swapcase upper zfill"
)


def import_module(name: str) -> ModuleType | None:
    """A module as Python 2 had it, or None if the usual import will do."""
    if name in _RENAMED:
        return _import(_RENAMED[name])
    if name == "sets":
        return overlaid(ModuleType(name), {"Set": set, "ImmutableSet": frozenset})
    if name in _OLD_NAMES:
        module = _import(name)
        return overlaid(module, _OLD_NAMES[name](module))
    return None


def overlaid(real: ModuleType, names: Names) -> ModuleType:
    """A view of a module with some names added or replaced."""

    class Overlay(ModuleType):
        def __getattr__(self, name: str) -> Any:
            return getattr(real, name)

        def __setattr__(self, name: str, value: Any) -> None:
            if name in names:
                super().__setattr__(name, value)
            else:
                setattr(real, name, value)  # so that `sys.stdout = ...` takes effect

    public = getattr(real, "__all__", [name for name in vars(real) if not name.startswith("_")])
    module = Overlay(real.__name__)
    vars(module).update(names, __all__=[*public, *names])
    return module


def divide(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        return left // right
    return left / right


def _string(string: Any) -> Names:
    # The very methods of str, so that a rule about a method holds for the function too.
    return {name: getattr(str, name) for name in _STRING_FUNCTIONS.split()} | {
        "lowercase": string.ascii_lowercase,
        "uppercase": string.ascii_uppercase,
        "letters": string.ascii_letters,
        "atoi": int,
        "atol": int,
        "atof": float,
        "splitfields": str.split,
        "join": _join,
        "joinfields": _join,
        "maketrans": _maketrans,
        "translate": lambda text, *arguments: translate(text.translate, text, *arguments),
    }


def _join(words: Any, sep: str = " ") -> str:
    return sep.join(words)


def _maketrans(old: str, new: str) -> str:
    return "".join(map(chr, range(256))).translate(str.maketrans(old, new))


def _sys(_: Any) -> Names:
    return {"maxint": sys.maxsize, "setdefaultencoding": lambda encoding: None}


def _itertools(itertools: Any) -> Names:
    return {
        "izip": zip,
        "imap": map,
        "ifilter": filter,
        "ifilterfalse": itertools.filterfalse,
        "izip_longest": itertools.zip_longest,
    }


def _math(math: Any) -> Names:
    return {
        "floor": lambda number: float(math.floor(number)),
        "ceil": lambda number: float(math.ceil(number)),
        "factorial": _taking_whole_floats(math.factorial),
    }


def _random(random: Any) -> Names:
    def sample(population: Any, k: int) -> Any:
        is_set = isinstance(population, set | frozenset | dict)
        return random.sample(tuple(population) if is_set else population, k)

    return {
        "sample": sample,
        "randint": _taking_whole_floats(random.randint),
        "randrange": _taking_whole_floats(random.randrange),
    }


def _taking_whole_floats(function: Callable[..., Any]) -> Callable[..., Any]:
    def whole(value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return lambda *values, **named: function(*map(whole, values), **named)


def _collections(_: Any) -> Names:
    abstract = _import("collections.abc")
    return {name: getattr(abstract, name) for name in abstract.__all__ if name != "ByteString"}


def _types(_: Any) -> Names:
    simple = (int, float, complex, list, tuple, dict, type, object)
    return {f"{kind.__name__.title()}Type": kind for kind in simple} | {
        "BooleanType": bool,
        "DictionaryType": dict,
        "LongType": int,
        "StringType": str,
        "StringTypes": (str,),
        "UnicodeType": str,
    }


def _gcd(first: Any, second: Any) -> Any:
    while second:
        first, second = second, first % second
    return first


_OLD_NAMES: dict[str, Callable[[Any], Names]] = {
    "collections": _collections,
    "fractions": lambda _: {"gcd": _gcd},
    "itertools": _itertools,
    "math": _math,
    "operator": lambda _: {"div": divide, "idiv": divide},
    "random": _random,
    "string": _string,
    "sys": _sys,
    "time": lambda time: {"clock": time.process_time},
    "types": _types,
}
CHANGED_MODULES = frozenset({*_RENAMED, *_OLD_NAMES, "sets", "__builtin__"})
