"""Tells code that can leave no trace in a worker, outside its own module.

Most beginners' code is like that, and the next part may then reuse the worker, which saves most of
the cost of judging. This guards against accidents only. It need not withstand a trick, since the
worker holds nothing but the same student's code, and is never reused after a secret test.
"""

import opcode
from collections.abc import Iterable
from types import CodeType

# Modules with no settings, or with none that outlast a load: `random` is seeded for each test.
_INERT_MODULES = frozenset(
    {"__future__", "bisect", "collections", "copy", "functools", "heapq", "itertools", "math"}
    | {"operator", "random", "re", "string", "typing"}
)
_REACHING_NAMES = frozenset(
    {"open", "file", "eval", "exec", "execfile", "compile", "globals", "locals", "vars", "help"}
    | {"getattr", "setattr", "delattr", "attrgetter", "methodcaller", "breakpoint"}
)
_HARMLESS_DUNDERS = frozenset(
    {"__name__", "__doc__", "__module__", "__qualname__", "__init__", "__repr__", "__future__"}
    | {"__firstlineno__", "__static_attributes__", "__annotations__"}
)
_ATTRIBUTE_WRITES = frozenset(opcode.opmap[name] for name in ("STORE_ATTR", "DELETE_ATTR"))


def is_traceless(codes: Iterable[CodeType], imports: tuple[str, ...]) -> bool:
    if not _INERT_MODULES.issuperset(imports):
        return False
    pending = list(codes)
    for code in pending:
        pending += [held for held in code.co_consts if type(held) is CodeType]
        for name in code.co_names:
            if name in _REACHING_NAMES or (name[:2] == "__" and name not in _HARMLESS_DUNDERS):
                return False
        if imports and not _ATTRIBUTE_WRITES.isdisjoint(code.co_code[::2]):
            return False
    return True
