"""Hands in functions that always give one answer, as a student who copied an example would."""

import ast
from collections.abc import Iterator

from grader.kinds.case_kind import case_test
from grader.plan.display import clipped
from grader.plan.model import PlannedTest
from grader.plan.support import BrokenValidator
from grader.runner.messages import Effect
from grader.values.display import literal
from grader.values.nested_values import is_plain
from grader.verify.context import VerifyContext, wins_all_tests
from grader.verify.model import Finding
from grader.verify.scripts import constant_scripts

_ADVICE = "Add cases with other answers to each of them, or give a lone example `weight: 0`."


def check_constants(context: VerifyContext, id: str) -> Iterator[Finding]:
    problem, part = context.parts[id]
    constants = _constant_files(context, id) if part.points else None
    if constants is None:
        return
    won: dict[str, str] = {}
    file = context.file_of(problem)
    for body, text in constants.items():
        (found,) = context.verdicts({file: text}, [id])
        passed = [test.name for test in found.tests if test.weight and test.verdict == "passed"]
        if wins_all_tests(part, found):
            message = f"`{clipped(body, 80)}` earns all of this part's points."
            detail = f"It passes {', '.join(f'`{name}`' for name in passed)}.\n{_ADVICE}"
            yield Finding("constants", id, "failed", message, detail, part.place)
            return
        won |= dict.fromkeys(passed, body)
    if won and not part.all_or_nothing:
        lines = [f"`{clipped(body, 80)}` passes `{name}`." for name, body in won.items()]
        message = "A constant answer earns some of this part's points."
        yield Finding("constants", id, "warning", message, "\n".join([*lines, _ADVICE]), part.place)
    else:
        yield Finding("constants", id, place=part.place)


def _constant_files(context: VerifyContext, id: str) -> dict[str, str] | None:
    """Each constant answer, with a file that gives it. None where one may well be right."""
    tests = [planned for _, planned in context.case_tests(id)]
    files: dict[str, str] = {}
    for planned in tests:
        if planned.test.script and planned.test.weight:
            files |= {script: script for script in constant_scripts(planned)}
    calls = [planned for planned in tests if not planned.test.script]
    names = context.planned(id).to_write
    if not (names and any(map(_takes_input, calls))):
        return files or None
    reference = context.text(context.file_of(context.parts[id][0]))
    for planned in calls:
        for body in map(_body, _promising(context, planned) if planned.test.weight else ()):
            files[body] = "\n".join([reference, *(_stand_in(name, body, calls) for name in names)])
    return files


def _takes_input(planned: PlannedTest) -> bool:
    nodes = [
        node for statement in planned.statements for node in ast.walk(ast.parse(statement.source))
    ]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    return bool(case_test(planned.test).input) or any(call.args or call.keywords for call in calls)


def _promising(context: VerifyContext, planned: PlannedTest) -> Iterator[Effect]:
    """The answers that might do for all of a test's cases. Only running them can tell."""
    if len(planned.statements) > 1:
        effects = planned.cases[0].expected_effects()
        telling = [e for e in effects if e.value is not None or e.output or e.raised]
        candidates = telling[-1:] or effects[-1:]
    else:
        ends = [case.expected_effects()[0] for case in (planned.cases[0], planned.cases[-1])]
        candidates = [effect for effect in ends if _fits_every_case(context, planned, effect)]
    return (effect for effect in candidates if is_plain(effect.value))


def _fits_every_case(context: VerifyContext, planned: PlannedTest, effect: Effect) -> bool:
    try:
        return all(
            case_test(planned.test).examine(planned, case, [effect], context.support) is None
            for case in planned.cases
        )
    except BrokenValidator:
        return True  # the judge will meet it too, and that is reported


def _body(effect: Effect) -> str:
    printed = f"print({effect.output!r}, end=''); " if effect.output else ""
    if effect.raised:
        return f"{printed}raise {effect.raised.types[0]}"
    return f"{printed}return {literal(effect.value)}"


def _stand_in(name: str, body: str, tests: list[PlannedTest]) -> str:
    """A function with this body, or a class whose methods all have it, whichever `name` is."""
    nodes = (
        node
        for planned in tests
        for statement in planned.statements
        for node in ast.walk(ast.parse(statement.source))
    )
    methods = {node.attr for node in nodes if isinstance(node, ast.Attribute)} - {"__init__"}
    return "\n".join(
        [
            f"if isinstance({name}, type):",
            f"    class {name}:",
            "        def __init__(*given, **named): pass",
            *(f"        def {method}(*given, **named): {body}" for method in sorted(methods)),
            "else:",
            f"    def {name}(*given, **named): {body}",
        ]
    )
