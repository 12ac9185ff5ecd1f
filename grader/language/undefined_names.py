"""Finds misspelt names in the expressions that run on the trusted side.

Some are evaluated only when a student fails, so running the reference would not find them.
"""

import builtins
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

from grader.errors import Fault, Place, SpecError
from grader.spec.course import read_text, shown
from grader.spec.inputs import READY_MADE
from grader.spec.model import Part, Test
from grader.spec.shapes import Fields
from grader.spec.snippets import compiled, free_names
from grader.spec.wording import suggestion

_BUILT_IN = frozenset(dir(builtins))
_ALWAYS = _BUILT_IN | {*READY_MADE, "provided"}
_IN_CHECK = ("result", "output", "expected")
_ADVICE = "Define it in support.py: only `call` sees the student's names."
_CHECK_ADVICE = f"The student's answer is `result`, and the reference's is `expected`. {_ADVICE}"
_DEFINES_ANYTHING = frozenset({"*", "globals", "vars", "exec"})


def support_names(path: Path, faults: list[Fault]) -> frozenset[str] | None:
    """Every name that trusted expressions may see, or None when only running would tell."""
    try:
        names = frozenset(_mentioned(compiled(read_text(path) if path.exists() else "")))
    except SyntaxError as error:
        faults.append(Fault(Place(shown(path), error.lineno or 1), error.msg))
    except SpecError as error:
        faults.extend(error.faults)
    else:
        return None if names & _DEFINES_ANYTHING else names | _ALWAYS
    return None


def check_names(part: Part, fields: Fields, known: frozenset[str]) -> None:
    for test, written in zip(part.tests, fields.get("tests", ()), strict=False):
        if "for" not in written.faulty:
            _check_test(test, written, fields, known)
    probe = part.design.probe
    if probe is None or fields.faulty & {"probe", "tests"}:
        return
    if probe.loop and "probe" in fields:
        _check(probe.loop.source, fields, "probe", known)
    seen = known.union(probe.loop.names if probe.loop else ())
    advice = "Give the part a `probe` that names it, or define it in support.py."
    for rule in fields.get("require", ()):
        _check(rule.get("on", ""), rule, "on", seen, advice)
    for helper, rule in zip(part.design.helpers, fields.get("helpers", ()), strict=True):
        _check(helper.calls, rule, "call", seen, advice)
        _check(helper.returns, rule, "returns", seen, advice)


def _mentioned(code: CodeType) -> Iterator[str]:
    """More than the module defines, so that a right spec is never refused."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _mentioned(constant)
        elif constant == ("*",):
            yield "*"


def _check_test(test: Test, written: Fields, part: Fields, known: frozenset[str]) -> None:
    seen = known.union(test.loop.names) if test.loop else known
    _check(test.input, written, "input", seen, "If it is what is typed, write it as `['Jo']`.")
    _check(test.check, written, "check", seen.union(_IN_CHECK), _CHECK_ADVICE)
    if test.loop:
        _check(test.loop.source, written, "for", known)
        advice = f"Name it in the `for` on line {written.places['for'].line}, or in support.py."
        for key, source in (("domain", test.domain), ("highlight", test.highlight)):
            _check(source, written if key in written else part, key, seen, advice)


def _check(
    source: str,
    fields: Fields,
    key: str,
    known: frozenset[str],
    advice: str = _ADVICE,
) -> None:
    for name in free_names(source)[0]:
        if name not in known:
            hint = suggestion(
                name, sorted(known - _BUILT_IN), suggestion(name, dir(builtins), advice)
            )
            fields.refuse(key, f"`{name}` is not defined. {hint}")
