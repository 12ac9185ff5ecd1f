"""Builds a part and its tests from their keys, and refuses keys that make no sense together."""

import builtins
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from grader.kinds.protocol import TestKind
from grader.kinds.registry import KINDS, PART_KINDS
from grader.kinds.written_keys import WrittenTest
from grader.language import keys
from grader.rules.style.style_only_test import OwnWork
from grader.spec.inherited_keys import Scope
from grader.spec.model import Manual, Part
from grader.spec.shapes import Fields
from grader.spec.trusted_names import TrustedNames
from grader.spec.wording import quoted

_LONGEST_DEFAULT_NAME = 80
_NOT_WITH_MANUAL = (
    *("tests", "all_or_nothing"),
    *(*keys.FOR_PARTS, *keys.FOR_TESTS, *keys.OF_PART_KINDS, *keys.DESIGN),
)
_KINDS = {kind.TAG: kind for kind in KINDS}


def build_part(part_id: str, fields: Fields, outer: Scope, names: TrustedNames) -> Part:
    """All but its design, which may depend on the problem's other parts."""
    scope = outer.entering(fields)
    part = Part(
        id=part_id,
        place=fields.place,
        points=fields.get("points", Fraction(0)),
        limits=scope.limits,
        **fields.only("title", "bonus", "all_or_nothing"),
    )
    if is_manual(fields):
        return _manual_part(part, fields) if fields.get("manual") else part
    written = WrittenTest(fields, fields, scope, names, part_id)
    in_part = _read_in_part(written)
    if not any(fields.written("tests", *(kind.TAG for kind in PART_KINDS))):
        if "style" in fields:
            in_part.append(OwnWork.read(written))
        else:
            fields.refuse("tests", "This part needs `tests`, or `manual` if a person marks it.")
    tests = (*_build_tests(fields, scope, names), *in_part)
    weightless = tests and not any(test.weight for test in tests)
    if weightless and part.points and "tests" not in fields.faulty:
        fields.refuse(
            "tests", "Every test has weight 0, so nobody can earn the points. Give one a weight."
        )
    functions = fields.get("functions")
    if functions is None:
        functions = _functions_used(part_id, tests)
    return replace(part, tests=tests, functions=tuple(dict.fromkeys(functions)))


def is_manual(fields: Fields) -> bool:
    manual = fields.get("manual")
    return "manual" in fields and (manual is None or manual.get("answer") is not False)


def _manual_part(part: Part, fields: Fields) -> Part:
    for key in fields.written(*_NOT_WITH_MANUAL):
        fields.refuse(key, f"A manual part runs no code. Move `{key}` to a part of its own.")
    manual = Manual(**{"answer": "file", **fields.get("manual").values})
    if (manual.answer == "cell") != bool(manual.after.strip()):
        cause = "`answer: cell` and `after`, which gives some words of the question, go together."
        fields.refuse("manual", cause)
    in_function = manual.answer in ("comment", "function")
    functions = fields.get("functions", (part.id,) if in_function else ())
    if in_function and not (functions and functions[0].isidentifier()):
        fields.refuse("manual", "Say which function holds the answer: add `functions: [NAME]`.")
    return replace(part, manual=manual, functions=functions)


def _read_in_part(written: WrittenTest) -> list[TestKind]:
    fields = written.fields
    kinds = [kind for kind in PART_KINDS if kind.TAG in fields]
    for key in fields.written(*keys.OF_PART_KINDS):
        if not any(key in kind.KEYS for kind in kinds):
            owner = next(kind.TAG for kind in PART_KINDS if key in kind.KEYS)
            is_of_tests = key in keys.TEST.records[KINDS[0].TAG].keys
            advice = "Move it into a test." if is_of_tests else "Add that, or remove it."
            fields.refuse(key, f"In a part, `{key}` goes with `{owner}`. {advice}")
    return [test for kind in kinds if (test := kind.read(written))]


def _build_tests(part: Fields, scope: Scope, names: TrustedNames) -> tuple[TestKind, ...]:
    written: tuple[Fields, ...] = part.get("tests", ())
    taken: dict[str, Fields] = {}
    for fields in written:
        name = fields.get("name")
        if name and taken.setdefault(name, fields) is not fields:
            line = taken[name].place.line
            fields.refuse(
                "name", f"The test on line {line} is also named {quoted(name)}. Rename one."
            )
    tests = []
    for number, fields in enumerate(written, 1):
        kind = _KINDS[keys.TEST.chosen(fields.places)]
        test = kind.read(WrittenTest(fields, part, scope.entering(fields), names))
        if test is None:
            continue
        if not test.name:
            test = replace(test, name=_unique(_default_name(test, number), taken))
            taken[test.name] = fields
        tests.append(test)
    return tuple(tests)


def _default_name(test: TestKind, number: int) -> str:
    if test.show == "secret":
        return f"secret test {number}"
    name = " ".join(line.strip() for line in test.default_name().split("\n"))
    return name if len(name) <= _LONGEST_DEFAULT_NAME else f"{name[:_LONGEST_DEFAULT_NAME]}..."


def _unique(name: str, taken: Collection[str]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        candidate = f"{name} #{count}"
    return candidate


def _functions_used(part_id: str, tests: tuple[TestKind, ...]) -> list[str]:
    functions = []
    for test in tests:
        used, called = test.needs()
        if part_id in used:
            return [part_id]
        functions += [name for name in called if name not in vars(builtins)]
    return functions
