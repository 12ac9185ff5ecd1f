"""Tells code that can leave no trace in a worker, outside its own module.

Most beginners' code is like that, and its worker may then load another file, which costs less
than starting a new one.
"""

from collections.abc import Iterable
from types import CodeType

from grader.worker.reachable_state import INERT_MODULES, abilities_of


def is_traceless(codes: Iterable[CodeType], imports: tuple[str, ...]) -> bool:
    if not INERT_MODULES.issuperset(imports):
        return False
    for code in codes:
        abilities = abilities_of(code)
        if abilities.reaches_anything or (imports and abilities.writes_attributes):
            return False
    return True
