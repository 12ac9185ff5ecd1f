"""Knows the errors that Python 3 raises for code that was written for Python 2."""

import re

from grader.runner.messages import Raised

# What Python 3 has in place of each name, method and module.
_NAMES = {
    "xrange": "range",
    "raw_input": "input",
    "basestring": "str",
    "unicode": "str",
    "unichr": "chr",
    "long": "int",
    "reduce": "functools.reduce",
    "cmp": "(a > b) - (a < b)",
    "execfile": "import",
    "StandardError": "Exception",
}
_ATTRIBUTES = {
    ("dict", "has_key"): "key in table",
    ("dict", "iteritems"): "items",
    ("dict", "iterkeys"): "keys",
    ("dict", "itervalues"): "values",
    ("generator", "next"): "next(items)",
    ("sys", "maxint"): "sys.maxsize",
    ("itertools", "izip"): "zip",
    ("itertools", "imap"): "map",
    ("itertools", "ifilter"): "filter",
    ("itertools", "izip_longest"): "zip_longest",
    **{("string", name): f"ascii_{name}" for name in ("letters", "lowercase", "uppercase")},
    **{
        ("string", name): f"str.{name}"
        for name in ("split", "join", "strip", "lower", "upper", "find", "replace", "maketrans")
    },
}
_MODULES = {
    "Tkinter": "tkinter",
    "Queue": "queue",
    "StringIO": "io",
    "cStringIO": "io",
    "cPickle": "pickle",
    "ConfigParser": "configparser",
    "urllib2": "urllib.request",
    "sets": "set",
    "__builtin__": "builtins",
}
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_NO_MODULE = re.compile(r"No module named '(\w+)'")
_NO_ATTRIBUTE = re.compile(r"'(?:\w+\.)?(?:default|Ordered)?(\w+)'.* has no attribute '(\w+)'")
_NOT_IMPORTED = re.compile(r"cannot import name '(\w+)' from '(\w+)'")
_LAZY = r"(?:dict_)?(keys|values|items|map|filter|zip|range)"
_NOT_A_LIST = re.compile(
    rf"'{_LAZY}' object (?:is not subscriptable|does not support item|has no attribute "
    rf"'(?:sort|append|remove|reverse|pop|extend|insert)')|object of type '{_LAZY}' has no len"
)


def python2_advice(raised: Raised) -> str:
    """Empty if the error is not of that kind."""
    old, new = _renamed(raised.message)
    if new:
        return f"`{old}` belongs to Python 2. In Python 3, use `{new}`."
    if lazy := _NOT_A_LIST.match(raised.message):
        function = lazy[1] or lazy[2]
        return f"`{function}` gave a list in Python 2. In Python 3, put `list(...)` around it."
    if "'cmp'" in raised.message and "keyword argument" in raised.message:
        return "`cmp=` belongs to Python 2. In Python 3, use `key=`."
    return ""


def _renamed(message: str) -> tuple[str, str | None]:
    if found := _UNDEFINED.match(message):
        return found[1], _NAMES.get(found[1])
    if found := _NO_MODULE.match(message):
        return found[1], _MODULES.get(found[1])
    if found := _NO_ATTRIBUTE.search(message):
        return found[2], _ATTRIBUTES.get((found[1].lower(), found[2]))
    if found := _NOT_IMPORTED.match(message):
        return found[1], _ATTRIBUTES.get((found[2], found[1]))
    return "", None
