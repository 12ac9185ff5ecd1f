"""Builds a part and its tests from their keys, and refuses keys that make no sense together."""

import builtins
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from grader.language import keys
from grader.language.rules import build_design
from grader.spec.model import Manual, Part, Test
from grader.spec.scope import Scope
from grader.spec.shapes import Fields
from grader.spec.snippets import free_names
from grader.spec.wording import quoted

_LONGEST_DEFAULT_NAME = 80
_NOT_WITH_TRANSCRIPT = ("call", "for", "check", "raises", "compare", "domain", "highlight")
_NOT_WITH_MANUAL = (
    "tests",
    "all_or_nothing",
    *keys.FOR_PARTS,
    *keys.FOR_TESTS,
    *keys.RULES,
)


def build_part(part_id: str, fields: Fields, outer: Scope, provided: Collection[str]) -> Part:
    scope = outer.entering(fields)
    part = Part(
        id=part_id,
        place=fields.place,
        points=fields.get("points", Fraction(0)),
        limits=scope.limits,
        **fields.only("title", "bonus", "all_or_nothing"),
    )
    manual = fields.get("manual")
    if "manual" in fields and (manual is None or manual.get("answer") is not False):
        return _manual_part(part, fields) if manual else part
    if "tests" not in fields:
        fields.refuse("tests", "This part needs `tests`, or `manual` if a person marks it.")
    tests = _build_tests(fields, scope)
    if tests and part.points and "tests" not in fields.faulty and not any(t.weight for t in tests):
        fields.refuse(
            "tests", "Every test has weight 0, so nobody can earn the points. Give one a weight."
        )
    functions = fields.get("functions")
    if functions is None:
        functions = _functions_used(part_id, tests)
    part = replace(part, tests=tests, functions=tuple(dict.fromkeys(functions)))
    design = build_design(part, fields, scope, provided)
    has_named_helper = any(helper.name for helper in design.helpers)
    if fields.get("follow_through") and not has_named_helper and "helpers" not in fields.faulty:
        fields.refuse(
            "follow_through",
            "`follow_through` needs a helper. Name one under this part's `helpers`.",
        )
    follow_through = has_named_helper and scope.get("follow_through", False)
    return replace(part, design=design, follow_through=follow_through)


def _manual_part(part: Part, fields: Fields) -> Part:
    for key in fields.written(*_NOT_WITH_MANUAL):
        fields.refuse(key, f"A manual part runs no code. Move `{key}` to a part of its own.")
    manual = Manual(**{"answer": "file", **fields.get("manual").values})
    in_function = manual.answer in ("comment", "function")
    functions = fields.get("functions", (part.id,) if in_function else ())
    if in_function and not (functions and functions[0].isidentifier()):
        fields.refuse("manual", "Say which function holds the answer: add `functions: [NAME]`.")
    return replace(part, manual=manual, functions=functions)


def _build_tests(part: Fields, scope: Scope) -> tuple[Test, ...]:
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
        test = _build_test(fields, part, scope.entering(fields))
        if not test.name:
            test = replace(test, name=_unique(_default_name(test, number), taken))
            taken[test.name] = fields
        tests.append(test)
    return tuple(tests)


def _build_test(fields: Fields, part: Fields, scope: Scope) -> Test:
    if "transcript" in fields:
        for key in fields.written(*_NOT_WITH_TRANSCRIPT):
            fields.refuse(
                key, f"A transcript says what to run and expect, so it takes no `{key}`. Keep one."
            )
    elif "call" not in fields and "call" not in part:
        cause = "This test needs a `call` (here or in its part) or a `transcript`."
        if fields.written("input", "compare"):
            cause += " To test a whole program, have it written in `main()`, and call that."
        fields.refuse("call", cause)
    if "check" in fields:
        for key in fields.written("order", "tolerance"):
            fields.refuse(
                key, f"`check` replaces the comparison, so `{key}` has no effect. Keep one."
            )
    subject = fields if "call" in fields or "transcript" in fields else scope
    return Test(
        name=fields.get("name", ""),
        place=fields.place,
        loop=fields.get("for"),
        limits=scope.limits,
        **subject.only("call", "domain", "highlight"),
        **scope.only("order", "tolerance"),
        **fields.only(
            "transcript", "show", "weight", "input", "compare", "raises", "check", "hint"
        ),
    )


def _default_name(test: Test, number: int) -> str:
    if test.show == "secret":
        return f"secret test {number}"
    source = test.transcript[0].source.partition("\n")[0] if test.transcript else test.call
    name = " ".join(line.strip() for line in source.split("\n"))
    return name if len(name) <= _LONGEST_DEFAULT_NAME else f"{name[:_LONGEST_DEFAULT_NAME]}..."


def _unique(name: str, taken: Collection[str]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        candidate = f"{name} #{count}"
    return candidate


def _functions_used(part_id: str, tests: tuple[Test, ...]) -> list[str]:
    functions = []
    for test in tests:
        source = test.call or "\n".join(example.source for example in test.transcript)
        variables = test.loop.names if test.loop else ()
        used, called = free_names(source)
        if part_id in used and part_id not in variables:
            return [part_id]
        functions += [name for name in called if name not in (*variables, *dir(builtins))]
    return functions
