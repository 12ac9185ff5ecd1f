"""Finds misspelt names in the expressions that run on the trusted side.

Some are evaluated only when a student fails, so running the reference would not find them.
"""

import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

from grader.errors import Fault, Place, SpecError
from grader.spec.course import read_text, shown
from grader.spec.ready_made_inputs import READY_MADE
from grader.spec.shapes import Fields
from grader.spec.snippets import compiled, free_names
from grader.spec.wording import suggestion

DEFINE_IT = "Define it in support.py: only `call` sees the student's names."

_BUILT_IN = frozenset(dir(builtins))
_ALWAYS = _BUILT_IN | {*READY_MADE, "provided"}
_DEFINES_ANYTHING = frozenset({"*", "globals", "vars", "exec"})


@dataclass(frozen=True)
class TrustedNames:
    """The names that an expression may use. None when only running support.py would tell."""

    known: frozenset[str] | None

    def plus(self, names: Iterable[str]) -> "TrustedNames":
        return self if self.known is None else TrustedNames(self.known.union(names))

    def check(self, source: str, fields: Fields, key: str, advice: str = DEFINE_IT) -> None:
        """Refuses `key` for each name in `source` that nothing defines."""
        if self.known is None:
            return
        for name in free_names(source)[0]:
            if name not in self.known:
                otherwise = suggestion(name, dir(builtins), advice)
                hint = suggestion(name, sorted(self.known - _BUILT_IN), otherwise)
                fields.refuse(key, f"`{name}` is not defined. {hint}")


def support_names(path: Path, faults: list[Fault]) -> TrustedNames:
    try:
        names = frozenset(_mentioned(compiled(read_text(path) if path.exists() else "")))
    except SyntaxError as error:
        faults.append(Fault(Place(shown(path), error.lineno or 1), error.msg))
    except SpecError as error:
        faults.extend(error.faults)
    else:
        return TrustedNames(None if names & _DEFINES_ANYTHING else names | _ALWAYS)
    return TrustedNames(None)


def _mentioned(code: CodeType) -> Iterator[str]:
    """More than the module defines, so that a right spec is never refused."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _mentioned(constant)
        elif constant == ("*",):
            yield "*"
